"""Lazy batches, worked on in order. Where batches end never depends on the number of threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import TypeVar

from srcy._core.workspace import BATCH_LIMITS
from srcy.sentence import Sentence

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Long sentences end a batch early, which bounds its memory.
BATCH_SIZE, BATCH_WORDS = BATCH_LIMITS
# OpenBLAS has room for a limited number of callers.
MAX_THREADS = 64

_worker = threading.local()


def batches(groups: Iterable[list[Sentence]], size: int) -> Iterator[list[list[Sentence]]]:
    """Runs of whole groups, each of about `size` sentences.

    If the input fails, what came before it is still given out first.
    """
    return _runs(groups, size, lambda group: (len(group) or 1, sum([len(s.words) for s in group])))


def sentence_batches(sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    """`batches` for sentences that need not stay together."""
    return _runs(sentences, size, lambda sentence: (1, len(sentence.words)))


def sized_batches(items: Iterable[_Item], n_words: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """`batches` for other items, each of which counts as a sentence of so many words."""
    return _runs(items, BATCH_SIZE, lambda item: (1, n_words(item)))


def one_by_one(done: Iterable[list[_Item]]) -> Iterator[_Item]:
    """The items of each batch. A batch lets go of each, so that it dies when its reader is done."""
    for batch in done:
        batch.reverse()
        while batch:
            yield batch.pop()


def _runs(
    items: Iterable[_Item], size: int, count: Callable[[_Item], tuple[int, int]]
) -> Iterator[list[_Item]]:
    """`count` gives an item's numbers of sentences and of words."""
    batch = []
    n_sentences = n_words = 0
    try:
        for item in items:
            batch.append(item)
            sentences, words = count(item)
            n_sentences += sentences
            n_words += words
            if n_sentences >= size or n_words >= BATCH_WORDS:
                yield batch
                batch, n_sentences, n_words = [], 0, 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Iterator[_Result]:
    """`map` on several threads, reading only a little ahead."""
    if threads == 1:
        yield from map(work, items)
        return
    threads = min(threads, MAX_THREADS)
    pending: deque[Future[_Result]] = deque()
    abandoned = threading.Event()
    failure = None
    iterator = iter(items)
    pool = ThreadPoolExecutor(
        threads, initializer=setattr, initargs=(_worker, "abandoned", abandoned)
    )
    try:
        while True:
            try:
                item = next(iterator)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
    if failure:
        raise failure


def stop_if_abandoned() -> None:
    """Long work calls this now and then, so that Ctrl-C does not wait for a pool's threads."""
    abandoned = getattr(_worker, "abandoned", None)
    if abandoned and abandoned.is_set():
        raise CancelledError
