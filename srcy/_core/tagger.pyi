import numpy as np
from numpy.typing import NDArray

from .features import Window
from .output import Output
from .scorer import Scorer

class Tagger:
    def __init__(self, window: Window, scorer: Scorer, output: Output) -> None: ...

class Morphologizer:
    def __init__(
        self,
        window: Window,
        scorer: Scorer,
        upos_of_tag: NDArray[np.int32],
        feats: Output | None,
        lemmas: Output | None,
    ) -> None: ...
