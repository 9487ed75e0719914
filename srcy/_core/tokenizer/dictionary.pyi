import numpy as np
from numpy.typing import NDArray

CLASSES: int

class Dictionary:
    def __init__(self, entries: NDArray[np.int32] = ...) -> None: ...

def blank_entries(keys: NDArray[np.uint64]) -> NDArray[np.int32]: ...
