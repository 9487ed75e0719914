cimport cython

from srcy._core.workspace cimport Workspace
from srcy._runtime.memory cimport Buffer

cpdef enum:
    N_SURPRISALS = 8
    N_WEIGHTS = 2 * (N_SURPRISALS + 2) + 1


@cython.final
cdef class Confidence:
    # Computes the confidence of a batch's arcs, or else of its phrases. Each thread needs its own.
    cdef bint of_arcs
    cdef const double[::1] weights    # empty if the model was not calibrated
    cdef Py_ssize_t count
    cdef float* surprisals            # [count, N_SURPRISALS]
    cdef double* values               # [count]
    cdef Buffer buffers[2]

    # The decoder must have kept its surprisals.
    cdef int run(self, Workspace work) except -1 nogil
