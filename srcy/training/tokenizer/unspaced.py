"""Learns the word segmenter, for a script without spaces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import Dictionary
from srcy._core.tokenizer.examples import KINDS, find_units
from srcy._core.tokenizer.unspaced import FEATURE_COUNT, POSITION_COUNT, span_keys, unit_examples
from srcy.model.tokenizer import TokenizerModel, is_word
from srcy.training.tokenizer import dictionary
from srcy.training.tokenizer.crf import fit_chains
from srcy.training.tokenizer.text import GoldText, Line, lay_out

_ROWS = 2**17
_SCALE = 64  # of the int8 weights
_EPOCHS = 8
_LEAST_UNITS = 20_000  # a tiny treebank is gone through more often
_RATE = 0.04
_MARGIN = 2.0
_DROPOUT = 2  # a feature is dropped if this many random bits are all 0
_SPACED_SHARE = 0.25  # of the sentences that follow a mark


def runs_words_together(text: GoldText) -> bool:
    letters = find_units(text.data, True, False)
    caseless = letters["kind"] == KINDS["caseless"]
    inner = caseless & np.roll(caseless, 1) & (letters["spaced"] == 0)
    return bool(np.isin(text.token_starts, letters["start"][inner]).mean() > 0.1)


def respaced(lines: Sequence[Line], random: np.random.Generator) -> list[Line]:
    """Return the lines, with a space after some sentences' last marks and none after most.

    A treebank shows only one of the two, and some have a space where their sources had none.
    """
    result = list(lines[:1])
    for before, line in pairwise(lines):
        gap = " " if random.random() < _SPACED_SHARE else ""
        marked = not before.forms[-1][-1].isalnum()
        result.append(replace(line, gaps=[gap, *line.gaps[1:]]) if marked else line)
    return result


def train_segmenter(
    lines: Sequence[Line],
    tags: Sequence[str],
    word_list: Iterable[tuple[str, str]],
    random: np.random.Generator,
    init: TokenizerModel | None,
) -> dict[str, NDArray[Any]]:
    """Return the segmenter's arrays. `tags` has the UPOS of each token."""
    old = init.arrays if init else {}
    text = lay_out(lines)
    units = find_units(text.data, True, True, True)
    units["joined"] = text.joined(units)
    places = np.flatnonzero(units["kind"] != KINDS["edge"])
    tokens = np.searchsorted(text.token_starts, units["start"][places], "right") - 1
    folds = dictionary.folds_of(lines)[tokens]
    closes = units["joined"][places + 1] == 0
    positions = (2 * units["joined"][places] + closes).astype(np.uint8)

    keys = span_keys(units)[places]
    ends = np.flatnonzero(closes & (keys != 0))
    found = dictionary.entries(keys[ends], (tags[token] for token in tokens[ends]))
    listed = dictionary.usual(_listed_entries(word_list), old.get("listed"))
    hashes = np.empty((len(places), FEATURE_COUNT), np.uint32)
    for fold in range(dictionary.FOLDS):
        others = Dictionary(dictionary.usual(found[folds[ends] != fold], old.get("tokens")))
        in_fold = folds == fold
        hashes[in_fold] = unit_examples(units, places[in_fold], others, Dictionary(listed))

    weights: NDArray[Any] = np.zeros((_ROWS, POSITION_COUNT), np.float32)
    if init:
        weights = old["positions"].view(np.int8) / np.float32(_SCALE)
    starts = np.unique(np.searchsorted(units["start"][places], text.sentence_starts))
    starts = starts[starts < len(places)]
    starts = starts[units["joined"][places[starts]] == 0]
    chains = np.column_stack([starts, np.append(starts[1:], len(places))])
    _fit(weights, hashes, positions, chains, random, _RATE / 2 if init else _RATE)
    return {
        "positions": np.round(weights * _SCALE).clip(-127, 127).astype(np.int8).view(np.uint8),
        "tokens": dictionary.usual(found, old.get("tokens")),
        "listed": listed,
    }


def _listed_entries(word_list: Iterable[tuple[str, str]]) -> NDArray[np.int32]:
    pairs = [(word, tag) for word, tag in word_list if is_word(word)]
    text = lay_out([Line([" "], [word], {}, False) for word, _ in pairs])
    units = find_units(text.data, True, True, True)
    units["joined"] = units["spaced"] == 0
    keys = span_keys(units)
    ends = np.flatnonzero((keys != 0) & (np.roll(units["spaced"], -1) == 1))
    words = np.searchsorted(text.token_starts, units["start"][ends], "right") - 1
    return dictionary.entries(keys[ends], (pairs[word][1] for word in words))


def _fit(
    weights: NDArray[np.float32],
    hashes: NDArray[np.uint32],
    positions: NDArray[np.uint8],
    chains: NDArray[np.int64],
    random: np.random.Generator,
    rate: float,
) -> None:
    squares = np.full_like(weights, 0.3)
    scale = 1 / (1 - 0.5**_DROPOUT)
    for _ in range(max(_EPOCHS, min(_LEAST_UNITS // max(len(hashes), 1), 50))):
        bits = random.integers(2**64, size=(_DROPOUT, len(hashes)), dtype=np.uint64)
        kept, order = np.bitwise_or.reduce(bits), random.permutation(chains)
        fit_chains(weights, squares, hashes, positions, order, kept, rate, scale, _MARGIN)
