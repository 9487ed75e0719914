"""Lazy batches, worked on in order. Where batches end never depends on the number of threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from srcy.sentence import Sentence

_Item = TypeVar("_Item")

# Long sentences end a batch early, which bounds its memory.
_MAX_WORDS = 4096


def batches(groups: Iterable[list[Sentence]], size: int) -> Iterator[list[list[Sentence]]]:
    """Runs of whole groups, each of about `size` sentences.

    If the input fails, what came before it is still given out first.
    """
    batch: list[list[Sentence]] = []
    n_sentences = n_words = 0
    try:
        for group in groups:
            batch.append(group)
            n_sentences += len(group) or 1
            for sentence in group:
                n_words += len(sentence.words)
            if n_sentences >= size or n_words >= _MAX_WORDS:
                yield batch
                batch, n_sentences, n_words = [], 0, 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch


def sentence_batches(sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    """`batches` for sentences that need not stay together."""
    for batch in batches(([sentence] for sentence in sentences), size):
        yield [sentence for (sentence,) in batch]


def in_order(
    work: Callable[[_Item], _Item], items: Iterable[_Item], threads: int
) -> Iterator[_Item]:
    """`map` on several threads, reading only a little ahead."""
    if threads == 1:
        yield from map(work, items)
        return
    pending: deque[Future[_Item]] = deque()
    failure = None
    iterator = iter(items)
    with ThreadPoolExecutor(threads) as pool:
        while True:
            try:
                item = next(iterator)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
    if failure:
        raise failure
