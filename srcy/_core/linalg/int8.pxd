# Kernels on 8-bit integers. Every instruction set gives the same bits, and a row's result never
# depends on the other rows.
#
# A quantised input row is a float scale, and from byte ROW_HEADER on, a number from 0 to 127 for
# each value: value = scale * (number - zero), where zero is SIGNED_ZERO or, after a ReLU, 0.
# Widths are padded to whole PANELs, in which weights and scales are 0.

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t

from .kernels cimport Kernels


cdef extern from "int8_types.h" nogil:
    enum:
        ROW_HEADER, PANEL, TABLE_PANEL, SIGNED_ZERO, SIGNED_LEVELS

    ctypedef struct Packed:
        const int8_t* weights     # [width / lanes, inner / 4, lanes, 4]
        const int32_t* offsets    # [width] minus what the inputs' zero adds to each sum
        const float* scales       # [width]
        const float* bias         # [width] the lowest float in the padding
        int inner, width

    ctypedef struct Inputs:
        const char* data          # quantised rows
        size_t stride, skip       # in bytes: between rows, and before the first number to read

    ctypedef struct Int8Kernels:
        const char* name
        int lanes
        # Each row's scale comes from its own largest value.
        void (*quantize)(
            const float* x, int rows, int width, int zero, char* out, size_t stride
        ) noexcept nogil
        # out = or += x @ weights, the padding included.
        void (*multiply)(
            const Packed* layer, Inputs x, int rows, float* out, size_t stride, int add
        ) noexcept nogil
        # As Linear.best, from scores[rows, layer.width].
        void (*best)(
            const Packed* layer, const float* scores, int rows, int n_classes,
            const uint32_t* legal, int32_t* best,
        ) noexcept nogil
        # One step, from both products to quantised outputs, whose scale is 1 / SIGNED_LEVELS.
        # The layers' units run [width / PANEL, (input, forget, candidate, output), PANEL].
        # before.data is NULL at a sentence's first step. `products` is NULL, or has each row's
        # x @ inputs, and then x is not read.
        void (*lstm_step)(
            const Packed* inputs, Inputs x, const float** products, const Packed* recurrent,
            Inputs before, int rows, int width, float* cells, uint8_t* out, size_t stride,
        ) noexcept nogil
        # A table row: 128 + the nearest integer to row * per_scale, within +-127.
        void (*round_row)(
            uint8_t* out, const float* row, const float* per_scale, int width
        ) noexcept nogil
        # out = max(lowest, the sum of count <= 257 table rows * scales + bias), in TABLE_PANELs.
        void (*sum_rows)(
            float* out, const uint8_t** rows, int count, const float* scales, const float* bias,
            float lowest, int width,
        ) noexcept nogil

cdef Int8Kernels int8
# The portable float32 kernels, compiled so that they too give the same bits everywhere.
cdef Kernels exact
