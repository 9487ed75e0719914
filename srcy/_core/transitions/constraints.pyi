from typing import final

import numpy as np
from numpy.typing import NDArray

_Ids = NDArray[np.int32]

class Constraints:
    def __init__(self, words: _Ids, spans: _Ids) -> None: ...

@final
class ArcConstraints(Constraints): ...

@final
class SpanConstraints(Constraints):
    def __init__(self, words: _Ids, spans: _Ids, has_label: NDArray[np.uint8]) -> None: ...
