from typing import final

from .system import TransitionSystem

@final
class ShiftReduceSystem(TransitionSystem): ...
