"""The VP that a model leaves out of a clause: (S (NP Food) (VBD was) (ADJP good)).

A chart parser scores each span alone, and leaves out one whose end is in doubt. Trees with other
labels than Penn's pass unchanged.
"""

from srcy import Tree

_VERBS = ("MD", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
# What stays outside a VP at its end.
_OUTSIDE = (".", ",", ":", "''", "-RRB-", "NFP", "CC", "INTJ")


def repair_clauses(tree: Tree) -> None:
    """Change the tree in place."""
    for clause in tree.constituents("S"):
        children = clause.children
        labels = [child.label for child in children]
        first = next((i for i, label in enumerate(labels) if label in _VERBS), None)
        if first is None:
            continue
        conjuncts = (i for i in range(first, len(labels)) if labels[i : i + 2] == ["CC", "S"])
        end = next(conjuncts, len(labels))
        while labels[end - 1] in _OUTSIDE:
            end -= 1
        phrase = Tree("VP", children[first:end], children[first].start, children[end - 1].end)
        clause.children = (*children[:first], phrase, *children[end:])
