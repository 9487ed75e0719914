from typing import Any, final

from numpy.typing import NDArray

from .slots import SlotGroup

@final
class FirstLayer:
    def __init__(
        self,
        bias: NDArray[Any],
        words: SlotGroup,
        tags: SlotGroup,
        labels: SlotGroup,
        scales: NDArray[Any] | None,
    ) -> None: ...
