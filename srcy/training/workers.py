"""Threads that split a list of jobs between them, the same way every time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self, TypeVar

import numpy as np

from srcy._core.linalg.threads import one_blas_thread

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Workers:
    """The calling thread is one of them."""

    def __init__(self, count: int = 1) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def split(
        self,
        work: Callable[[int, Sequence[_Item]], _Result],
        items: Sequence[_Item],
        cost: Callable[[_Item], int],
    ) -> list[_Result]:
        """Calls the function on each worker's number and share of the items. Returns the results in
        order."""

        def run(number: int, share: Sequence[_Item]) -> _Result:
            # An overflow is reported once, as divergence.
            with one_blas_thread, np.errstate(all="ignore"):
                return work(number, share)

        if self._count == 1 or len(items) < 2:
            return [run(0, items)]
        shares: list[list[_Item]] = [[] for _ in items[: self._count]]
        loads = [0] * len(shares)
        for item in sorted(items, key=cost, reverse=True):
            lightest = loads.index(min(loads))
            shares[lightest].append(item)
            loads[lightest] += cost(item)
        futures = [self._pool.submit(run, *numbered) for numbered in enumerate(shares[1:], 1)]
        try:
            return [run(0, shares[0]), *(future.result() for future in futures)]
        finally:
            wait(futures)
