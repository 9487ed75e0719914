cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy

from srcy._core.linalg.int8 cimport TABLE_PANEL, int8
from srcy._core.linalg.kernels cimport kernels, prefetch
from srcy._core.linalg.linear cimport address
from srcy._core.transitions.features cimport MAX_SLOTS
from srcy._core.workspace cimport INPUTS, LANES, TOKEN_BLOCKS, TOKEN_ROWS

from .slots cimport BYTE_ROWS, FLOAT_ROWS, INT16_ROWS

import numpy as np

# In float32, if the rows for a batch's words would need more bytes, each step multiplies by W1.
cdef size_t MOST_ROW_BYTES = 256 << 20

cdef enum:
    LOOK_AHEAD = 3    # lanes


@cython.final
cdef class FirstLayer:
    """Without tables, each step multiplies the joined embeddings by W1, as the papers write it."""

    def __init__(self, bias, SlotGroup words, SlotGroup tags, SlotGroup labels, scales):
        self.words, self.tags, self.labels = words, tags, labels
        self.row_type = words.row_type
        self.n_slots = words.count + tags.count + labels.count
        self.width = len(bias)
        self.base = bias
        if self.row_type == INT16_ROWS:
            self.base = np.rint(bias / scales).astype(np.int16).view(np.uint16)
            for table in (tags.table, labels.table):
                if table is not None:
                    self.base += table[0].sum(axis=0, dtype=np.uint16)
                    table -= table[0].copy()
        elif self.row_type == BYTE_ROWS:
            bias, scales = np.pad([bias, scales], ((0, 0), (0, TABLE_PANEL)))
        self.bias, self.scales = bias, scales
        self.base_row = address(self.base)

    cdef int prepare(self, Workspace work) except -1 nogil:
        cdef size_t block = self.words.block_size
        cdef const char** blocks
        cdef char* rows
        cdef int32_t token, entry
        work.projected = self.row_type == BYTE_ROWS or (
            self.words.table is not None and work.n_vectors * block <= MOST_ROW_BYTES
        )
        if not work.projected:
            work.room(INPUTS, LANES * self.n_slots * max(
                self.words.inputs.shape[1], self.tags.inputs.shape[1], self.labels.inputs.shape[1]
            ))
            return 0
        blocks = <const char**> work.room(TOKEN_BLOCKS, (work.n_tokens + 1) * sizeof(char*))
        rows = <char*> work.room(TOKEN_ROWS, work.n_vectors * block)
        self.words.project(work, work.vectors, work.n_vectors, rows)
        for token in range(work.n_tokens + 1):
            entry = work.entries[token]
            if entry < work.n_tabled:
                blocks[token] = self.words.rows + entry * block
            else:
                blocks[token] = rows + (entry - work.n_tabled) * block
        return 0

    cdef bint sum(
        self, Workspace work, const int32_t* features, int count, bint relu, float* out
    ) noexcept nogil:
        if work.projected:
            self.sum_rows(work, features, count, relu, out)
        else:
            self.multiply_out(work, features, count, out)
        return relu and work.projected and self.row_type != FLOAT_ROWS

    cdef void sum_rows(
        self, Workspace work, const int32_t* features, int count, bint relu, float* out
    ) noexcept nogil:
        cdef const char** blocks = <const char**> work.scratch[<int> TOKEN_BLOCKS].data
        cdef const int32_t* tags = work.tags
        cdef const char* rows[MAX_SLOTS + 2]
        cdef const char* table
        cdef size_t size = self.words.row_size, lines = min(size // 64, <size_t> 4), block, line
        cdef size_t n_words = self.words.count, n_tags = self.tags.count, slot, n_rows
        cdef size_t n_labels = self.labels.count, ahead = LOOK_AHEAD * self.n_slots
        cdef bint floats = self.row_type == FLOAT_ROWS
        cdef int lane
        rows[0] = self.base_row
        for lane in range(count):
            # Prefetch the words' rows, which are the least likely to be cached.
            if lane + LOOK_AHEAD < count:
                for slot in range(n_words):
                    for line in range(lines):
                        prefetch(blocks[features[ahead + slot]] + slot * size + 64 * line)
            for slot in range(n_words):
                rows[slot + 1] = blocks[features[slot]] + slot * size
            n_rows = n_words + 1
            features += n_words
            table, block = self.tags.rows, self.tags.block_size
            for slot in range(n_tags):
                rows[n_rows] = table + tags[features[slot]] * block + slot * size
                n_rows += floats | (features[slot] != 0)
            features += n_tags
            table, block = self.labels.rows, self.labels.block_size
            for slot in range(n_labels):
                rows[n_rows] = table + features[slot] * block + slot * size
                n_rows += floats | (features[slot] != 0)
            features += n_labels
            if self.row_type == BYTE_ROWS:
                int8.sum_rows(
                    out, <const uint8_t**> rows + 1, n_rows - 1, &self.scales[0], &self.bias[0],
                    0 if relu else -INFINITY, size,
                )
            elif floats:
                kernels.sum_rows(out, <const float**> rows, n_rows, self.width)
            else:
                kernels.relu_of_sum(
                    out, <const uint16_t**> rows, n_rows, &self.scales[0], self.width
                )
            out += self.width

    cdef void multiply_out(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil:
        cdef int i
        for i in range(count):
            memcpy(out + i * self.width, &self.bias[0], self.width * sizeof(float))
        add_products(self.words, work, work.entries, features, self.n_slots, count, out)
        features += self.words.count
        add_products(self.tags, work, work.tags, features, self.n_slots, count, out)
        features += self.tags.count
        add_products(self.labels, work, NULL, features, self.n_slots, count, out)


cdef void add_products(
    SlotGroup slots, Workspace work, const int32_t* id_of_token,
    const int32_t* features, int stride, int count, float* out,
) noexcept nogil:
    cdef char* inputs = <char*> work.scratch[<int> INPUTS].data
    cdef size_t size = slots.inputs.shape[1], feature, known = slots.inputs.shape[0]
    cdef const void* vector
    cdef int i, slot
    if slots.count == 0:
        return
    for i in range(count):
        for slot in range(slots.count):
            feature = features[i * stride + slot]
            if id_of_token != NULL:
                feature = id_of_token[feature]
            if feature < known:
                vector = &slots.inputs[feature, 0]
            else:
                vector = work.vectors + (feature - known) * size
            memcpy(inputs + (i * slots.count + slot) * size, vector, size)
    slots.joined.multiply(inputs, slots.count * size, count, out, slots.width, True)
