# The first layer of every scorer: a bias, plus one row for each feature slot.

cimport cython
from libc.stdint cimport int32_t

from srcy._core.workspace cimport Workspace

from .slots cimport RowType, SlotGroup


@cython.final
cdef class FirstLayer:
    cdef SlotGroup words, tags, labels
    cdef RowType row_type
    cdef int n_slots, width
    cdef const float[::1] bias, scales
    # The row that every sum starts from, unless rows are bytes. With quantised rows, it or the bias
    # includes the empty-slot row of every tag and label slot. Their tables hold only the difference
    # from that row, so an empty slot can be skipped.
    cdef object base
    cdef const char* base_row

    # Call once a batch, after the token vectors are made.
    cdef int prepare(self, Workspace work) except -1 nogil
    # Fills out[count, width] from features[count, slots], for count <= LANES. out has OVERRUN
    # places to spare. Returns whether it has also applied a ReLU, which it does only if allowed.
    cdef bint sum(
        self, Workspace work, const int32_t* features, int count, bint relu, float* out
    ) noexcept nogil
    cdef void sum_rows(
        self, Workspace work, const int32_t* features, int count, bint relu, float* out
    ) noexcept nogil
    cdef void multiply_out(
        self, Workspace work, const int32_t* features, int count, float* out
    ) noexcept nogil
