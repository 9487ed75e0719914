"""The weights, which the trainer and the decoder share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from srcy.model.arrays import Floats


class Parameters(Mapping[str, Floats]):
    """Named arrays that are read-only except inside `update`.

    Each update raises `version`, and whatever is computed from the weights checks that before
    use. So a table cannot go stale: there is no other way to write.
    """

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        self._arrays = dict(arrays)
        self.version = 0
        self._set_writable(False)

    def __getitem__(self, name: str) -> Floats:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    @contextmanager
    def update(self) -> Iterator[None]:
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
