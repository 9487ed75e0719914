from collections.abc import Iterable, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

def word_key(text: str) -> int: ...

@final
class Lexicon:
    def __init__(
        self,
        forms: Iterable[str],
        words: Iterable[str],
        buckets: int,
        characters: bool = False,
        subwords: int = 0,
    ) -> None: ...
    def ids(self, texts: Sequence[str]) -> NDArray[np.int32]: ...
