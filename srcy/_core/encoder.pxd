cimport cython

from .workspace cimport Workspace


@cython.final
cdef class EncoderLayer:
    # One bidirectional LSTM layer. The first axis is the direction.
    cdef const float[:, :, ::1] inputs       # [2, input width, 4 * width]
    cdef const float[:, :, ::1] recurrent    # [2, width, 4 * width]
    cdef const float[:, ::1] bias            # [2, 4 * width]
    cdef EncoderLayer above                  # or None

    # Replaces the workspace's vectors by the top layer's: one of [2 * width] for each token.
    cdef int encode(self, Workspace work) except -1 nogil
    cdef int sweep(self, Workspace work, int direction, float* out) except -1 nogil
