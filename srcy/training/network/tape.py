"""What the parts of the networks share in one forward and backward pass."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from srcy.model.arrays import Array, Floats, Ids
from srcy.training.kernels import rows

Backward = Callable[[Floats], Floats]


class Gradient(NamedTuple):
    """The gradient of a whole array, or of the given distinct rows of a large embedding."""

    values: Floats
    rows: Ids | None = None

    @property
    def cost(self) -> int:
        """The relative cost of a pass over the gradient. Scattered rows miss the cache."""
        return self.values.size * (1 if self.rows is None else 2)


@dataclass
class Tape:
    weights: Mapping[str, Floats]
    random: np.random.Generator
    scale: float  # of the gradients
    gradients: dict[str, Gradient] = field(default_factory=dict)
    loss: float = 0.0  # summed
    progress: float = 1.0  # from 0 to 1 over the whole training

    def record(self, name: str, values: Floats, rows: Ids | None = None) -> None:
        """Stores a gradient. Each array is used once in a step, so there is nothing to
        accumulate."""
        self.gradients[name] = Gradient(values, rows)

    def noise(self, size: int, rate: float) -> tuple[Array, int]:
        """A random byte for each value, and the threshold that dropout keeps. The rate is rounded
        to 1/256."""
        threshold = round(rate * 256)
        if threshold == 0:
            return np.zeros(size, np.uint8), 0
        return rows.noise(self.random.bit_generator.random_raw(), size), threshold


def activation(tape: Tape, name: str, x: Floats, rate: float) -> tuple[Floats, Backward]:
    """An activation in place, then inverted dropout, so that decoding needs no rescaling."""
    slope = rows.activate(name, x, *tape.noise(x.size, rate))
    return x, lambda d_out: np.multiply(d_out, slope, out=d_out)
