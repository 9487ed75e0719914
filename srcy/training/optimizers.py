"""The learning rate's schedule, clipping, and the optimiser's state. Weights change in place.

A large embedding is updated only in the rows that a batch used. What the steps in between
would have done to a row, such as decay, is made up when it is next used.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from srcy.errors import SrcyError
from srcy.model.arrays import Array
from srcy.model.parameters import Parameters
from srcy.model.settings import Training
from srcy.training.kernels import updates
from srcy.training.network.tape import Gradient
from srcy.training.workers import Workers

_WARM_UP = 100
_DIVERGED = "training diverged: lower learning_rate, or set clip"


class Optimizer:
    """`state` and `steps` are all that a checkpoint needs."""

    def __init__(
        self, config: Training, parameters: Parameters, workers: Workers | None = None
    ) -> None:
        self.workers = workers or Workers()
        self.config = config
        self.parameters = parameters
        self.state: dict[str, Array] = {}
        self.steps = 0
        # For parts of the model, such as "encoder", their share of the learning rate.
        self.shares: dict[str, float] = {}

    def step(self, gradients: Mapping[str, Gradient], progress: float) -> None:
        """`progress` runs from 0 to 1 over the whole training."""
        config = self.config
        norm = math.sqrt(sum(float(np.vdot(g.values, g.values)) for g in gradients.values()))
        if not math.isfinite(norm):
            raise SrcyError(_DIVERGED)
        shrink = config.clip / norm if 0 < config.clip < norm else 1.0
        self.steps += 1
        rate = config.learning_rate
        if config.optimizer == "adamw":
            rate *= min(1, self.steps / _WARM_UP + 10 * progress) * min(1, 1.5 * (1 - progress))

        def update(_: int, names: Sequence[str]) -> None:
            for name in names:
                if share := self.shares.get(name.partition(".")[0], 1):
                    self._update(name, gradients[name], shrink, rate * share)

        with self.parameters.update():
            self.workers.split(update, list(gradients), lambda name: gradients[name].cost)

    def check_weights(self) -> None:
        """Raises if any weight has overflowed. The gradient shows that only for rows that a later
        step reads."""
        if not all(np.isfinite(array).all() for array in self.parameters.values()):
            raise SrcyError(_DIVERGED)

    def _update(self, name: str, gradient: Gradient, scale: float, rate: float) -> None:
        config, weights = self.config, self.parameters[name]
        values, rows = gradient
        first, second = (self._slot(f"{name}:{part}", weights.shape, np.float32) for part in "ab")
        elapsed = None
        if rows is not None:
            last_used = self._slot(f"{name}:used", weights.shape[:1], np.int64)
            elapsed = self.steps - last_used[rows]
            last_used[rows] = self.steps
        options: dict[str, Any] = {
            "rows": rows,
            "elapsed": elapsed,
            "scale": scale,
            "l2": config.l2,
        }
        if config.optimizer == "adamw":
            decay = config.weight_decay
            updates.adamw(weights, first, second, values, rate, decay, self.steps, **options)
        elif config.optimizer == "adagrad":
            updates.adagrad(weights, second, values, rate, **options)
        else:
            updates.adadelta(weights, first, second, values, **options)

    def _slot(self, key: str, shape: tuple[int, ...], dtype: type) -> Array:
        if key not in self.state:
            self.state[key] = np.zeros(shape, dtype)
        return self.state[key]
