from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import Dictionary

POSITION_COUNT: int
FEATURE_COUNT: int

@final
class WordSegmenter:
    def __new__(cls, arrays: dict[str, NDArray[Any]]) -> WordSegmenter: ...
    def decide_joins(self, units: NDArray[Any], joinable: NDArray[np.uint8]) -> None: ...

def unit_examples(
    units: NDArray[Any], places: NDArray[np.int64], treebank: Dictionary, listed: Dictionary
) -> NDArray[np.uint32]: ...
def span_keys(units: NDArray[Any]) -> NDArray[np.uint64]: ...
