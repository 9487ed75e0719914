"""Holds BLAS at one thread while any thread decodes.

Threaded gemm, called from several threads, has given wrong results, and its pool can hang after
a fork. The limit is process-wide, so uses are counted, and the last to leave puts back what the
caller had.
"""

import functools
import os
import threading
from typing import Any

import scipy.linalg.cython_blas  # noqa: F401  (loads the library that the controller must find)
from threadpoolctl import ThreadpoolController


@functools.cache
def controller() -> Any:
    """Finding the libraries takes far longer than steering them, so it is done once."""
    return ThreadpoolController().select(user_api="blas")


class _OneThread:
    """A `with` block is one call's use. `hold` and `release` are for an object's whole life."""

    def __init__(self) -> None:
        # The collector can finalise a holder while this thread has the lock.
        self._lock = threading.RLock()
        self._users = 0
        self._holders = 0  # those of the users that live on in a forked child
        self._lowered: list[tuple[Any, int]] = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._lock.acquire,
                after_in_parent=self._lock.release,
                after_in_child=self._forget_other_threads,
            )

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._lowered = []
                for blas in controller().lib_controllers:
                    if (count := blas.get_num_threads()) != 1:
                        self._lowered.append((blas, count))
                        blas.set_num_threads(1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                for blas, count in self._lowered:
                    blas.set_num_threads(count)

    def hold(self) -> None:
        with self._lock:
            self.__enter__()
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            self.__exit__()

    def _forget_other_threads(self) -> None:
        while self._users > self._holders:
            self.__exit__()
        self._lock.release()


one_blas_thread = _OneThread()
