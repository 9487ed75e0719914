"""Learns which neighbouring units belong to one token."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.examples import (
    decide_joins,
    find_units,
    gap_classes,
    join_examples,
    join_units,
)
from srcy._core.tokenizer.sentences import LAYOUT
from srcy._core.tokenizer.unspaced import WordSegmenter
from srcy.model.tokenizer import TokenizerModel
from srcy.training import linear
from srcy.training.tokenizer.text import GoldText
from srcy.training.tokenizer.unspaced import runs_words_together

_WEIGHTS = 2**18


@dataclass(frozen=True)
class Joiner:
    """The part of a tokenizer that finds tokens."""

    split_caseless: bool
    revised: bool
    arrays: dict[str, NDArray[Any]]

    def tokens(self, text: GoldText) -> NDArray[Any]:
        """Return the tokens that the model finds."""
        units, joinable = self._units(text), self.arrays["joinable"].ravel()
        if "positions" in self.arrays:
            WordSegmenter(self.arrays).decide_joins(units, joinable)
        else:
            decide_joins(units, joinable, self.arrays["joins"], self.revised)
        return join_units(text.data, units, self.revised)

    def true_tokens(self, text: GoldText) -> NDArray[Any]:
        """Return the text's own tokens, but as one where they meet inside a unit."""
        units = self._units(text)
        units["joined"] = text.joined(units)
        return join_units(text.data, units, self.revised)

    def _units(self, text: GoldText) -> NDArray[Any]:
        return find_units(text.data, self.split_caseless, self.revised, "positions" in self.arrays)


def train_joiner(
    text: GoldText, random: np.random.Generator, init: TokenizerModel | None
) -> Joiner:
    split_caseless = bool(init and (init.settings["split_caseless"] or runs_words_together(text)))
    # Weights fit only the features that they were learned with.
    revised = init is None or init.settings.get("revised", False)
    units = find_units(text.data, split_caseless, revised)
    joined = units["joined"] = text.joined(units)
    classes = gap_classes(units)
    joinable = _joinable(classes, joined, init, only_seen=False)
    weights = init.arrays["joins"].copy() if init else np.zeros(_WEIGHTS, np.float32)
    places = np.flatnonzero((classes >= 0) & (joinable.ravel()[classes] == 1))
    hashes, rate = join_examples(units, places, revised), 0.3 if init is None else 0.15
    linear.fit(weights, hashes, joined[places], random, epochs=6, rate=rate, dropout=0.25)
    return Joiner(split_caseless, revised, {"joinable": joinable, "joins": weights})


def with_segmenter(
    text: GoldText, segmenter: dict[str, NDArray[Any]], init: TokenizerModel | None
) -> Joiner:
    units = find_units(text.data, True, True, True)
    classes, joined = gap_classes(units), text.joined(units)
    # The segmenter never sees the altered lines, so it is not trusted with new kinds of gap.
    joinable = _joinable(classes, joined, init, only_seen=True)
    return Joiner(True, True, {"joinable": joinable, "joins": np.zeros(1, np.float32), **segmenter})


def _joinable(
    classes: NDArray[np.int32],
    joined: NDArray[np.bool_],
    init: TokenizerModel | None,
    *,
    only_seen: bool,
) -> NDArray[np.uint8]:
    """The kinds of gap that the classifier decides: those that the treebank joins, or that have no
    space."""
    classes, joined = classes[classes >= 0], joined[classes >= 0]
    half = LAYOUT["kinds"] ** 2
    joinable = linear.worth_asking(classes, joined, 2 * half, 0.002)
    first = 0 if only_seen else half
    joinable[first:] &= np.bincount(classes[joined], minlength=2 * half)[first:] > 0
    if init:
        joinable |= init.arrays["joinable"].ravel()
    return joinable.reshape(2, LAYOUT["kinds"], LAYOUT["kinds"])
