from collections.abc import Sequence
from typing import Any, final

from numpy.typing import NDArray

from srcy._core.linalg.linear import Linear

@final
class SlotGroup:
    def __init__(
        self,
        layers: Sequence[Linear],
        joined: Linear | None,
        inputs: NDArray[Any],
        width: int,
        tabled: bool,
        scales: NDArray[Any] | None = None,
        limits: NDArray[Any] | None = None,
    ) -> None: ...
