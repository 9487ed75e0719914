"""Learns where sentences start: the gate, then the network for the gaps that pass it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.examples import KINDS, gate_examples, network_examples, word_keys
from srcy._core.tokenizer.sentences import GATE_FLOOR, LAYOUT
from srcy.model.tokenizer import MAX_VOCABULARY, TokenizerModel
from srcy.sentence import Sentence
from srcy.training import linear
from srcy.training.tokenizer import network
from srcy.training.tokenizer.text import GoldText

_GATE_WEIGHTS = 2**16
_VOCABULARY = 10_000
_BUCKETS = 2048
_SMALL = 4  # times fewer of all three, where marks end nearly every sentence
_EPOCHS = 8
_LEAST_EXAMPLES = 4000  # a tiny treebank is gone through more often


class Stream:
    """A text's tokens, and which of them start a sentence."""

    def __init__(self, text: GoldText, tokens: NDArray[Any]) -> None:
        real = tokens["kind"] != KINDS["edge"]
        self.tokens = tokens
        self.keys = tokens["key"][real]
        self.gaps = np.flatnonzero(real & np.roll(real, 1))
        left, right = tokens[self.gaps - 1], tokens[self.gaps]
        self.classes = np.ravel_multi_index(
            (right["spaced"], left["kind"], right["kind"]), (2, LAYOUT["kinds"], LAYOUT["kinds"])
        )
        self.starts = real & (np.isin(tokens["start"], text.sentence_starts) | ~np.roll(real, 1))


def train_splitter(
    real: Stream,
    made_up: Stream,
    sentences: Sequence[Sentence],
    random: np.random.Generator,
    init: TokenizerModel | None,
    *,
    small: bool,
) -> dict[str, NDArray[Any]]:
    """Return the arrays of the gate and the network."""
    share = _SMALL if small else 1
    gate = init.arrays["gate"].copy() if init else np.zeros(_GATE_WEIGHTS // share, np.float32)
    hashes, answers = gate_examples(real.tokens, real.gaps), real.starts[real.gaps]
    kinds = LAYOUT["kinds"]
    breakable = linear.worth_asking(real.classes, answers, 2 * kinds**2, 0.003)
    if init is not None:
        # A few new sentences say too little to open every class that they lack.
        breakable &= np.bincount(real.classes[answers], minlength=len(breakable)) > 0
        breakable |= init.arrays["breakable"].ravel()
    rate = 0.2 if init is None else 0.1
    linear.fit(gate, hashes, answers, random, epochs=3, rate=rate, dropout=0.1)

    distinct, totals = np.unique(real.keys, return_counts=True)
    best = np.argsort(-totals, kind="stable")[: min(_VOCABULARY // share, int((totals > 1).sum()))]
    keys, counts = distinct[best], totals[best]
    if init is None:
        rows = 1 + len(keys) + 2 * _BUCKETS // share + 2 * kinds
        weights = network.first_weights(rows, random)
        _seed_with_tags(weights["embeddings"], keys, counts, sentences)
    else:
        keys, weights = _extended(init, keys)
    buckets = (len(weights["embeddings"]) - 1 - len(keys)) // 2 - kinds
    parts = [
        _examples(stream, breakable, gate, keys, buckets, random) for stream in (real, made_up)
    ]
    rows_of, biases, answers = map(np.concatenate, zip(*parts, strict=True))
    real_count = len(parts[0][0])
    examples = network.Examples(rows_of, biases, np.arange(len(answers)) >= real_count, answers)
    if real_count:
        order = _schedule(real_count, len(answers), random, from_scratch=init is None)
        network.fit(weights, examples, order, random, 4e-3 if init is None else 5e-4)
    table = breakable.reshape(2, kinds, kinds)
    return {"breakable": table, "gate": gate, "vocabulary": keys.view(np.int64), **weights}


def _word_rows(vocabulary: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    if len(vocabulary) == 0:
        return np.zeros(len(keys), np.int64)
    order = np.argsort(vocabulary)
    found = order[np.searchsorted(vocabulary[order], keys) % len(order)]
    return np.where(vocabulary[found] == keys, found + 1, 0)


def _seed_with_tags(
    embeddings: NDArray[np.float32],
    keys: NDArray[np.uint64],
    counts: NDArray[np.int64],
    sentences: Sequence[Sentence],
) -> None:
    """Start each word's vector from the tags that it takes, so that like words start alike."""
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        tags = sentence.xpos if sentence.xpos and sentence.xpos[0] != "_" else sentence.upos
        if tags:
            pairs.update(zip(sentence.words, tags, strict=True))
    if not pairs or not len(keys):
        return
    names, columns = np.unique([tag for _, tag in pairs], return_inverse=True)
    table = np.zeros((1 + len(keys), len(names)))
    rows = _word_rows(keys, word_keys(word for word, _ in pairs))
    np.add.at(table, (rows, columns), list(pairs.values()))
    profiles = np.sqrt(table[1:] / (table[1:].sum(axis=1, keepdims=True) + 0.5))
    weighted = profiles * counts[:, None] ** 0.25
    axes = np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, : embeddings.shape[1]]
    embeddings[1 : 1 + len(keys), : axes.shape[1]] = profiles @ axes


def _extended(
    init: TokenizerModel, keys: NDArray[np.uint64]
) -> tuple[NDArray[np.uint64], network.Weights]:
    """Add the new words to a model's vocabulary, each starting as the unknown word."""
    known = init.arrays["vocabulary"].view(np.uint64)
    new = keys[~np.isin(keys, known)][: min(_VOCABULARY // 10, MAX_VOCABULARY - len(known))]
    weights = {name: init.arrays[name].copy() for name in ("hidden", "biases", "output")}
    old = init.arrays["embeddings"]
    weights["embeddings"] = np.insert(old, [1 + len(known)] * len(new), old[0], axis=0)
    return np.concatenate([known, new]), weights


def _examples(
    stream: Stream,
    breakable: NDArray[np.uint8],
    gate: NDArray[np.float32],
    keys: NDArray[np.uint64],
    buckets: int,
    random: np.random.Generator,
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.bool_]]:
    tokens = stream.tokens
    # The gate is more confident on its training text than on new text, so let more through here.
    passed = linear.scores(gate, gate_examples(tokens, stream.gaps)) > GATE_FLOOR - 1
    passed |= random.random(len(passed)) < 0.02
    gaps = stream.gaps[passed & (breakable[stream.classes] == 1)]
    firsts = np.maximum.accumulate(np.where(stream.starts, np.arange(len(tokens)), 0))[gaps - 1]
    window = np.column_stack([gaps[:, None] + np.arange(-LAYOUT["reach"], LAYOUT["reach"]), firsts])
    rows = np.column_stack(
        [_word_rows(keys, tokens["key"]), 1 + len(keys) + network_examples(tokens, buckets)]
    ).astype(np.int32)
    lengths = np.minimum(gaps - firsts, LAYOUT["lengths"] - 1)
    biases = 2 * lengths + (tokens["kind"][firsts - 1] == KINDS["edge"])
    return rows[window], biases, stream.starts[gaps]


def _schedule(
    real: int, total: int, random: np.random.Generator, *, from_scratch: bool
) -> NDArray[np.int64]:
    """Go once through everything, then often through the real text with some of the rest."""
    epochs = max(_EPOCHS, _LEAST_EXAMPLES // real) if from_scratch else _EPOCHS // 2
    passes = [random.permutation(total)]
    some = min(max(real // 2, (total - real) // 10), total - real)
    for _ in range(epochs):
        extra = real + random.choice(total - real, some, replace=False)
        passes.append(random.permutation(np.concatenate([np.arange(real), extra])))
    return np.concatenate(passes)
