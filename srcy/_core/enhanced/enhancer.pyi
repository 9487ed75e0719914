from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from srcy._core.batch.batch import Batch

LAYOUT: dict[str, int]

@final
class Enhancer:
    def __init__(
        self,
        weights: NDArray[np.int8],
        keys: list[int],
        labels: Sequence[str],
        teacher: object = None,
    ) -> None: ...
    def enhance(self, batch: Batch) -> list[list[str]]: ...
