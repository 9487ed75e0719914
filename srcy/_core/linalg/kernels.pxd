# Vector loops on float32 and int16, compiled for several instruction sets and chosen at import.

from libc.stdint cimport int32_t, uint16_t, uint32_t


cdef extern from "kernel_types.h" nogil:
    enum: OVERRUN    # how many items past its count a kernel may read and write

    void prefetch(const void* address)

    ctypedef struct Kernels:
        const char* name
        # out = the sum of count >= 1 rows, added in order.
        void (*sum_rows)(float* out, const float** rows, int count, int width) noexcept nogil
        void (*add_row)(float* out, const float* row, int width) noexcept nogil
        # Quantises a row to int16: the nearest integer to row * per_scale, within +-limits. Sums
        # wrap around, so a partial sum may overflow as long as the total fits.
        void (*quantize)(
            uint16_t* out, const float* row, const float* per_scale, const float* limits, int width
        ) noexcept nogil
        # out = max(0, the sum of count >= 1 int16 rows) * scales.
        void (*relu_of_sum)(
            float* out, const uint16_t** rows, int count, const float* scales, int width
        ) noexcept nogil
        # best[i] = the first class c with the highest scores[c, i] + bias[c], among those whose
        # bit is set in legal[i]. Even under NaN it is a legal one. NULL allows all.
        void (*best_classes)(
            const float* scores, const float* bias, int n_classes, int count,
            const uint32_t* legal, int32_t* best,
        ) noexcept nogil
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
