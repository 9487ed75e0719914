"""Fits the word segmenter's linear-chain CRF, by the forward-backward algorithm and AdaGrad."""

import numpy as np

from libc.math cimport exp, sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from srcy._core.tokenizer.unspaced cimport END, MIDDLE, SINGLE

cdef enum:
    TAGS = 4


cdef inline bint follows(int before, int tag) noexcept nogil:
    return (before == SINGLE or before == END) != (tag >= MIDDLE)


cdef inline void step(
    float* weights, float* squares, const float* gradient, float rate
) noexcept nogil:
    cdef int tag
    for tag in range(TAGS):
        squares[tag] += gradient[tag] * gradient[tag]
        weights[tag] -= rate * gradient[tag] / <float> sqrt(squares[tag])


cdef inline void normalise(double* values) noexcept nogil:
    cdef double total = values[0] + values[1] + values[2] + values[3]
    cdef int tag
    for tag in range(TAGS):
        values[tag] /= total


def fit_chains(
    float[:, ::1] weights, float[:, ::1] squares, const uint32_t[:, ::1] hashes,
    const uint8_t[::1] tags, const int64_t[:, ::1] chains, const uint64_t[::1] kept, float rate,
    float scale, float margin,
):
    """Take a step for each chain, which is a start and an end among the units.

    Bit n of a unit's `kept` says whether its feature n survives dropout, and `scale` makes up for
    the others. Each wrong tag gains `margin`, as in the softmax-margin loss.
    """
    cdef Py_ssize_t most = np.diff(chains).max(initial=0), chain, start, size, i
    cdef double[:, ::1] emitted = np.empty((most, TAGS)), forward = np.zeros((most + 1, TAGS))
    cdef double moves[TAGS][TAGS]
    cdef double backward[TAGS]
    cdef double ahead[TAGS]
    cdef float d_moves[TAGS][TAGS]
    cdef float sums[TAGS]
    cdef double total, pair
    cdef uint32_t mask = weights.shape[0] - 1, row
    cdef int j, before, tag
    forward[0, <int> SINGLE] = 1
    for chain in range(chains.shape[0]):
        start, size = chains[chain, 0], chains[chain, 1] - chains[chain, 0]
        for before in range(TAGS):
            backward[before] = before == SINGLE or before == END
            for tag in range(TAGS):
                moves[before][tag] = exp(weights[before, tag]) * follows(before, tag)
                d_moves[before][tag] = 0
        for i in range(size):
            for tag in range(TAGS):
                sums[tag] = 0
            for j in range(hashes.shape[1]):
                row = hashes[start + i, j] & mask
                for tag in range(TAGS):
                    sums[tag] += weights[row, tag] * (kept[start + i] >> j & 1)
            for tag in range(TAGS):
                total = scale * sums[tag] + margin * (tag != tags[start + i])
                emitted[i, tag] = exp(min(max(total, -50), 50))
                total = 0
                for before in range(TAGS):
                    total += forward[i, before] * moves[before][tag]
                forward[i + 1, tag] = total * emitted[i, tag]
            normalise(&forward[i + 1, 0])
        for i in range(size - 1, -1, -1):
            total = 0
            for tag in range(TAGS):
                ahead[tag] = backward[tag] * emitted[i, tag]
                sums[tag] = -(tag == tags[start + i])
            for before in range(TAGS):
                backward[before] = 0
                for tag in range(TAGS):
                    backward[before] += moves[before][tag] * ahead[tag]
                total += forward[i, before] * backward[before]
            for before in range(TAGS):
                for tag in range(TAGS):
                    pair = forward[i, before] * moves[before][tag] * ahead[tag] / total
                    d_moves[before][tag] += pair
                    sums[tag] += pair
            d_moves[tags[start + i - 1] if i else <int> SINGLE][tags[start + i]] -= 1
            normalise(backward)
            if sums[tags[start + i]] < -0.002:
                for j in range(hashes.shape[1]):
                    if kept[start + i] >> j & 1:
                        row = hashes[start + i, j] & mask
                        step(&weights[row, 0], &squares[row, 0], sums, rate)
        for before in range(TAGS):
            step(&weights[before, 0], &squares[before, 0], d_moves[before], rate)
