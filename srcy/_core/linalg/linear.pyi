from enum import IntEnum
from typing import Any, final

from numpy.typing import NDArray

_Array = NDArray[Any]

class Form(IntEnum):
    FLOAT32 = 0
    SIGNED = 1
    UNSIGNED = 2

def input_rows(form: Form, values: _Array) -> _Array: ...

class Linear:
    form: Form
    inner: int
    width: int
    def __call__(self, rows: _Array) -> _Array: ...

@final
class BlasLinear(Linear):
    def __init__(self, weights: _Array, bias: _Array | None = None) -> None: ...

@final
class Int8Linear(Linear):
    def __init__(
        self, form: Form, weights: _Array, scales: _Array, bias: _Array | None = None
    ) -> None: ...
