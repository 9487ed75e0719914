"""A constituency tree as labelled spans, and back."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby

from srcy import Tree

# The labels over each slice of the words, outermost first: several for a unary chain.
Spans = Mapping[tuple[int, int], tuple[str, ...]]


@cache
def category(label: str) -> str:
    """The label without function tags, indices or alternatives."""
    return label[0] + re.split("[-=|]", label[1:])[0]


def to_spans(tree: Tree) -> Spans:
    spans: dict[tuple[int, int], tuple[str, ...]] = {}
    for phrase in tree.constituents():
        key = phrase.start, phrase.end
        spans[key] = (*spans.get(key, ()), phrase.label)
    return spans


def kept_spans(tree: Tree, before: Sequence[int]) -> Spans:
    """The spans once some words are gone. `before[i]` of the first `i` words stay."""
    spans: dict[tuple[int, int], tuple[str, ...]] = {}
    for (start, end), chain in to_spans(tree).items():
        if (key := (before[start], before[end]))[0] < key[1]:
            # (NP (NP ...) (. .)) must not become an NP over an NP.
            runs = groupby(spans.get(key, ()) + chain, category)
            spans[key] = tuple(next(labels) for _, labels in runs)
    return spans


def to_tree(words: Sequence[str], tags: Sequence[str], spans: Spans) -> Tree:
    """Build the tree of spans that do not cross, one of which covers all the words."""
    ending: list[list[int]] = [[] for _ in words]
    for start, end in sorted(spans, reverse=True):
        ending[end - 1].append(start)
    stack: list[Tree] = []
    for end, (word, tag, starts) in enumerate(zip(words, tags, ending, strict=True), 1):
        stack.append(Tree(tag, (), end - 1, end, word))
        for start in starts:
            first = len(stack) - 1
            while stack[first].start > start:
                first -= 1
            for label in reversed(spans[start, end]):
                stack[first:] = [Tree(label, tuple(stack[first:]), start, end)]
    (tree,) = stack
    return tree


def leaf_tags(tree: Tree) -> list[str]:
    return [node.label for node in tree.walk() if node.word is not None]
