"""The weights, which the trainer and the decoder share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from srcy.model.arrays import Array, Floats


class Parameters(Mapping[str, Floats]):
    """Named arrays that are read-only except inside `update`.

    Each update increments `version`, and whatever is computed from the weights checks it before
    use, so a table cannot go stale. An array that has `scales` is stored as int8 multiples of them,
    from -127 to 127, and is converted to floats on first use.
    """

    def __init__(
        self, arrays: Mapping[str, Array], scales: Mapping[str, Floats] | None = None
    ) -> None:
        self._arrays = dict(arrays)
        self.scales = dict(scales or {})
        self.version = 0
        self._set_writable(False)

    def __getitem__(self, name: str) -> Floats:
        array = self._arrays[name]
        if array.dtype == np.int8:
            array = array * self.scales[name]
            array.setflags(write=False)
            self._arrays[name] = array
        return array

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def stored(self, name: str) -> Array:
        """The array as a file holds it: in int8 if it has scales."""
        array = self._arrays[name]
        if name in self.scales and array.dtype != np.int8:
            return integers(array, self.scales[name])
        return array

    @contextmanager
    def update(self) -> Iterator[None]:
        self._arrays = dict(self)  # all in floats
        self._set_writable(True)
        try:
            yield
        finally:
            self._set_writable(False)
            self.version += 1

    def assign(self, values: Mapping[str, Floats]) -> None:
        """Copy these values into the arrays of the same names."""
        with self.update():
            for name, value in values.items():
                self._arrays[name][...] = value

    def _set_writable(self, writable: bool) -> None:
        for array in self._arrays.values():
            array.setflags(write=writable)


def integers(weights: Floats, scales: Floats) -> Array:
    return np.asarray(np.rint(weights / scales), np.int8)
