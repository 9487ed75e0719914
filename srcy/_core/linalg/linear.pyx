cimport cython
from cpython.pycapsule cimport PyCapsule_GetName, PyCapsule_GetPointer

from .int8 cimport Inputs
from .kernels cimport kernels

import numpy as np

from . import linked_blas

# The signatures in blas.pxd. They are not cimported, as that would load SciPy for int8 models too.
ctypedef void (*Strided)(
    const float*, int, const float*, float*, int, int, int, int, bint
) noexcept nogil
ctypedef void (*Product)(const float*, const float*, float*, int, int, int) noexcept nogil
cdef Strided multiply_rows
cdef Product multiply_transposed, score_columns


cdef void* from_blas(str name) except NULL:
    capsule = linked_blas().__pyx_capi__[name]
    return PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule))


cdef char* address(array) except NULL:
    return <char*> <size_t> array.__array_interface__["data"][0]


cdef object aligned(shape, dtype):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    block = np.empty(size + 64, np.uint8)
    start = -(<size_t> address(block)) & 63
    return block[start : start + size].view(dtype).reshape(shape)


def input_rows(Form form, values):
    """Converts floats [rows, width] to input rows of that form, as bytes [rows, row_size]."""
    values = np.ascontiguousarray(values, np.float32)
    if form == FLOAT32:
        return values.view(np.uint8)
    rows, width = values.shape
    result = np.zeros((rows, row_size(form, width)), np.uint8)
    quantize(form, <const float*> address(values), rows, width, address(result))
    return result


cdef class Linear:
    cdef void multiply(
        self, const char* x, size_t x_stride, int rows, float* out, int out_stride, bint add
    ) noexcept nogil:
        pass

    cdef void best(
        self, const char* x, int rows, const uint32_t* legal, float* scores, int32_t* chosen
    ) noexcept nogil:
        pass

    def __call__(self, rows):
        """Multiplies the result of `input_rows` by the weights. Returns [rows, width]."""
        rows = np.ascontiguousarray(rows, np.uint8).reshape(len(rows), self.input_size)
        out = np.empty((len(rows), self.stride), np.float32)
        self.multiply(
            address(rows), self.input_size, len(rows), <float*> address(out), self.stride, False
        )
        return out[:, : self.width]


@cython.final
cdef class BlasLinear(Linear):
    """Reads the weights in place, so it sees a trainer's updates."""

    def __init__(self, weights, bias=None):
        global multiply_rows, multiply_transposed, score_columns
        multiply_rows = <Strided> from_blas("multiply_rows")
        multiply_transposed = <Product> from_blas("multiply_transposed")
        score_columns = <Product> from_blas("score_columns")
        self.weights, self.bias = weights, bias
        self.inner, self.width = weights.shape if bias is None else weights.T.shape
        self.form, self.stride = FLOAT32, self.width
        self.input_size = row_size(FLOAT32, self.inner)

    cdef void multiply(
        self, const char* x, size_t x_stride, int rows, float* out, int out_stride, bint add
    ) noexcept nogil:
        if self.bias is None:
            multiply_rows(
                <const float*> x, x_stride // sizeof(float), &self.weights[0, 0], out,
                rows, self.inner, self.width, out_stride, add,
            )
        else:  # an output layer's rows lie end to end, and nothing is added to its scores
            multiply_transposed(
                <const float*> x, &self.weights[0, 0], out, rows, self.inner, self.width
            )

    cdef void best(
        self, const char* x, int rows, const uint32_t* legal, float* scores, int32_t* chosen
    ) noexcept nogil:
        score_columns(<const float*> x, &self.weights[0, 0], scores, rows, self.inner, self.width)
        kernels.best_classes(scores, &self.bias[0], self.width, rows, legal, chosen)


@cython.final
cdef class Int8Linear(Linear):
    """Packs int8 weights [inner, width], with a scale for each unit, for this processor."""

    def __init__(self, Form form, weights, scales, bias=None):
        self.form = form
        self.inner, self.width = weights.shape
        self.stride, self.input_size = padded(self.width, PANEL), row_size(form, self.inner)
        inner, lanes = padded(self.inner, PANEL), int8.lanes
        whole = np.zeros((self.stride, inner), np.int8)
        whole[: self.width, : self.inner] = weights.T
        packed = aligned((self.stride // lanes, inner // 4, lanes), np.int32)
        packed[...] = whole.view(np.int32).reshape(-1, lanes, inner // 4).transpose(0, 2, 1)
        offsets = whole.sum(axis=1, dtype=np.int32) * (-SIGNED_ZERO if form == SIGNED else 0)
        floats = np.zeros((2, self.stride), np.float32)
        floats[0, : self.width] = scales
        floats[1, : self.width] = 0 if bias is None else bias
        floats[1, self.width :] = np.finfo(np.float32).min
        self.arrays = [packed, offsets, floats]
        self.packed = Packed(
            <const signed char*> address(packed), <const int32_t*> address(offsets),
            <const float*> address(floats[0]), <const float*> address(floats[1]),
            inner, self.stride,
        )

    cdef void multiply(
        self, const char* x, size_t x_stride, int rows, float* out, int out_stride, bint add
    ) noexcept nogil:
        int8.multiply(&self.packed, Inputs(x, x_stride, ROW_HEADER), rows, out, out_stride, add)

    cdef void best(
        self, const char* x, int rows, const uint32_t* legal, float* scores, int32_t* chosen
    ) noexcept nogil:
        self.multiply(x, self.input_size, rows, scores, self.stride, False)
        int8.best(&self.packed, scores, rows, self.width, legal, chosen)


@cython.final
cdef class Linears:
    def __init__(self, layers):
        self.layers = tuple(layers)
        self.addresses = np.array([<size_t> <void*> <Linear?> x for x in self.layers], np.uintp)
