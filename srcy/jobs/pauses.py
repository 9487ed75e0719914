"""Input that comes when it likes, from a terminal or a pipe."""

from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from typing import TypeVar

_Item = TypeVar("_Item")

_PAUSE = 0.2  # seconds
_AHEAD = 512  # items


def between_pauses(items: Iterable[_Item], consume: Callable[[Iterator[_Item]], object]) -> None:
    """Call `consume` on each run of items that come without a pause, as they come.

    The caller's thread does the reading, since only there can Ctrl-C end a read that is blocked.
    If the input fails, what came before it is still consumed first.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    queue: SimpleQueue[_Item | None] = SimpleQueue()

    def run(item: _Item | None) -> Iterator[_Item]:
        try:
            while item is not None:
                yield item
                item = queue.get(timeout=_PAUSE)
        except Empty:
            return
        queue.put(None)  # the end of this run is the end of all

    def consume_all() -> None:
        while (first := queue.get()) is not None:
            consume(run(first))

    with ThreadPoolExecutor(1) as pool:
        consumer = pool.submit(consume_all)
        try:
            for item in items:
                queue.put(item)
                while queue.qsize() > _AHEAD and not consumer.done():
                    wait([consumer], timeout=0.005)
                if consumer.done():
                    break
        finally:
            queue.put(None)
        consumer.result()
