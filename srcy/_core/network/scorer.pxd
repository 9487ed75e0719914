# From features to the hidden layer that the output heads read.

from libc.stdint cimport int32_t

from .first_layer cimport FirstLayer
from srcy._core.linalg.linear cimport Form
from srcy._core.workspace cimport Workspace


cdef class Scorer:
    cdef FirstLayer first
    cdef Form form         # in which it gives the hidden layer
    cdef int width         # of the hidden layer
    cdef bint recurrent    # if so, row i of each call continues row i of the call before

    cdef int prepare(self, Workspace work) except -1 nogil
    # Returns count rows, valid until the next call, for count <= LANES.
    cdef const char* hidden(
        self, Workspace work, const int32_t* features, int count
    ) noexcept nogil
    # A recurrent scorer's memory: clear a lane for a new sentence, or move it to another lane.
    cdef void clear(self, Workspace work, int lane) noexcept nogil
    cdef void move(self, Workspace work, int source, int target) noexcept nogil
    # Or save and restore it between calls, in memory_size bytes that start as zeros.
    cdef size_t memory_size
    cdef void save(self, Workspace work, int lane, char* memory) noexcept nogil
    cdef void restore(self, Workspace work, int lane, const char* memory) noexcept nogil
