"""The loop that runs a corpus, for every command."""

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from srcy._core.batch.batch import Batch
from srcy.formats.document import Item
from srcy.parser._batcher import Batcher
from srcy.parser.batching import in_order

_Result = TypeVar("_Result")


def run(
    items: Iterable[Item],
    batcher: Callable[[str | None], Batcher],
    plan: Callable[[Batch, str | None], Callable[[], _Result]],
    threads: int,
) -> Iterator[_Result]:
    """The caller's thread reads, tokenizes and plans each batch in turn, and gets the results in
    order. Any thread does the work that `plan` returns.

    A batch is for one model, whose name `batcher` and `plan` are given.
    """
    work = (
        plan(batch, model)
        for model, same in groupby(items, lambda item: item[0].model)
        for batch in batcher(model).batches(same)
    )
    return in_order(operator.call, work, threads)
