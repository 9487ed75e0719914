from typing import Any, final

from numpy.typing import NDArray

class Lstm:
    def tabulate(self, forms: NDArray[Any]) -> None: ...

@final
class EncoderLayer:
    def __init__(self, forwards: Lstm, backwards: Lstm, above: EncoderLayer | None) -> None: ...
