"""Softmax with cross-entropy. Each returns the summed loss, and leaves `scale` times its gradient.

Type t owns the classes from offsets[t] to offsets[t + 1].
"""

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from srcy._core.linalg.kernels cimport kernels

from .loops cimport product, require, softmax, start

import numpy as np

start()


cdef inline float row_loss(float* scores, Py_ssize_t n, int gold, float scale) noexcept nogil:
    cdef float log_total, gold_score = scores[gold]
    softmax(scores, scale, &log_total, n)
    scores[gold] -= scale
    return log_total - gold_score


cdef int check(const int32_t[::1] offsets, Py_ssize_t n_classes) except -1 nogil:
    cdef Py_ssize_t kind, n_types = offsets.shape[0] - 1
    require(n_types > 0 and offsets[0] == 0 and offsets[n_types] == n_classes)
    for kind in range(n_types):
        require(offsets[kind] <= offsets[kind + 1])
    return 0


def cross_entropy(
    float[:, ::1] scores, const int32_t[::1] offsets, const uint32_t[::1] legal,
    const int32_t[::1] gold, float scale,
):
    """One softmax a row, over the classes of the types whose bit is set in `legal`."""
    cdef Py_ssize_t row, kind, i, n = scores.shape[1]
    cdef double loss = 0
    with nogil:
        check(offsets, n)
        require(scores.shape[0] == legal.shape[0] == gold.shape[0] and offsets.shape[0] <= 33)
        for row in range(scores.shape[0]):
            if not 0 <= gold[row] < n:
                require(False)
            for kind in range(offsets.shape[0] - 1):
                if not legal[row] >> kind & 1:
                    for i in range(offsets[kind], offsets[kind + 1]):
                        scores[row, i] = -INFINITY
            loss += row_loss(&scores[row, 0], n, gold[row], scale)
    return loss


def label_heads(
    const float[:, ::1] hidden, const float[:, ::1] weights, const float[::1] bias,
    const int32_t[::1] offsets, const int32_t[::1] gold, float scale, float[:, ::1] d_hidden,
):
    """Scores each row on the classes of its gold type alone, and adds to d_hidden.

    Gold -1 has no loss. Also returns the gradients of the weights and the bias.
    """
    cdef Py_ssize_t kind, row, i, first, n, count, width = hidden.shape[1]
    cdef double loss = 0
    check(offsets, weights.shape[0])
    require(hidden.shape[0] == d_hidden.shape[0] == gold.shape[0])
    require(width == d_hidden.shape[1] == weights.shape[1] and bias.shape[0] == weights.shape[0])
    gradients = np.zeros_like(weights), np.zeros_like(bias)
    cdef float[:, ::1] d_weights = gradients[0]
    cdef float[::1] d_bias = gradients[1]
    # A type's rows go through in blocks that stay in the cache.
    cdef Py_ssize_t block = 256
    cdef int32_t[::1] members = np.empty(block, np.int32)
    cdef float[:, ::1] group = np.empty((block, width), np.float32)
    cdef float[::1] scores = np.empty(block * weights.shape[0], np.float32)
    with nogil:
        for kind in range(offsets.shape[0] - 1):
            first, n, count = offsets[kind], offsets[kind + 1] - offsets[kind], 0
            for row in range(gold.shape[0] if n > 1 else 0):
                if first <= gold[row] < first + n:
                    members[count] = row
                    memcpy(&group[count, 0], &hidden[row, 0], width * sizeof(float))
                    memcpy(&scores[count * n], &bias[first], n * sizeof(float))
                    count += 1
                if not count or (count < block and row + 1 < gold.shape[0]):
                    continue
                product(
                    &group[0, 0], b"N", &weights[first, 0], b"T", &scores[0], count, width, n, 1
                )
                for i in range(count):
                    loss += row_loss(&scores[i * n], n, gold[members[i]] - first, scale)
                    kernels.add_row(&d_bias[first], &scores[i * n], n)
                product(
                    &scores[0], b"T", &group[0, 0], b"N", &d_weights[first, 0], n, count, width, 1
                )
                product(
                    &scores[0], b"N", &weights[first, 0], b"N", &group[0, 0], count, n, width, 0
                )
                for i in range(count):
                    kernels.add_row(&d_hidden[members[i], 0], &group[i, 0], width)
                count = 0
    return loss, *gradients


cdef inline Py_ssize_t best(const float* x, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t i, winner = first
    for i in range(first + 1, end):
        if x[i] > x[winner]:
            winner = i
    return winner


def marginal(
    float[:, ::1] type_scores, float[:, ::1] scores, const int32_t[::1] offsets,
    const uint8_t[:, ::1] allowed, float scale,
):
    """The hierarchical softmax's loss for the summed probability of the allowed classes.

    Also returns each row's greedy choice.
    """
    cdef Py_ssize_t row, kind, i, first, end, n_types = type_scores.shape[1]
    cdef double likelihood, loss = 0
    cdef float unused, posterior
    cdef float* p_type
    cdef float* p
    cdef uint8_t any_allowed
    check(offsets, scores.shape[1])
    require(type_scores.shape[0] == scores.shape[0] == allowed.shape[0])
    require(allowed.shape[1] == scores.shape[1] and offsets.shape[0] == n_types + 1)
    choices = np.empty(scores.shape[0], np.int32)
    cdef int32_t[::1] chosen = choices
    cdef double[::1] mass = np.empty(n_types)  # of each type's allowed classes, given the type
    with nogil:
        for row in range(scores.shape[0]):
            p_type, p = &type_scores[row, 0], &scores[row, 0]
            kind = best(p_type, 0, n_types)
            chosen[row] = best(p, offsets[kind], offsets[kind + 1])
            softmax(p_type, 1, &unused, n_types)
            likelihood = 0
            for kind in range(n_types):
                first, end, any_allowed, mass[kind] = offsets[kind], offsets[kind + 1], 0, 0
                for i in range(first, end):
                    any_allowed |= allowed[row, i]
                if any_allowed:
                    softmax(p + first, 1, &unused, end - first)
                    for i in range(first, end):
                        mass[kind] += p[i] * allowed[row, i]
                    likelihood += p_type[kind] * mass[kind]
                else:
                    memset(p + first, 0, (end - first) * sizeof(float))
            loss -= log(likelihood)
            for kind in range(n_types):
                posterior = 0
                if mass[kind] != 0:
                    posterior = p_type[kind] * mass[kind] / likelihood
                    for i in range(offsets[kind], offsets[kind + 1]):
                        p[i] *= scale * posterior * (1 - allowed[row, i] / mass[kind])
                p_type[kind] = scale * (p_type[kind] - posterior)
    return loss, choices
