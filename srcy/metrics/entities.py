"""The F1 of named entities: each must have the right words and the right label."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from srcy.grammar.entities import Entity
from srcy.metrics.counts import Breakdown, Counts, Ratio
from srcy.metrics.passages import Passage
from srcy.sentence import Sentence
from srcy.sentence.entities import entities_of


class EntityScorer:
    """Only the labels that the gold has are scored, as sets differ in theirs.

    In CoNLL-U, a sentence with no entity has no note. So a gold sentence that lacks the layer has
    none, unless others say that they have none: then nobody has labelled it, and it is left out.
    """

    def __init__(self) -> None:
        # By label: in the gold sentences that have the layer, and in the others.
        self._counts = defaultdict[str, Counts](Counts)
        self._unlabelled = defaultdict[str, int](int)
        self._says_none = self._in_predicted = False

    def add(self, passage: Passage) -> None:
        given = list(map(entities_of, passage.gold))
        found = list(map(entities_of, passage.predicted))
        self._says_none |= [] in given
        self._in_predicted |= found.count(None) < len(found)
        expected = set(_numbered(passage.gold, given))
        for _, _, label in expected:
            self._counts[label].gold += 1
        for start, end, label in _numbered(passage.predicted, found):
            if given.count(None) == len(given):
                self._unlabelled[label] += 1
            else:
                is_right = (passage.places[start], passage.places[end], label) in expected
                self._counts[label].add(0, 1, is_right)

    def by_label(self) -> Breakdown:
        breakdown = Breakdown("label")
        for label, counts in self._counts.items():
            if counts.gold:
                more = 0 if self._says_none else self._unlabelled[label]
                breakdown.group(label, None).add(
                    counts.gold, counts.predicted + more, counts.correct
                )
        return breakdown

    def ratios(self) -> dict[str, Ratio]:
        return {"entities": self.by_label().total().f1}

    def reported(self) -> list[str]:
        return ["entities"] if self._in_predicted and self.by_label().total().gold else []


def _numbered(
    sentences: Sequence[Sentence], entities: list[list[Entity] | None]
) -> Iterator[Entity]:
    before = 0
    for sentence, spans in zip(sentences, entities, strict=True):
        yield from ((before + start, before + end, label) for start, end, label in spans or ())
        before += len(sentence.words)
