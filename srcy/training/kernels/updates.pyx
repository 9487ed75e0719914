"""AdamW, AdaGrad and Adadelta, each in one pass over the weights.

Each updates a whole array, or only `rows`, along its first axis. The gradient that it takes is
scale * gradient + l2 * weights. `elapsed` is the steps since each of the rows was last updated:
the decay and the L2 penalty of those steps are made up now.
"""

cimport cython
from libc.math cimport exp, log, pow, sqrt
from libc.stdint cimport int64_t

from .loops cimport adadelta_loop, adagrad_loop, adamw_loop, require, start

import numpy as np

start()
cdef double ADAM_DECAY = 0.98, ADADELTA_DECAY = 0.95


@cython.final
cdef class _Rows:
    # A whole array counts as one row.
    cdef float[::1] weights, first, second
    cdef const float[::1] gradient
    cdef const int64_t[::1] numbers, steps
    cdef Py_ssize_t count, width

    def __init__(self, weights, first, second, gradient, rows, elapsed):
        cdef Py_ssize_t i
        require(weights.shape == first.shape == second.shape)
        require(all([array.flags.c_contiguous for array in (weights, first, second)]))
        self.weights, self.gradient = weights.ravel(), gradient.ravel()
        self.first, self.second = first.ravel(), second.ravel()
        self.count = 1 if rows is None else len(rows)
        self.width = weights.size if rows is None else weights.size // len(weights)
        require(gradient.size == self.count * self.width)
        self.numbers = _ZERO if rows is None else rows.astype(np.int64)
        self.steps = np.ones(self.count, np.int64) if elapsed is None else elapsed
        require(self.steps.shape[0] == self.count)
        for i in range(self.count):
            require(0 <= self.numbers[i] * self.width < self.weights.shape[0])


_ZERO = np.zeros(1, np.int64)


def adamw(
    weights, mean, square, gradient, double rate, double weight_decay, double step, *,
    rows=None, elapsed=None, float scale=1, float l2=0,
):
    """A row takes at once the whole move that momentum would spread over later steps."""
    cdef _Rows job = _Rows(weights, mean, square, gradient, rows, elapsed)
    cdef double momentum = 0.9 if rows is None else 0
    # The sums leave out their (1 - decay) factors, which this puts back.
    cdef double corrected = (
        rate * (1 - momentum) / (1 - pow(momentum, step))
        * sqrt((1 - pow(ADAM_DECAY, step)) / (1 - ADAM_DECAY))
    )
    cdef Py_ssize_t i, at
    with nogil:
        for i in range(job.count):
            at = job.numbers[i] * job.width
            adamw_loop(
                &job.weights[at], &job.first[at], &job.second[at], &job.gradient[i * job.width],
                scale, l2 * job.steps[i], corrected, exp(-rate * weight_decay * job.steps[i]),
                momentum, exp(log(ADAM_DECAY) * job.steps[i]), job.width,
            )


def adagrad(
    weights, square, gradient, float rate, *, rows=None, elapsed=None, float scale=1, float l2=0
):
    """A row may come more than once, and is then updated for each in turn."""
    cdef _Rows job = _Rows(weights, square, square, gradient, rows, elapsed)
    cdef Py_ssize_t i, at
    with nogil:
        for i in range(job.count):
            at = job.numbers[i] * job.width
            adagrad_loop(
                &job.weights[at], &job.second[at], &job.gradient[i * job.width],
                scale, l2 * job.steps[i], rate, job.width,
            )


def adadelta(
    weights, moved, square, gradient, *, rows=None, elapsed=None, float scale=1, float l2=0
):
    cdef _Rows job = _Rows(weights, moved, square, gradient, rows, elapsed)
    cdef Py_ssize_t i, at
    with nogil:
        for i in range(job.count):
            at = job.numbers[i] * job.width
            adadelta_loop(
                &job.weights[at], &job.first[at], &job.second[at], &job.gradient[i * job.width],
                scale, l2 * job.steps[i], exp(log(ADADELTA_DECAY) * (job.steps[i] - 1)), job.width,
            )
