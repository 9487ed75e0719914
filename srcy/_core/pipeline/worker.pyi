from typing import Any, final

from numpy.typing import NDArray

from srcy._core.batch.batch import Batch, Names
from srcy._core.enhanced.enhancer import Enhancer
from srcy._core.functions.classifier import Classifier
from srcy._core.transitions.constraints import Constraints
from srcy._core.workspace import Workspace

from .engine import Engine
from .lemmatizer import Lemmatizer

@final
class Worker:
    work: Workspace
    def __init__(
        self,
        names: Names,
        vocabulary: object,
        lemmatizer: Lemmatizer | None,
        calibration: dict[str, list[float] | None],
        functions: Classifier | None,
        enhancer: Enhancer | None,
        guidelines: bool,
    ) -> None: ...
    def parse(
        self,
        engine: Engine,
        batches: tuple[Batch, ...],
        constraints: tuple[Constraints | None, Constraints | None],
        functions: bool,
    ) -> None: ...
    def surprisals(self, layer: str) -> NDArray[Any]: ...
