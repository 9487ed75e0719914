"""Scores of tags, features and lemmas, as the official UD scorer counts them."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from srcy.metrics.counts import Counts, Ratio
from srcy.metrics.passages import UNALIGNED, Passage
from srcy.sentence import Sentence
from srcy.sentence.entities import entity_tags

# The universal features as of the CoNLL 2018 shared task. The scorer has not followed later ones.
_SCORED_FEATURES = frozenset(
    {"Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender"}
    | {"Mood", "Number", "NumType", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex"}
    | {"Tense", "VerbForm", "Voice"}
)


@lru_cache(maxsize=4096)
def _scored_features(feats: str) -> list[str]:
    return sorted(pair for pair in feats.split("|") if pair.partition("=")[0] in _SCORED_FEATURES)


def _same_features(gold: str, predicted: str) -> bool:
    return gold == predicted or _scored_features(gold) == _scored_features(predicted)


def _same_lemma(gold: str, predicted: str) -> bool:
    return gold in (predicted, "_")


_AGREEMENT: dict[str, Callable[[str, str], bool]] = {
    "upos": operator.eq,
    "xpos": operator.eq,
    "feats": _same_features,
    "lemmas": _same_lemma,
}
TAG_LAYERS = tuple(_AGREEMENT)


class TagScorer:
    """Adds up the score of one of `TAG_LAYERS` over passages."""

    def __init__(self, layer: str) -> None:
        self._layer = layer
        self._counts = Counts()
        self._in_gold = self._in_predicted = False

    def add(self, passage: Passage) -> None:
        expected, in_gold = self._column(passage.gold)
        if not in_gold and all(map(_is_untagged, passage.gold)):
            return
        found, in_predicted = self._column(passage.predicted)
        self._in_gold |= in_gold
        self._in_predicted |= in_predicted
        agree = _AGREEMENT[self._layer]
        correct = sum(
            agree(expected[partner], value)
            for value, partner in zip(found, passage.partners, strict=True)
            if partner != UNALIGNED
        )
        self._counts.add(len(expected), len(found), correct)

    def ratios(self) -> dict[str, Ratio]:
        return {self._layer: self._counts.f1}

    def reported(self) -> list[str]:
        return [self._layer] if self._in_gold and self._in_predicted else []

    def _column(self, sentences: Sequence[Sentence]) -> tuple[list[str], bool]:
        """The layer's values, and whether any sentence has it.

        A column that is `_` throughout one sentence is read as None, and must still be scored.
        """
        values: list[str] = []
        present = False
        for sentence in sentences:
            layer = getattr(sentence, self._layer)
            present |= layer is not None
            values += ["_"] * len(sentence.words) if layer is None else layer
        return values, present


def _is_untagged(sentence: Sentence) -> bool:
    """Whether it comes from brackets or IOB2, where a missing layer means unknown and not `_`."""
    if sentence.upos is not None or sentence.heads is not None:
        return False
    return sentence.tree is not None or entity_tags(sentence) is not None
