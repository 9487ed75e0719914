"""Attachment scores, as the official UD scorer counts them."""

from collections.abc import Sequence
from typing import NamedTuple

from srcy.grammar.labels import UPOS
from srcy.metrics.brackets import PUNCTUATION_TAGS
from srcy.metrics.counts import Breakdown, Counts, Ratio
from srcy.metrics.coverage import Coverage
from srcy.metrics.passages import UNALIGNED, Passage
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in


class Arc(NamedTuple):
    head: int | None  # an index into the passage's words; None for the root
    label: str
    length: int | None
    scored: bool


class AttachmentScorer:
    """Adds up `uas` and `las` over passages."""

    def __init__(self, punctuation: bool, subtypes: bool, breakdown: Breakdown | None) -> None:
        self._breakdown = breakdown
        self._punctuation = punctuation
        self._subtypes = subtypes
        self._coverage = Coverage("heads", "dependency tree")
        self._unlabelled = Counts()
        self._labelled = Counts()
        self._gold_labels = self._predicted_labels = self._gold_tags = False
        self._first_gold: Sentence | None = None

    def add(self, passage: Passage) -> None:
        if all(sentence.heads is None for sentence in passage.gold):
            return
        if not self._coverage.admits(passage.predicted):
            return
        self._first_gold = self._first_gold or passage.gold[0]
        self._gold_tags |= any(sentence.upos or sentence.xpos for sentence in passage.gold)
        self._gold_labels |= any(sentence.deprels for sentence in passage.gold)
        self._predicted_labels |= any(sentence.deprels for sentence in passage.predicted)

        expected = arcs_of(passage.gold, self._punctuation, self._subtypes)
        found = arcs_of(passage.predicted, self._punctuation, self._subtypes)
        partners, breakdown = passage.partners, self._breakdown
        predicted = attached = labelled = 0
        for arc, partner in zip(found, partners, strict=True):
            # The gold tags decide what is punctuation. The predicted ones decide only for an
            # unaligned word.
            gold_arc = None if partner == UNALIGNED else expected[partner]
            if not (gold_arc or arc).scored:
                continue
            predicted += 1
            head = None if arc.head is None else partners[arc.head]
            if gold_arc is not None and head == gold_arc.head:
                attached += 1
                if arc.label == gold_arc.label:
                    labelled += 1
                    if breakdown is not None:
                        breakdown.group(gold_arc.label, gold_arc.length).add(0, 1, 1)
                    continue
            if breakdown is not None:
                breakdown.group(arc.label, arc.length).predicted += 1

        gold_arcs = [arc for arc in expected if arc.scored]
        self._unlabelled.add(len(gold_arcs), predicted, attached)
        self._labelled.add(len(gold_arcs), predicted, labelled)
        if breakdown is not None:
            for arc in gold_arcs:
                breakdown.group(arc.label, arc.length).gold += 1

    def ratios(self) -> dict[str, Ratio]:
        return {"uas": self._unlabelled.f1, "las": self._labelled.f1}

    def reported(self) -> list[str]:
        if self._first_gold is None:
            return []
        if not self._punctuation and not self._gold_tags:
            raise error_in(
                self._first_gold,
                "the gold sentences have no tags to tell punctuation by: score with punctuation",
            )
        return ["uas", "las"] if self._gold_labels and self._predicted_labels else ["uas"]


def arcs_of(sentences: Sequence[Sentence], punctuation: bool, subtypes: bool) -> list[Arc]:
    """The arc into each word of the sentences."""
    arcs: list[Arc] = []
    for sentence in sentences:
        first, size = len(arcs), len(sentence.words)
        if sentence.heads is None:
            arcs += [Arc(None, "_", None, scored=False)] * size
            continue
        blank = ["_"] * size
        layers = (sentence.deprels or blank, sentence.upos or blank, sentence.xpos or blank)
        for word, (head, label, upos, xpos) in enumerate(
            zip(sentence.heads, *layers, strict=True), 1
        ):
            if not 0 <= head <= size:
                raise error_in(
                    sentence, f"word {word} has the head {head}: it must be from 0 to {size}"
                )
            scored = punctuation or not _is_punctuation(upos, xpos)
            label = label if subtypes else label.partition(":")[0]
            if head:
                arcs.append(Arc(first + head - 1, label, abs(head - word), scored))
            else:
                arcs.append(Arc(None, label, None, scored))
    return arcs


def _is_punctuation(upos: str, xpos: str) -> bool:
    """A universal tag decides. In CoNLL-X either column may hold a Penn tag instead."""
    if upos in UPOS:
        return upos == "PUNCT"
    return upos in PUNCTUATION_TAGS or xpos in PUNCTUATION_TAGS
