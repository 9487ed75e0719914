from typing import final

import numpy as np
from numpy.typing import NDArray

CLASSES: int

@final
class Dictionary:
    def __new__(cls, entries: NDArray[np.int32] = ...) -> Dictionary: ...

def blank_entries(keys: NDArray[np.uint64]) -> NDArray[np.int32]: ...
