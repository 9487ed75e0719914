"""Fast constituency and dependency parsing on a CPU."""

from srcy.errors import SrcyError
from srcy.formats import read, write
from srcy.metrics import score
from srcy.parser import Parser, load
from srcy.sentence import Sentence
from srcy.tokens import Token
from srcy.training.run import train
from srcy.tree import Tree

__version__ = "0.1.0"

__all__ = [
    "Parser",
    "Sentence",
    "SrcyError",
    "Token",
    "Tree",
    "load",
    "read",
    "score",
    "train",
    "write",
]
