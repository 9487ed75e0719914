from collections.abc import Callable
from typing import Any, final

from numpy.typing import NDArray

from srcy.tree._flat import FlatTree

from .features import PhraseFeatures

_Labels = tuple[str, ...]
MAX_HIDDEN: int
NEVER: int

@final
class Classifier:
    def __init__(
        self,
        features: PhraseFeatures,
        keys: NDArray[Any],
        rows: NDArray[Any],
        weights: NDArray[Any],
        biases: NDArray[Any],
    ) -> None: ...
    def relabel(self, trees: list[FlatTree], tagged: Callable[[_Labels], _Labels]) -> None: ...
