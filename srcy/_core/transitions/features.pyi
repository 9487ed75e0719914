from typing import final

import numpy as np
from numpy.typing import NDArray

from .state import States
from .system import TransitionSystem

LIMITS: dict[str, int]

@final
class FeatureExtractor:
    def __init__(
        self, paths: NDArray[np.int32], addresses: NDArray[np.int32], n_token_slots: int
    ) -> None: ...
    def replay(
        self, system: TransitionSystem, states: States, actions: NDArray[np.int32]
    ) -> tuple[NDArray[np.int32], NDArray[np.uint32]]: ...

@final
class Window:
    def __init__(self, offsets: NDArray[np.int32]) -> None: ...
    def slide(self, lengths: NDArray[np.int32]) -> NDArray[np.int32]: ...
