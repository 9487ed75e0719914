"""To and from NLTK's trees. They are built node by node, so a word may hold anything."""

from collections.abc import Callable
from typing import Any, TypeVar

from srcy.errors import InputError, excerpt, require
from srcy.tree.notation import unescaped, unwrapped

_Tree = TypeVar("_Tree", bound=Any)
_TRACE = "-NONE-"


def to_tree(tree: Any) -> Any:
    """An `nltk.Tree` of the same shape."""
    make = require("nltk", "nltk").Tree
    # Backwards through the pre-order, a node finds its children on top, leftmost uppermost.
    done: list[Any] = []
    for node in reversed(list(tree.walk())):
        children = [done.pop() for _ in node.children] if node.word is None else [node.word]
        done.append(make(node.label, children))
    return done[0]


def from_tree(source: Any, node: Callable[..., _Tree]) -> _Tree:
    """What the bracket reader would make of `source`. Leaves may be a chunker's (word, tag)."""
    tree_type = require("nltk", "nltk").Tree
    if not isinstance(source, tree_type):
        raise TypeError(
            f"expected an nltk.Tree, not {type(source).__name__}: "
            "make one from brackets with nltk.Tree.fromstring"
        )
    top: list[_Tree] = []
    # An open phrase: its label, the children still to come, and those that are done.
    stack: list[tuple[str, Any, list[_Tree]]] = [("", iter([source]), top)]
    size = 0
    while stack:
        label, waiting, children = stack[-1]
        for item in waiting:
            if isinstance(item, tree_type) and not (len(item) == 1 and isinstance(item[0], str)):
                stack.append((str(item.label()), iter(item), []))
                break
            word, tag = (item[0], str(item.label())) if isinstance(item, tree_type) else _pair(item)
            if tag != _TRACE:
                children.append(node(tag, (), size, size + 1, unescaped(word)))
                size += 1
        else:
            stack.pop()
            if stack and children:  # or else it held only traces
                stack[-1][2].append(node(label, tuple(children), children[0].start, size))
    if not top:
        raise InputError("the NLTK tree has no words, or only traces")
    return unwrapped(top[0])


def _pair(leaf: object) -> tuple[str, str]:
    match leaf:
        case (str(word), str(tag)):
            return word, tag
    raise InputError(
        f"the leaf {excerpt(str(leaf))} of the NLTK tree is not a tagged word: "
        "make it Tree(tag, [word]) or (word, tag)"
    )
