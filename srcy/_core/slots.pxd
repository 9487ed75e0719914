# The first layer of every scorer: a bias, plus one row for each feature slot. A slot's row is
# the embedding of its feature times that slot's slice of W1.

cimport cython
from libc.stdint cimport int32_t

from .workspace cimport Workspace


@cython.final
cdef class Source:
    # The slots of one kind of feature: words, tags or labels.
    cdef const float[:, :, ::1] weights     # [slots, inner, width]
    cdef const float[:, ::1] embeddings     # [ids, inner]; for words, of the tabled forms
    cdef float[:, :, ::1] table             # [ids, slots, width] their products, or None
    cdef int n_slots, inner, width

    # Fills out[count, slots, width] with the rows of count vectors.
    cdef void project(self, const float* vectors, int count, float* out) noexcept nogil


@cython.final
cdef class SlotLayer:
    cdef const float[::1] bias
    cdef Source words, tags, labels
    cdef int n_slots, width
    cdef bint tabled

    # Call once a batch, after the token vectors are made.
    cdef int prepare(self, Workspace work) except -1 nogil
    # Fills out[count, width] from features[count, slots], for count <= LANES.
    cdef void sum(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil
    cdef void sum_tabled(self, Workspace work, const int32_t* features, float* out) noexcept nogil
    cdef void multiply_out(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil
