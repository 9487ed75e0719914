"""The network in floats: a sum of rows, a ReLU and a softmax. AdaGrad trains the rows."""

from dataclasses import dataclass

import numpy as np

from srcy.model.arrays import Array, Floats, Ids
from srcy.training.kernels.rows import gather_sum, scatter_sum
from srcy.training.kernels.updates import adagrad, adamw

HIDDEN = 32
_EPOCHS = 8
_BATCH = 256
_LEAST_STEPS = 200
_FEATURE_DROPOUT = 0.2
_HIDDEN_DROPOUT = 0.1
_ROW_RATE = 0.05
_RATE = 0.004
_DECAY = 0.02
_OFFSET_DECAY = 0.3
_DAMPING = 1e-2


@dataclass(frozen=True)
class Examples:
    rows: Ids  # (phrases, features), with 0 for a feature that has no row
    labels: Ids  # (phrases,) symbols
    treebanks: Ids  # (phrases,)
    answers: Ids  # (phrases,) classes
    weights: Floats  # (phrases,) how many times an epoch each comes


def fit(examples: Examples, allowed: Array, seed: int) -> tuple[Floats, Floats, Floats]:
    """Returns the rows, each class's weights, and the biases, which are shaped like `allowed`.

    Treebanks differ in their conventions: one tags what another leaves bare. So each has an output
    layer of its own, which is added to a shared one, and the result is that of treebank 0.
    """
    random = np.random.default_rng(seed)
    n_labels, n_classes = allowed.shape
    n_treebanks = examples.treebanks.max() + 1
    rows = 0.01 * random.standard_normal((examples.rows.max() + 1, HIDDEN), np.float32)
    rows[0] = 0
    # An output layer's inputs are the hidden units, and then the phrase's label as a one-hot.
    shared = np.zeros((HIDDEN + n_labels, n_classes), np.float32)
    shared[:HIDDEN] = HIDDEN**-0.5 * random.standard_normal((HIDDEN, n_classes))
    offsets = np.zeros((n_treebanks, *shared.shape), np.float32)
    sums = [(np.zeros_like(array), np.zeros_like(array)) for array in (shared, offsets)]
    row_squares = np.full_like(rows, _DAMPING)
    barred = np.where(allowed, 0, -np.inf).astype(np.float32)
    one_hot = np.eye(n_labels, dtype=np.float32)

    steps = max(_LEAST_STEPS, int(_EPOCHS * examples.weights.sum()) // _BATCH)
    # Evenly spaced draws, so that each phrase comes as often as its weight says.
    ends = np.cumsum(examples.weights, dtype=np.float64)
    draws = np.searchsorted(ends, np.linspace(0, ends[-1], steps * _BATCH + 1)[1:])
    numbers = np.zeros(len(rows), np.int32)
    for step, chosen in enumerate(random.permutation(draws).reshape(steps, _BATCH), 1):
        ids, labels = examples.rows[chosen], examples.labels[chosen]
        ids *= random.random(ids.shape, np.float32) >= _FEATURE_DROPOUT
        hidden = gather_sum(rows, ids)
        kept = (hidden > 0) & (random.random(hidden.shape, np.float32) >= _HIDDEN_DROPOUT)
        slope = kept / np.float32((1 - _FEATURE_DROPOUT) * (1 - _HIDDEN_DROPOUT))
        inputs = np.hstack([hidden * slope, one_hot[labels]])

        d_offsets, d_hidden = np.zeros_like(offsets), np.empty_like(hidden)
        treebanks = examples.treebanks[chosen]
        for treebank in np.unique(treebanks):
            some, weights = np.flatnonzero(treebanks == treebank), shared + offsets[treebank]
            scores = inputs[some] @ weights + barred[labels[some]]
            d_scores = np.exp(scores - scores.max(axis=1, keepdims=True))
            d_scores /= d_scores.sum(axis=1, keepdims=True)
            d_scores[np.arange(len(some)), examples.answers[chosen[some]]] -= 1
            d_offsets[treebank] = inputs[some].T @ d_scores
            d_hidden[some] = d_scores @ weights[:HIDDEN].T

        seen = np.zeros(len(rows), bool)
        seen[ids], seen[0] = True, True
        used = np.flatnonzero(seen)
        numbers[used] = np.arange(len(used))
        d_rows = scatter_sum(len(used), numbers[ids], d_hidden * slope)
        now = min(1, step / 20) * (1 - (step - 1) / steps)
        adagrad(rows, row_squares, d_rows[1:], now * _ROW_RATE, rows=used[1:])
        adamw(shared, *sums[0], d_offsets.sum(axis=0), now * _RATE, _DECAY, step)
        adamw(offsets, *sums[1], d_offsets, now * _RATE, _OFFSET_DECAY, step)
    weights = shared + offsets[0]
    return rows, weights[:HIDDEN].T, weights[HIDDEN:]
