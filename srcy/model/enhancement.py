"""What a model knows about its language's enhanced dependencies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srcy._core.enhanced.enhancer import LAYOUT, Enhancer
from srcy.model.arrays import Array

N_WEIGHTS = LAYOUT["kinds"] * LAYOUT["kind weights"]


@dataclass(frozen=True, eq=False)
class Enhancement:
    """Raises ValueError, TypeError or KeyError unless compiled code can rely on it.

    `arrays` has the classifier's `weights`, and the `keys` of relations with their markers.
    `labels` has the enhanced label for each key, such as `obl:because_of`.
    """

    arrays: Mapping[str, Array]
    labels: Sequence[str]

    def __post_init__(self) -> None:
        expected: dict[str, object] = {
            "weights": (np.int8, (N_WEIGHTS,)),
            "keys": (np.int64, (len(self.labels),)),
        }
        if {name: (a.dtype, a.shape) for name, a in self.arrays.items()} != expected:
            raise ValueError("the arrays of the enhanced dependencies do not fit each other")
        if type(self.labels) is not list or not all(map(is_label, self.labels)):
            raise ValueError("a label of the enhanced dependencies could not be written in DEPS")

    @property
    def keys(self) -> list[int]:
        return list(self.arrays["keys"].view(np.uint64).tolist())

    def enhancer(self) -> Enhancer:
        """A new `Enhancer`. Each thread needs one."""
        return Enhancer(self.arrays["weights"], self.keys, self.labels)


def is_label(label: str) -> bool:
    return str.isprintable(label) and label != "" and not {" ", "|"} & set(label)
