"""Passes given spans and arcs to the decoders, and afterwards applies the labels that they lack."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from srcy._core.transitions.constraints import ArcConstraints, Constraints, SpanConstraints
from srcy.errors import SettingError
from srcy.grammar.actions import ShiftReduce
from srcy.model.arrays import Ids
from srcy.model.vocabulary import Vocabulary
from srcy.parser.given import Given, GivenSpan
from srcy.sentence import Sentence
from srcy.tree import TOP, Tree
from srcy.tree.notation import unwrapped

# The columns of GivenWord, in _core/transitions/constraints.pxd.
_HEAD, _LABEL, _FIRST_DEPENDENT, _NEXT_SIBLING, _REACH, _SPAN = range(6)
_ANY_LABEL = ""
_UNKNOWN_PHRASE = "X"


def compiled(
    batch: Sequence[Given], vocabulary: Vocabulary, layers: Collection[str]
) -> tuple[Constraints | None, Constraints | None]:
    """The constraints for the dependency parser and for the constituency parser."""
    if not batch:
        return None, None
    if "dependencies" not in layers:
        if any(given.arcs for given in batch):
            raise SettingError("given arcs need the layer dependencies")
        if "constituents" not in layers:
            raise SettingError("given spans need the layer dependencies or constituents")
    deprels = {label: number for number, label in enumerate(vocabulary.dependency_labels)}
    unary = {
        link
        for kind, chain in vocabulary.constituents.pairs
        for link in (_ANY_LABEL, *chain.split(" "))
        if kind == ShiftReduce.UNARY
    }
    rows: dict[str, int] = {}
    words, spans = [np.zeros((1, 6), np.int32)], list[tuple[int, int, int, int]]()
    for given in batch:
        whole = len(spans)
        spans.append((1, given.size, -1, -1))
        words.append(_words(given, deprels, whole))
        for span in given.spans:
            label = span.labels[0] if span.labels else _ANY_LABEL
            row = rows.setdefault(label, len(rows)) if label in unary else -1
            parent = whole if span.parent is None else whole + 1 + span.parent
            spans.append((span.start + 1, span.end, parent, row))
    # The label of a word's node, or of a temporary one, is in brackets.
    chains = [
        [] if n[:1] == "(" else [_ANY_LABEL, *n.split(" ")] for n in vocabulary.constituent_labels
    ]
    has_label = np.array([[label in chain for chain in chains] for label in rows], np.uint8)
    arrays = np.concatenate(words), np.array(spans, np.int32)
    return ArcConstraints(*arrays), SpanConstraints(*arrays, has_label.reshape(-1, len(chains)))


def _words(given: Given, deprels: dict[str, int], whole: int) -> Ids:
    """A word's reach says how far left given arcs tie it, or any word that must be above it.

    It is twice the number of a head, or one less for a dependent, which binds more: a word has to
    get its own left dependents before the word that heads it can take it.
    """
    rows: list[list[Any]] = [[-1, -1, 0, 0, 2 * word + 2, whole] for word in range(given.size)]
    above: list[int | None] = [None] * given.size
    for index, span in enumerate(given.spans, whole + 1):
        for word in range(span.start, span.end):
            rows[word][_SPAN] = index
            if span.anchor not in (None, word):
                above[word] = span.anchor
    for word, (head, label) in sorted(given.arcs.items(), reverse=True):
        row = rows[word]
        row[_HEAD], row[_LABEL] = head, deprels.get(label or "_", -1)
        row[_REACH] = min(row[_REACH], 2 * head)
        if head:
            above[word], parent = head - 1, rows[head - 1]
            row[_NEXT_SIBLING], parent[_FIRST_DEPENDENT] = parent[_FIRST_DEPENDENT], word + 1
            parent[_REACH] = min(parent[_REACH], 2 * word + 1)
    ties = [row[_REACH] for row in rows]
    for word, row in enumerate(rows):
        ancestor = above[word]
        while ancestor is not None and ancestor > word:
            row[_REACH], ancestor = min(row[_REACH], ties[ancestor]), above[ancestor]
        if ancestor is not None:
            row[_REACH] = min(row[_REACH], 2 * ancestor + 2)
    return np.array(rows, np.int32)


def add_labels(sentence: Sentence, given: Given, layers: Collection[str]) -> None:
    """A caller's label stands even if the model has never seen it, or never in that place."""
    if "dependencies" in layers and sentence.deprels:
        for word, (_, label) in given.arcs.items():
            sentence.deprels[word] = label or sentence.deprels[word]
    if "constituents" in layers and given.spans and sentence.tree:
        holder = Tree(TOP, (sentence.tree,), 0, given.size)
        for span in reversed(given.spans):
            _add_phrases(holder, span, 1.0 if "confidence" in layers else None)
        sentence.tree = unwrapped(holder)


def _add_phrases(parent: Tree, span: GivenSpan, confidence: float | None) -> None:
    """Adds labels over a span. The tree has a node there already, though it may be a word, or
    TOP."""
    bounds = span.start, span.end
    while True:
        node = next(child for child in parent.children if child.end > span.start)
        if node.end < span.end or (node.start, node.end) == bounds:
            break
        parent = node
    if node.label == TOP and node.children:
        parent = node
    below = tuple(child for child in parent.children if span.start <= child.start < span.end)
    present = []
    chain = below
    while len(chain) == 1 and chain[0].children:
        present.append(chain[0].label)
        chain = chain[0].children
    wanted = span.labels or ([] if present else [_UNKNOWN_PHRASE])
    before = tuple(child for child in parent.children if child.start < span.start)
    after = parent.children[len(before) + len(below) :]
    for label in reversed(wanted):
        if label not in present:
            below = (Tree(label, below, *bounds, None, confidence),)
    parent.children = before + below + after
