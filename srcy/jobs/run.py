"""The loop that runs a corpus, for every command."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from srcy._core.batch.batch import Batch
from srcy.formats.document import Item
from srcy.parser._batcher import Batcher
from srcy.parser.batching import in_order

_Result = TypeVar("_Result")


def run(
    items: Iterable[Item],
    batcher: Batcher,
    plan: Callable[[Batch], Callable[[], _Result]],
    threads: int,
) -> Iterator[_Result]:
    """The caller's thread reads, tokenizes and plans each batch in turn, and gets the results in
    order. Any thread does the work that `plan` returns.
    """
    return in_order(operator.call, map(plan, batcher.batches(items)), threads)
