from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import Dictionary

LONGEST_AFFIX: int

@final
class Affixes:
    def __new__(
        cls, settings: dict[str, Any], weights: NDArray[np.float32], dictionary: Dictionary
    ) -> Affixes: ...

def unaccented(word: str) -> str: ...
