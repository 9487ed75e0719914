from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import Dictionary

POSITION_COUNT: int
FEATURE_COUNT: int

class WordSegmenter:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None: ...
    def decide_joins(self, units: NDArray[Any], joinable: NDArray[np.uint8]) -> None: ...

def unit_examples(
    units: NDArray[Any], places: NDArray[np.int64], treebank: Dictionary, listed: Dictionary
) -> NDArray[np.uint32]: ...
def span_keys(units: NDArray[Any]) -> NDArray[np.uint64]: ...
