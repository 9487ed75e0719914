"""A batch's gradients: each worker takes some of its sentences, and their parts are added up."""

import functools
from collections.abc import Sequence

import numpy as np

from srcy.training.backprop import backpropagate
from srcy.training.batches import Minibatcher, n_states
from srcy.training.corpus import Example
from srcy.training.network.embedding import sum_by_row
from srcy.training.network.tape import Gradient, Tape
from srcy.training.workers import Workers


def batch_gradients(
    batcher: Minibatcher,
    examples: Sequence[Example],
    seed: Sequence[int],
    workers: Workers,
    progress: float = 1.0,
) -> tuple[float, dict[str, Gradient]]:
    """Returns the mean loss for each word, and the gradients."""
    config, weights = batcher.model.config, batcher.model.parameters
    n_words = sum(len(example.forms) for example in examples)
    scale = 1 / n_words if config.loss == "mean" else 1.0

    def work(number: int, share: Sequence[Example]) -> Tape:
        tape = Tape(weights, np.random.default_rng([*seed, number]), scale, progress=progress)
        tags = None
        if config.jackknife:
            tags = np.concatenate([example.predicted_tags for example in share])
        backpropagate(tape, batcher, batcher.batch(share), tags)
        return tape

    tapes = workers.split(work, examples, lambda example: len(example.forms) + n_states(example))
    loss = sum(tape.loss for tape in tapes) / n_words
    if len(tapes) == 1:
        return loss, tapes[0].gradients
    parts: dict[str, list[Gradient]] = {}
    for tape in tapes:
        for name, gradient in tape.gradients.items():
            parts.setdefault(name, []).append(gradient)
    gradients = {name: shares[0] for name, shares in parts.items()}

    def add_up(_: int, names: Sequence[str]) -> None:
        for name in names:
            gradients[name] = functools.reduce(_add, parts[name])

    workers.split(add_up, list(parts), lambda name: gradients[name].cost)
    return loss, gradients


def _add(total: Gradient, other: Gradient) -> Gradient:
    if total.rows is None or other.rows is None:
        return Gradient(np.add(total.values, other.values, out=total.values))
    values = np.concatenate([total.values, other.values])
    rows = np.concatenate([total.rows, other.rows])
    return Gradient(*sum_by_row(rows[:, None], values))
