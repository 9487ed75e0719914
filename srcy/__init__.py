"""Fast constituency and dependency parsing on a CPU."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from srcy.errors import SrcyError
    from srcy.formats.reader import read
    from srcy.formats.word_table import table
    from srcy.formats.writer import write
    from srcy.metrics import score
    from srcy.parser import Parser, load
    from srcy.query import Match, Pattern, semgrex, tregex
    from srcy.sentence import Sentence, Span
    from srcy.tokens import Token
    from srcy.training.run import train
    from srcy.tree import Tree

__version__ = "0.2.0"

__all__ = [
    "Match",
    "Parser",
    "Pattern",
    "Sentence",
    "Span",
    "SrcyError",
    "Token",
    "Tree",
    "get_include",
    "load",
    "read",
    "score",
    "semgrex",
    "table",
    "train",
    "tregex",
    "write",
]

# Each name is imported on first use, so that a program that only parses never loads the trainer.
_MODULES = {
    "Match": "query",
    "Parser": "parser",
    "Pattern": "query",
    "Sentence": "sentence",
    "Span": "sentence",
    "SrcyError": "errors",
    "Token": "tokens",
    "Tree": "tree",
    "load": "parser",
    "read": "formats.reader",
    "score": "metrics",
    "semgrex": "query",
    "table": "formats.word_table",
    "train": "training.run",
    "tregex": "query",
    "write": "formats.writer",
}


def get_include() -> str:
    """Find srcy's Cython interface, for the `include_path` of `cythonize`.

    Returns:
        The folder that holds `srcy/capi.pxd`.

    Examples:
        >>> from pathlib import Path
        >>> Path(srcy.get_include(), "srcy", "capi.pxd").exists()
        True
    """
    return str(Path(__file__).resolve().parents[1])


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'srcy' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"srcy.{_MODULES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
