from collections.abc import Callable
from typing import final

from srcy._core.transitions.state import States

BATCH_LIMITS: tuple[int, int]

@final
class Workspace:
    dependencies: States
    constituents: States
    alternatives: States
    observer: Callable[[int, int], object] | None
    interval: int
    def choices(self, layer: str) -> list[int]: ...
    def log_probabilities(self) -> list[float]: ...
