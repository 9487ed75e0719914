from typing import final

import numpy as np
from numpy.typing import NDArray

from srcy._core.network.output import Output
from srcy._core.network.scorer import Scorer
from srcy._core.transitions.features import Window
from srcy._core.transitions.restrictions import ClosedClasses

@final
class Tagger:
    def __init__(
        self, window: Window, scorer: Scorer, output: Output, closed: ClosedClasses | None
    ) -> None: ...

@final
class Morphologizer:
    def __init__(
        self,
        window: Window,
        scorer: Scorer,
        upos_of_tag: NDArray[np.int32],
        feats: Output | None,
        lemmas: Output | None,
        entities: Output | None,
    ) -> None: ...
