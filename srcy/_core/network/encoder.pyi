from typing import Any

from numpy.typing import NDArray

class Lstm:
    def tabulate(self, forms: NDArray[Any]) -> None: ...

class EncoderLayer:
    def __init__(self, forwards: Lstm, backwards: Lstm, above: EncoderLayer | None) -> None: ...
