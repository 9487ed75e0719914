"""Lazy batches, worked on in order. Where batches end never depends on the number of threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from srcy._core.workspace import BATCH_LIMITS

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Long sentences end a batch early, which bounds its memory.
BATCH_SIZE, BATCH_WORDS = BATCH_LIMITS
# OpenBLAS has room for a limited number of callers.
MAX_THREADS = 64

_worker = threading.local()


class AbandonedError(Exception):
    """Raised in a worker thread whose result is no longer wanted."""


def sized_batches(items: Iterable[_Item], n_words: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """Runs of items that each stand for a sentence, cut where a `Batcher` would."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += n_words(item)
        if len(batch) >= BATCH_SIZE or size >= BATCH_WORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def one_by_one(done: Iterable[list[_Item]]) -> Iterator[_Item]:
    """The items of each batch. Each is removed from its batch, so it is freed when the caller is
    done."""
    for batch in done:
        batch.reverse()
        while batch:
            yield batch.pop()


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Iterator[_Result]:
    """`map` on several threads, reading only a little ahead. A single item starts none.

    If the items fail, what came before is still given out first.
    """
    if threads == 1:
        yield from map(work, items)
        return
    failures: list[Exception] = []

    def guarded() -> Iterator[_Item]:
        try:
            yield from items
        except Exception as error:
            failures.append(error)

    first = list(islice(rest := guarded(), 2))
    if len(first) < 2:
        yield from map(work, first)
    else:
        yield from _in_pool(work, chain(one_by_one([first]), rest), min(threads, MAX_THREADS))
    if failures:
        raise failures.pop()


def _in_pool(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Iterator[_Result]:
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[_Result]] = deque()
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(
        threads, initializer=setattr, initargs=(_worker, "abandoned", abandoned)
    )
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """Long work calls this now and then, so that Ctrl-C does not wait for a pool's threads."""
    abandoned = getattr(_worker, "abandoned", None)
    if abandoned and abandoned.is_set():
        raise AbandonedError
