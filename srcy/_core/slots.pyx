cimport cython
from libc.string cimport memcpy

from .blas cimport multiply
from .features cimport MAX_SLOTS
from .kernels cimport kernels
from .workspace cimport INPUTS, LANES, TOKEN_BLOCKS, TOKEN_ROWS

import numpy as np


def aligned(shape):
    """An empty float32 array that starts on a cache line."""
    size = int(np.prod(shape))
    block = np.empty(size + 16, np.float32)
    start = -block.ctypes.data % 64 // 4
    return block[start : start + size].reshape(shape)


@cython.final
cdef class Source:
    def __init__(self, weights, embeddings, bint tabled):
        self.weights = weights
        self.embeddings = embeddings
        self.n_slots, self.inner, self.width = weights.shape
        self.table = None
        if tabled and self.n_slots > 0:
            self.table = aligned((len(embeddings), self.n_slots, self.width))
            self.project(&self.embeddings[0, 0], len(embeddings), &self.table[0, 0, 0])

    cdef void project(self, const float* vectors, int count, float* out) noexcept nogil:
        cdef int slot
        for slot in range(self.n_slots):
            multiply(
                vectors, &self.weights[slot, 0, 0], out + slot * self.width,
                count, self.inner, self.width, self.n_slots * self.width, False,
            )


@cython.final
cdef class SlotLayer:
    """Without tables, each step multiplies the joined embeddings by W1, as the papers write it."""

    def __init__(self, bias, words, tags, labels, bint tabled):
        self.bias = bias
        self.words = Source(*words, tabled)
        self.tags = Source(*tags, tabled)
        self.labels = Source(*labels, tabled)
        self.n_slots = self.words.n_slots + self.tags.n_slots + self.labels.n_slots
        self.width = len(bias)
        self.tabled = tabled

    cdef int prepare(self, Workspace work) except -1 nogil:
        cdef size_t block = self.words.n_slots * self.width
        cdef const float** blocks
        cdef float* rows
        cdef int32_t token, entry
        if not self.tabled:
            work.floats(
                INPUTS, LANES * self.n_slots,
                max(self.words.inner, self.tags.inner, self.labels.inner),
            )
            return 0
        blocks = <const float**> work.room(TOKEN_BLOCKS, (work.n_tokens + 1) * sizeof(float*))
        rows = work.floats(TOKEN_ROWS, work.n_vectors, block)
        self.words.project(work.vectors, work.n_vectors, rows)
        for token in range(work.n_tokens + 1):
            entry = work.entries[token]
            if entry < work.n_tabled:
                blocks[token] = &self.words.table[entry, 0, 0]
            else:
                blocks[token] = rows + (entry - work.n_tabled) * block
        return 0

    cdef void sum(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil:
        cdef int i
        if not self.tabled:
            self.multiply_out(work, features, count, out)
            return
        for i in range(count):
            self.sum_tabled(work, features + i * self.n_slots, out + i * self.width)

    cdef void sum_tabled(self, Workspace work, const int32_t* features, float* out) noexcept nogil:
        cdef const float** blocks = <const float**> work.scratch[<int> TOKEN_BLOCKS].data
        cdef const float* rows[MAX_SLOTS + 1]
        cdef int slot, at = 0
        for slot in range(self.words.n_slots):
            rows[at] = blocks[features[at]] + slot * self.width
            at += 1
        for slot in range(self.tags.n_slots):
            rows[at] = &self.tags.table[work.tags[features[at]], slot, 0]
            at += 1
        for slot in range(self.labels.n_slots):
            rows[at] = &self.labels.table[features[at], slot, 0]
            at += 1
        rows[at] = &self.bias[0]
        kernels.sum_rows(out, rows, at + 1, self.width)

    cdef void multiply_out(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil:
        cdef int i
        for i in range(count):
            memcpy(out + i * self.width, &self.bias[0], self.width * sizeof(float))
        add_products(self.words, work, work.entries, features, self.n_slots, count, out)
        features += self.words.n_slots
        add_products(self.tags, work, work.tags, features, self.n_slots, count, out)
        features += self.tags.n_slots
        add_products(self.labels, work, NULL, features, self.n_slots, count, out)


cdef void add_products(
    Source source, Workspace work, const int32_t* id_of_token,
    const int32_t* features, int stride, int count, float* out,
) noexcept nogil:
    cdef float* inputs = <float*> work.scratch[<int> INPUTS].data
    cdef size_t inner = source.inner, feature, known = source.embeddings.shape[0]
    cdef const float* vector
    cdef int i, slot
    if source.n_slots == 0:
        return
    for i in range(count):
        for slot in range(source.n_slots):
            feature = features[i * stride + slot]
            if id_of_token != NULL:
                feature = id_of_token[feature]
            if feature < known:
                vector = &source.embeddings[feature, 0]
            else:
                vector = work.vectors + (feature - known) * inner
            memcpy(inputs + (i * source.n_slots + slot) * inner, vector, inner * sizeof(float))
    multiply(
        inputs, &source.weights[0, 0, 0], out,
        count, source.n_slots * inner, source.width, source.width, True,
    )
