from typing import final

from .system import TransitionSystem

SWAPS_PER_WORD: int

@final
class ArcStandardSystem(TransitionSystem): ...
