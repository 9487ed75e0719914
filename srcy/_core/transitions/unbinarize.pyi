from typing import final

import numpy as np
from numpy.typing import NDArray

from srcy.tree._flat import FlatTree

from .state import States

_Names = tuple[str, ...]

@final
class Phrases:
    def tree(self, index: int, labels: _Names, words: _Names, tags: _Names) -> FlatTree: ...

@final
class Unbinarizer:
    def __init__(self, offsets: NDArray[np.int32], chains: NDArray[np.int32], top: int) -> None: ...
    def run(self, states: States, out: Phrases) -> int: ...
