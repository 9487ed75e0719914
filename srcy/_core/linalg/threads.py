"""Holds BLAS at one thread while any thread decodes.

Threaded gemm, called from several threads, has given wrong results, and its pool can hang after
a fork. As a rule the limit is process-wide, so uses are counted, and the last to leave puts back
what the caller had. Where each thread has a limit of its own, each lowers and restores its own.
"""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import threadpoolctl

from srcy._core.linalg import linked_blas


class _Limit(NamedTuple):
    get: Callable[[], int]
    set: Callable[[int], object]


_Lowered = list[tuple[_Limit, int]]


@functools.cache
def controller() -> Any:
    """Cached, as finding the BLAS libraries takes far longer than setting their limits."""
    linked_blas()
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


@functools.cache
def _limits(per_thread: bool) -> list[_Limit]:
    # From threadpoolctl 3.8, OpenBLAS's public setter silently obeys only the first thread that
    # calls it. A parse on any other would run threaded gemm, or never restore the user's limit.
    return [
        _Limit(blas.get_num_threads, getattr(blas, "_real_set_num_threads", blas.set_num_threads))
        for blas in controller().lib_controllers
        if _is_per_thread(blas) == per_thread
    ]


def _is_per_thread(blas: Any) -> bool:
    release = tuple(map(int, threadpoolctl.__version__.split(".")[:2]))
    openmp = blas.internal_api == "openblas" and blas.threading_layer == "openmp"
    return release >= (3, 7) and (openmp or blas.internal_api == "mkl")


def _lower(limits: list[_Limit]) -> _Lowered:
    lowered = []
    for limit in limits:
        if (count := limit.get()) != 1:
            lowered.append((limit, count))
            limit.set(1)
    return lowered


def _restore(lowered: _Lowered) -> None:
    for limit, count in lowered:
        limit.set(count)


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.lowered: list[_Lowered] = []  # for each open `with` block


class _OneThread:
    """A `with` block holds the limit for one call.

    `hold` and `release` hold it for an object's lifetime. That object may pass between threads, so
    they set only the process-wide limits.
    """

    def __init__(self) -> None:
        # The collector can finalise a holder while this thread has the lock.
        self._lock = threading.RLock()
        self._users = 0
        self._holders = 0  # those of the users that live on in a forked child
        self._lowered: _Lowered = []
        self._this_thread = _ThisThread()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._lock.acquire,
                after_in_parent=self._lock.release,
                after_in_child=self._forget_other_threads,
            )

    def __enter__(self) -> None:
        self._join()
        if per_thread := _limits(True):
            self._this_thread.lowered.append(_lower(per_thread))

    def __exit__(self, *_: object) -> None:
        if _limits(True):
            _restore(self._this_thread.lowered.pop())
        self._leave()

    def hold(self) -> None:
        with self._lock:
            self._join()
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            self._leave()

    def _join(self) -> None:
        with self._lock:
            if self._users == 0:
                self._lowered = _lower(_limits(False))
            self._users += 1

    def _leave(self) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                _restore(self._lowered)

    def _forget_other_threads(self) -> None:
        while self._users > self._holders:
            self._leave()
        self._lock.release()


one_blas_thread = _OneThread()
