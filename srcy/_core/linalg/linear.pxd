# The linear layer behind every matrix product: float32 on BLAS, or packed int8.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from .int8 cimport PANEL, ROW_HEADER, SIGNED_ZERO, Packed, int8


# How a layer's input rows are stored. int8.pxd describes the quantised ones.
cpdef enum Form:
    FLOAT32
    SIGNED
    UNSIGNED    # for values that are never negative


cdef inline size_t padded(size_t width, size_t panel) noexcept nogil:
    return (width + panel - 1) // panel * panel


cdef inline size_t row_size(Form form, size_t width) noexcept nogil:
    return width * sizeof(float) if form == FLOAT32 else ROW_HEADER + padded(width, PANEL)


cdef inline void quantize(Form form, const float* x, int rows, int width, char* out) noexcept nogil:
    int8.quantize(x, rows, width, SIGNED_ZERO if form == SIGNED else 0, out, row_size(form, width))


# An empty array that is aligned to a cache line, and the address of any array's data.
cdef object aligned(shape, dtype)
cdef char* address(array) except NULL


cdef class Linear:
    cdef readonly Form form
    cdef readonly int inner, width
    cdef int stride           # the floats that it writes for a row: width, and any padding
    cdef size_t input_size    # row_size(form, inner)

    # out = or += x @ weights. The rows lie x_stride bytes and out_stride floats apart.
    cdef void multiply(
        self, const char* x, size_t x_stride, int rows, float* out, int out_stride, bint add
    ) noexcept nogil
    # chosen[i] = the first unit with the highest x[i] @ weights + bias, among those whose bit is
    # set in legal[i]. Even under NaN it is a legal one. NULL allows all. legal and chosen have
    # OVERRUN places to spare, and scores has room for as many more rows.
    cdef void best(
        self, const char* x, int rows, const uint32_t* legal, float* scores, int32_t* chosen
    ) noexcept nogil


@cython.final
cdef class BlasLinear(Linear):
    cdef const float[:, ::1] weights    # the model's own buffer
    cdef const float[::1] bias          # only an output layer has one, and is [width, inner]


@cython.final
cdef class Int8Linear(Linear):
    cdef Packed packed
    cdef list arrays    # that packed points into


@cython.final
cdef class Linears:
    # A list that can be read without the GIL.
    cdef tuple layers
    cdef size_t[::1] addresses

    cdef inline void* at(self, int index) noexcept nogil:
        return <void*> self.addresses[index]
