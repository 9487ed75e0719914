from collections.abc import Sequence
from typing import Any, final

from numpy.typing import NDArray

from srcy._core.linalg.linear import Linear

class Output:
    def __init__(
        self, offsets: NDArray[Any], classes: Linear, heads: Sequence[Linear], bias: NDArray[Any]
    ) -> None: ...

@final
class Hierarchical(Output):
    def __init__(
        self,
        offsets: NDArray[Any],
        classes: Linear,
        heads: Sequence[Linear],
        bias: NDArray[Any],
        types: Linear,
        type_bias: NDArray[Any],
    ) -> None: ...
