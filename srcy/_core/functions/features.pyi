from collections.abc import Mapping
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from srcy.tree._flat import FlatTree

MAX_FEATURES: int
MAX_PATHS: int

@final
class PhraseFeatures:
    count: int
    def __init__(
        self,
        labels: list[str],
        tags: list[str],
        arrays: Mapping[str, NDArray[Any]],
        paths: NDArray[Any],
        parts: NDArray[Any],
    ) -> None: ...
    def keys(self, trees: list[FlatTree]) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]: ...
