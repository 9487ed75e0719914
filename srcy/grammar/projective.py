"""Non-projective (crossing) arcs: removing them by reordering the words, or by lifting the arcs.

`heads` is as in CoNLL-U, from 1 and with 0 for the root, and must be one tree. Words are numbered
from 1 here too. An arc is projective if its head dominates every word that it passes over.
"""

from collections.abc import Sequence


def projective_order(heads: Sequence[int]) -> list[int]:
    """The words in an order in which no arcs cross, and each head keeps its dependents' order."""
    dependents = _dependents(heads)
    order = []
    agenda = dependents[0][::-1]  # a word stands for its subtree, and its negative for itself
    while agenda:
        word = agenda.pop()
        if word < 0:
            order.append(-word)
        else:
            agenda.extend(sorted([-word, *dependents[word]], key=abs, reverse=True))
    return order


def projectivize(heads: Sequence[int]) -> list[int]:
    """Heads with each non-projective arc lifted to the lowest ancestor that makes it projective.

    Nivre and Nilsson (2005) lift the shortest such arc by one level and start again. Working from
    the leaves up takes linear time instead, and never moves an arc that was projective.
    """
    dependents = _dependents(heads)
    preorder = []
    agenda = list(dependents[0])
    while agenda:
        preorder.append(agenda.pop())
        agenda.extend(dependents[preorder[-1]])

    # Index 0 and the index past the last word are sentinels that nothing dominates.
    rank = [-1] * (len(heads) + 2)
    for position, word in enumerate(preorder):
        rank[word] = position
    size = [1] * (len(heads) + 1)

    # A block is a finished projective subtree. Each of its two edges maps to its root and to the
    # other edge. A word adopts the neighbouring blocks for as long as it dominates them.
    blocks: dict[int, tuple[int, int]] = {}
    lifted = list(heads)
    for word in reversed(preorder):
        size[heads[word - 1]] += size[word]
        dominated = range(rank[word], rank[word] + size[word])
        first = last = word
        while rank[first - 1] in dominated:
            root, first = blocks[first - 1]
            lifted[root - 1] = word
        while rank[last + 1] in dominated:
            root, last = blocks[last + 1]
            lifted[root - 1] = word
        blocks[first], blocks[last] = (word, last), (word, first)
    return lifted


def _dependents(heads: Sequence[int]) -> list[list[int]]:
    """Each word's dependents from left to right; index 0 holds the root."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        dependents[head].append(word)
    return dependents
