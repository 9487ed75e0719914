"""One timer for all the requests that are waiting. Most are done too soon to need their own."""

import asyncio
from collections.abc import Callable

_PERIOD = 0.05  # seconds


class Lookout:
    """Calls a function one or two periods after it was added, unless it has been removed."""

    def __init__(self) -> None:
        self._new: set[Callable[[], object]] = set()
        self._old: set[Callable[[], object]] = set()
        self._ticking = False

    def add(self, late: Callable[[], object]) -> None:
        self._new.add(late)
        if not self._ticking:
            self._ticking = True
            asyncio.get_running_loop().call_later(_PERIOD, self._tick)

    def remove(self, late: Callable[[], object]) -> None:
        self._new.discard(late)
        self._old.discard(late)

    def _tick(self) -> None:
        due, self._old, self._new = self._old, self._new, set()
        self._ticking = bool(self._old)
        if self._ticking:
            asyncio.get_running_loop().call_later(_PERIOD, self._tick)
        for late in due:
            late()
