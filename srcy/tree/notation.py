"""The Penn Treebank's conventions for the outer bracket, and for brackets inside words."""

import re
from itertools import count
from typing import Any, TypeVar

from srcy.errors import SettingError

_Tree = TypeVar("_Tree", bound=Any)

TOP = "TOP"
"""The label of the outer bracket in output, and of a root that only holds several trees."""
WRAPPERS = ("", "ROOT", TOP)

_UNSAFE = re.compile(r"[()\s\ud800-\udfff]")
_LEAF = re.compile(r"(\([^ ()]++ )([^()]++)\)")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"\\/": "/", "\\*": "*"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def unwrapped(tree: _Tree) -> _Tree:
    """The tree inside its outer brackets. One that holds several trees stays, as TOP."""
    while tree.label in WRAPPERS and len(tree.children) == 1:
        tree = tree.children[0]
    if tree.label in WRAPPERS and tree.children:
        tree.label = TOP
    return tree


def unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)


def with_original_escapes(brackets: str, spellings: dict[int, str]) -> str:
    """Write leaves with their treebank's own escapes, where they are still the same words."""
    positions = count()

    def leaf(match: re.Match[str]) -> str:
        original = spellings.get(next(positions))
        same = original and escape(unescaped(original)) == match[2]
        return f"{match[1]}{original})" if same else match[0]

    return _LEAF.sub(leaf, brackets)


def checked_root_label(label: str) -> str:
    if _UNSAFE.search(label):
        raise SettingError(f"the root label {label!r} has a space or a bracket: remove it")
    return label


def escape(text: str) -> str:
    """Escape a word or label so that any bracket reader takes it as one item."""
    if text.isalnum():
        return text
    text = _UNSAFE.sub(_escape_character, text) or "_"
    # Some readers take `\)` for a bracket inside the word.
    return text + " " if text[-1] == "\\" else text


def _escape_character(match: re.Match[str]) -> str:
    character = match[0]
    if character == "(":
        return "-LRB-"
    if character == ")":
        return "-RRB-"
    return "_" if character.isspace() else "\ufffd"
