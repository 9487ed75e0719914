from typing import Any, final

from numpy.typing import NDArray

from srcy._core.linalg.linear import Form, Linear

from .first_layer import FirstLayer

class Scorer: ...

@final
class FeedForward(Scorer):
    def __init__(self, first: FirstLayer, activation: str, form: Form) -> None: ...

@final
class TransitionLstm(Scorer):
    def __init__(self, first: FirstLayer, recurrent: Linear, peepholes: NDArray[Any]) -> None: ...
