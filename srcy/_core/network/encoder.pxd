cimport cython
from libc.stdint cimport int32_t

from srcy._core.linalg.linear cimport Linear
from srcy._core.workspace cimport Workspace


# Rows in order of time: every sentence's first token, the longest sentence first, then every
# second token, and so on. Stage t has the rows from starts[t] to starts[t + 1], and its sentences
# are a prefix of those of step t - 1.
cdef struct Packing:
    int32_t* starts    # [n_steps + 1]
    int32_t n_steps
    int32_t* inputs    # [tokens] each row's entry, or NULL if the vectors are packed already


cdef class Lstm:
    # One direction of one layer.
    cdef Linear inputs, recurrent
    cdef int width
    cdef const float[:, ::1] table    # [the embedder's n_tabled, inputs.stride] input products

    # For each row, a pointer to its form's input products: in the table, or computed once a batch.
    cdef const float** products(self, Workspace work, Packing packing) except NULL nogil

    # Runs this direction, and writes its half of each row of out[tokens]. A row has `size` bytes.
    cdef int sweep(
        self, Workspace work, Packing packing, bint backwards, char* out, size_t size
    ) except -1 nogil


@cython.final
cdef class EncoderLayer:
    # One bidirectional LSTM layer.
    cdef Lstm forwards, backwards
    cdef EncoderLayer above    # or None

    # Replaces the workspace's vectors by the top layer's: one of [2 * width] for each token.
    cdef int encode(self, Workspace work) except -1 nogil
    cdef int run(self, Workspace work, Packing packing) except -1 nogil
