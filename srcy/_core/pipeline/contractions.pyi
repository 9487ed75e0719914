from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Contexts:
    def __init__(self, tag_pairs: list[tuple[str, str]]) -> None: ...
    def features(self, words: list[str], tags: NDArray[np.int32], place: int) -> list[int]: ...

@final
class Contractions:
    def __init__(self, contexts: Contexts, choices: list[list[list[int]]]) -> None: ...
