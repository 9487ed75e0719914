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
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._lowered: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                counts = [(blas, blas.get_num_threads()) for blas in controller().lib_controllers]
                self._lowered = [(blas, count) for blas, count in counts if count != 1]
                for blas, _ in self._lowered:
                    blas.set_num_threads(1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                for blas, count in self._lowered:
                    blas.set_num_threads(count)

    def after_fork(self) -> None:
        # The thread that held the lock does not exist in the child.
        self._lock = threading.Lock()


one_blas_thread = _OneThread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=one_blas_thread.after_fork)
