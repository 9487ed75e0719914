from collections.abc import Iterable
from enum import IntEnum
from typing import Any, final

from numpy.typing import NDArray

class Ban(IntEnum):
    TAG = 1
    LEAF_TAG = 2
    HEAD_TAG = 4
    LEFT = 8
    RIGHT = 16
    UNFIXED_TAG = 32

@final
class ClosedClasses:
    def __init__(self, groups: NDArray[Any], lists: Iterable[Iterable[str]]) -> None: ...

class ActionRestrictions: ...

@final
class PhraseRestrictions(ActionRestrictions):
    def __init__(self, bits: NDArray[Any], barred: NDArray[Any]) -> None: ...

@final
class ArcRestrictions(ActionRestrictions):
    def __init__(
        self, labels: NDArray[Any], bans: NDArray[Any], closed: ClosedClasses, fixed: int
    ) -> None: ...
