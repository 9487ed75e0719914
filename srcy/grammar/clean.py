"""Removal of function tags and indices from constituent labels."""

import re
from functools import lru_cache

from srcy.tree import Tree

# A label between hyphens, such as -LRB-, is a whole name. Any other keeps its first character
# whatever that is, so the result is never empty.
_BASE = re.compile(r"-[^-]+-|.[^-=|]*", re.DOTALL)


@lru_cache(maxsize=4096)
def base_label(label: str) -> str:
    """The bare category: NP for `NP-SBJ-1` or `NP=2`, and ADVP for `ADVP|PRT`."""
    match = _BASE.match(label)
    return match.group() if match else label


def clean(tree: Tree) -> Tree:
    """The same tree with base labels on its phrases.

    Tags stay as they are, because in many tag sets a hyphen or a bar is part of the name.
    """
    # Backwards through the pre-order, a node finds its children on top, leftmost uppermost.
    done: list[Tree] = []
    for node in reversed(list(tree.walk())):
        if node.children:
            children = tuple([done.pop() for _ in node.children])
            label = base_label(node.label)
            node = Tree(label, children, node.start, node.end, confidence=node.confidence)
        done.append(node)
    return done[0]
