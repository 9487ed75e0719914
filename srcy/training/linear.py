"""The linear classifiers: by AdaGrad on many hashed features, or to convergence on few."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.linalg.threads import one_blas_thread
from srcy.model.arrays import Array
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
    # Adding one positive keeps a class open until there is enough evidence against it.
    return (np.bincount(classes[answers], minlength=size) + 1 > share * seen).astype(np.uint8)


def fit(
    weights: NDArray[np.float32],
    hashes: NDArray[np.uint32],
    answers: NDArray[np.bool_],
    random: np.random.Generator,
    *,
    epochs: int,
    rate: float,
    dropout: float,
    n_options: NDArray[np.int64] | None = None,
) -> None:
    """Logistic regression by AdaGrad, which updates `weights` in place.

    With `n_options`, an example is a run of so many rows, of which one or more are right, and the
    loss is that of a softmax over them.

    Dropout makes the general features learn what a word's own features would otherwise explain.
    That matters because only the general ones fire on unseen words.
    """
    sizes = np.ones(len(hashes), np.int64) if n_options is None else n_options
    if not (count := len(sizes)):
        return
    rows = (hashes & np.uint32(len(weights) - 1)).astype(np.int32)
    starts = np.cumsum(sizes) - sizes
    squares = np.full(len(weights), 0.3, np.float32)
    batch, most_epochs = int(np.clip(count // 1000, 8, 1024)), 20
    if n_options is not None:
        batch, most_epochs = int(np.clip(count // 200, 4, 256)), 40
    for _ in range(max(epochs, min(most_epochs, _MIN_STEPS * batch // count))):
        order = random.permutation(count)
        for start in range(0, count, batch):
            chosen = order[start : start + batch]
            example = np.repeat(np.arange(len(chosen)), sizes[chosen])
            firsts = np.cumsum(sizes[chosen]) - sizes[chosen]
            options = (starts[chosen] - firsts)[example] + np.arange(len(example))
            features = rows[options]
            # The options of one example lose the same features.
            kept = random.random((len(chosen), rows.shape[1]), np.float32) >= dropout
            scale = kept[example] / np.float32(1 - dropout)
            score = (weights[features] * scale).sum(axis=1)
            if n_options is None:
                error = 0.5 + 0.5 * np.tanh(0.5 * score) - answers[options]
            else:
                odds = np.exp(score.clip(-40, 40))
                right = odds * answers[options]
                error = odds / np.add.reduceat(odds, firsts)[example]
                error -= right / np.add.reduceat(right, firsts)[example]
            adagrad(weights, squares, scale * error[:, None], rate, rows=features.ravel())


def softmax_regression(inputs: Any, classes: Array, n_classes: int, weights: Array) -> Array:
    """Returns (n_classes - 1, features), by L-BFGS with an L2 penalty of 1. Class 0 scores 0.

    `inputs` is a dense or sparse (examples, features), and `weights` has one for each example.
    """
    # Importing it takes longer than loading a model.
    from scipy.optimize import minimize

    truth = np.eye(n_classes)[classes, 1:]

    def loss(flat: Array) -> tuple[float, Array]:
        logits = inputs @ flat.reshape(-1, n_classes - 1)
        totals = np.logaddexp.reduce(logits, axis=1, initial=0)
        errors = (np.exp(logits - totals[:, None]) - truth) * weights[:, None]
        value = (weights * (totals - (logits * truth).sum(axis=1))).sum()
        return value + (flat**2).sum() / 2, (inputs.T @ errors).ravel() + flat

    start = np.zeros(inputs.shape[1] * (n_classes - 1))
    with one_blas_thread:
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    return np.asarray(best).reshape(-1, n_classes - 1).T
