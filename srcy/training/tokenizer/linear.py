"""Logistic regression over hashed features, for the tokenizer's decisions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy.training.kernels.updates import adagrad

_MIN_STEPS = 300


def scores(weights: NDArray[np.float32], hashes: NDArray[np.uint32]) -> NDArray[np.float32]:
    """Sum one weight a feature. `hashes` is (examples, features)."""
    total: NDArray[np.float32] = weights[hashes & np.uint32(len(weights) - 1)].sum(axis=1)
    return total


def worth_asking(
    classes: NDArray[np.integer[Any]], answers: NDArray[np.bool_], size: int, share: float
) -> NDArray[np.uint8]:
    """Return 0 for the boundary types so rarely positive that the classifier is skipped."""
    seen = np.bincount(classes, minlength=size)
    # The extra yes keeps a class open until there is enough evidence against it.
    return (np.bincount(classes[answers], minlength=size) + 1 > share * seen).astype(np.uint8)


def fit(
    weights: NDArray[np.float32],
    hashes: NDArray[np.uint32],
    answers: NDArray[np.bool_],
    random: np.random.Generator,
    *,
    epochs: int,
    rate: float,
    dropout: float = 0.0,
) -> None:
    """Update `weights` in place by AdaGrad.

    Dropping features makes the general ones learn what a word's own would otherwise explain, and
    only the general ones fire on unseen words.
    """
    if len(hashes) == 0:
        return
    rows = (hashes & np.uint32(len(weights) - 1)).astype(np.int32)
    squares = np.full(len(weights), 0.3, np.float32)
    batch = int(np.clip(len(rows) // 1000, 8, 1024))
    for _ in range(max(epochs, min(20, _MIN_STEPS * batch // len(rows)))):
        order = random.permutation(len(rows))
        for start in range(0, len(rows), batch):
            chosen = order[start : start + batch]
            features = rows[chosen]
            kept = random.random(features.shape, np.float32) >= dropout
            scale = kept / np.float32(1 - dropout)
            score = (weights[features] * scale).sum(axis=1)
            error = 0.5 + 0.5 * np.tanh(0.5 * score) - answers[chosen]
            adagrad(weights, squares, scale * error[:, None], rate, rows=features.ravel())


def fit_choices(
    weights: NDArray[np.float32],
    hashes: NDArray[np.uint32],
    sizes: NDArray[np.int64],
    answers: NDArray[np.bool_],
    random: np.random.Generator,
    *,
    epochs: int,
    rate: float,
    dropout: float,
) -> None:
    """As `fit`, for a softmax over each run of `sizes` options, of which one or more are right."""
    if len(sizes) == 0:
        return
    rows = (hashes & np.uint32(len(weights) - 1)).astype(np.int32)
    starts = np.cumsum(sizes) - sizes
    squares = np.full(len(weights), 0.3, np.float32)
    batch = int(np.clip(len(sizes) // 200, 4, 256))
    for _ in range(max(epochs, min(40, _MIN_STEPS * batch // len(sizes)))):
        order = random.permutation(len(sizes))
        for start in range(0, len(sizes), batch):
            chosen = order[start : start + batch]
            owner = np.repeat(np.arange(len(chosen)), sizes[chosen])
            firsts = np.cumsum(sizes[chosen]) - sizes[chosen]
            options = (starts[chosen] - firsts)[owner] + np.arange(len(owner))
            features = rows[options]
            # The options of one example lose the same features.
            kept = random.random((len(chosen), rows.shape[1]), np.float32) >= dropout
            scale = kept[owner] / np.float32(1 - dropout)
            odds = np.exp((weights[features] * scale).sum(axis=1).clip(-40, 40))
            right = odds * answers[options]
            error = odds / np.add.reduceat(odds, firsts)[owner]
            error -= right / np.add.reduceat(right, firsts)[owner]
            adagrad(weights, squares, scale * error[:, None], rate, rows=features.ravel())
