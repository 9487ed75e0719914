"""A sentence and its layers of annotation."""

from srcy.sentence.sentence import Sentence
from srcy.sentence.span import Span

__all__ = ["Sentence", "Span"]
