from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import Dictionary

LONGEST_AFFIX: int

class Affixes:
    def __init__(
        self, settings: dict[str, Any], weights: NDArray[np.float32], dictionary: Dictionary
    ) -> None: ...

def unaccented(word: str) -> str: ...
