"""ELAS, as the official UD scorer counts it: the F1 of the arcs in DEPS, with their subtypes."""

from collections.abc import Sequence

from srcy.grammar.dependencies import enhanced_arcs
from srcy.metrics.counts import Counts, Ratio
from srcy.metrics.passages import UNALIGNED, Passage
from srcy.sentence import Sentence


class EnhancedScorer:
    """The arcs of empty nodes are left out. So are gold sentences with no DEPS."""

    def __init__(self) -> None:
        self._counts = Counts()

    def add(self, passage: Passage) -> None:
        if not any(sentence.deps for sentence in passage.gold):
            return
        expected, found = _arcs(passage.gold), _arcs(passage.predicted)
        partners = dict(enumerate(passage.partners))
        correct = sum(
            (head if head is None else partners.get(head, UNALIGNED), label) in expected[partner]
            for arcs, partner in zip(found, passage.partners, strict=True)
            for head, label in arcs
            if partner != UNALIGNED
        )
        self._counts.add(sum(map(len, expected)), sum(map(len, found)), correct)

    def ratios(self) -> dict[str, Ratio]:
        return {"elas": self._counts.f1}

    def reported(self) -> list[str]:
        return ["elas"] if self._counts.gold and self._counts.predicted else []


def _arcs(sentences: Sequence[Sentence]) -> list[list[tuple[int | None, str]]]:
    """The arcs into each word. A head is an index into the passage's words, or None for the
    root."""
    arcs: list[list[tuple[int | None, str]]] = []
    for sentence in sentences:
        before = len(arcs) - 1
        for cell in sentence.deps or ["_"] * len(sentence.words):
            arcs.append([(before + head if head else None, x) for head, x in enhanced_arcs(cell)])
    return arcs
