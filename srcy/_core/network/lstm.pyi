from typing import Any, final

from numpy.typing import NDArray

from .encoder import Lstm

_Array = NDArray[Any]

@final
class BlasLstm(Lstm):
    def __init__(self, inputs: _Array, recurrent: _Array, bias: _Array) -> None: ...

@final
class Int8Lstm(Lstm):
    def __init__(
        self, inputs: tuple[_Array, _Array], recurrent: tuple[_Array, _Array], bias: _Array
    ) -> None: ...
