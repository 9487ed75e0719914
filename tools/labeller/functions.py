"""What the labeller is told of a phrase, to choose its function tags."""

from collections.abc import Iterator
from typing import NamedTuple

from srcy import Sentence, Tree
from srcy.tree import TOP

from .spans import category

N_WORDS = 5  # that describe a phrase


class Phrase(NamedTuple):
    node: Tree
    words: tuple[int, ...]  # its first, last and head words, its last child's head, its parent's
    context: tuple[str, ...]  # labels; the first says where the phrase stands in its parent


def described_phrases(sentence: Sentence) -> Iterator[Phrase]:
    return _below(Tree(TOP, (sentence.tree,)), TOP) if sentence.tree else iter(())


def _below(node: Tree, parent_label: str) -> Iterator[Phrase]:
    head, sisters = node.head().start, ["", *(category(c.label) for c in node.children), ""]
    for i, child in enumerate(node.children):
        if child.children:
            word, first, last = child.head().start, child.children[0], child.children[-1]
            around = [category(other.label) for other in (node, first, last)]
            labels = [*sisters[i : i + 3], *around, parent_label]
            place = f"{sisters[i + 1]} {around[0]} {word < head}"
            words = child.start, child.end - 1, word, last.head().start, head
            yield Phrase(child, words, (place, *(f"{n}:{x}" for n, x in enumerate(labels))))
            yield from _below(child, around[0])
