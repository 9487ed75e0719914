"""What a picture shows, checked and made safe once for every kind of output."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from srcy.draw.glyphs import visible
from srcy.errors import InputError
from srcy.sentence import Sentence
from srcy.tree import Tree

KINDS = ("constituents", "dependencies")
MAX_WORDS = 10_000


@dataclass
class Node:
    """A phrase or a tag over the words `first` to `last`. `children` index `Figure.nodes`."""

    label: str
    first: int
    last: int
    children: list[int]


class Arc(NamedTuple):
    """The arc into a word. `head` is a position, from 0, or None for a root."""

    head: int | None
    label: str


@dataclass(frozen=True)
class Figure:
    """A kind of tree that is not shown has an empty list."""

    caption: str
    words: list[str]
    nodes: list[Node]  # in pre-order
    arcs: list[Arc]  # one a word
    tags: list[str]  # one a word, to go with the arcs; may be blank
    error: Callable[[str], InputError]  # makes an error that names the sentence


def kinds_in(sentence: Sentence, wanted: Collection[str] = KINDS) -> list[str]:
    """Those of the `wanted` kinds of tree that the sentence has."""
    layers = zip(KINDS, (sentence.tree, sentence.heads), strict=True)
    return [kind for kind, layer in layers if kind in wanted and layer is not None]


def figure_of(item: Sentence | Tree, wanted: Collection[str] = KINDS) -> Figure:
    """Raise InputError if there is nothing to draw, or too much, or it is not a tree."""
    sentence = Sentence(item.words, tree=item) if isinstance(item, Tree) else item
    size, kinds = len(sentence.words), kinds_in(sentence, wanted)
    if not size or not kinds:
        raise sentence._error(f"the sentence has no {' or '.join(wanted)} to draw: parse it first")
    if size > MAX_WORDS:
        raise sentence._error(
            f"the sentence has {size:,} words, and a picture can have {MAX_WORDS:,}: split it"
        )
    nodes = _nodes(sentence) if "constituents" in kinds else []
    arcs = _arcs(sentence) if "dependencies" in kinds else []
    # Beside constituents, XPOS is already on show.
    tags = (sentence.upos or (None if nodes else sentence.xpos)) or [""] * size
    caption = " ".join((sentence.text or sentence._spelled_text()).split())
    words, tags = list(map(visible, sentence.words)), list(map(visible, tags))
    return Figure(visible(caption), words, nodes, arcs, tags, sentence._error)


def _nodes(sentence: Sentence) -> list[Node]:
    assert sentence.tree is not None
    nodes: list[Node] = []
    position = 0
    stack: list[tuple[Tree, Node | None]] = [(sentence.tree, None)]
    while stack:
        tree, parent = stack.pop()
        if tree.word is None and not tree.children:
            raise sentence._error(f"the phrase {tree.label!r} has no words: remove it")
        node = Node(visible(tree.label), position, position, [])
        if parent:
            parent.children.append(len(nodes))
        nodes.append(node)
        position += not tree.children
        stack += [(child, node) for child in reversed(tree.children)]
    if position != len(sentence.words):
        raise sentence._error(
            f"the tree has {position} words and the sentence {len(sentence.words)}: they must agree"
        )
    for node in reversed(nodes):
        if node.children:
            node.last = nodes[node.children[-1]].last
    return nodes


def _arcs(sentence: Sentence) -> list[Arc]:
    heads = sentence._checked_heads()
    labels = sentence.deprels or [""] * len(heads)
    pairs = zip(heads, labels, strict=True)
    return [Arc(head - 1 if head else None, visible(label)) for head, label in pairs]
