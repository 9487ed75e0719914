# Vector loops, compiled for several instruction sets and chosen at import.

cdef extern from "kernel_types.h" nogil:
    ctypedef struct Kernels:
        # out = the sum of count >= 1 rows, added in order.
        void (*sum_rows)(float* out, const float** rows, int count, int width) noexcept nogil
        void (*add_row)(float* out, const float* row, int width) noexcept nogil
        # Activations, in place.
        void (*relu)(float* x, int size) noexcept nogil
        void (*cube)(float* x, int size) noexcept nogil
        void (*tanh)(float* x, int size) noexcept nogil
        # One step. gates is [input, forget, candidate, output][width] before squashing, and
        # peepholes is [input, forget, output][width] or NULL.
        void (*lstm_cell)(
            const float* gates, const float* peepholes, float* cell, float* hidden, int width
        ) noexcept nogil

cdef Kernels kernels
