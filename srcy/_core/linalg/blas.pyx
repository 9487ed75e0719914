"""BLAS is column-major, so it reads a row-major matrix as its transpose: each call swaps
operands."""

from scipy.linalg.cython_blas cimport sgemm, sgemv

# sgemm copies both operands first, which does not pay for so few rows. These use sgemv.
cdef enum:
    FEW_ROWS = 12
    FEW_SCORED = 5
    FEW_CLASSES = 20


cdef void multiply_rows(
    const float* x, int x_stride, const float* weights, float* out,
    int rows, int inner, int columns, int out_stride, bint add,
) noexcept nogil:
    cdef float one = 1, keep = add
    cdef int step = 1, row
    if rows > FEW_ROWS:
        sgemm(
            b"N", b"N", &columns, &rows, &inner, &one, <float*> weights, &columns,
            <float*> x, &x_stride, &keep, out, &out_stride,
        )
        return
    for row in range(rows):
        sgemv(
            b"N", &columns, &inner, &one, <float*> weights, &columns,
            <float*> x + row * x_stride, &step, &keep, out + row * out_stride, &step,
        )


cdef void multiply(
    const float* x, const float* weights, float* out,
    int rows, int inner, int columns, int out_stride, bint add,
) noexcept nogil:
    multiply_rows(x, inner, weights, out, rows, inner, columns, out_stride, add)


cdef void multiply_transposed(
    const float* x, const float* weights, float* out, int rows, int inner, int columns
) noexcept nogil:
    cdef float one = 1, zero = 0
    cdef int step = 1, row
    if rows > (FEW_CLASSES if columns > rows else 1):
        sgemm(
            b"T", b"N", &columns, &rows, &inner, &one, <float*> weights, &inner,
            <float*> x, &inner, &zero, out, &columns,
        )
        return
    for row in range(rows):
        sgemv(
            b"T", &inner, &columns, &one, <float*> weights, &inner,
            <float*> x + row * inner, &step, &zero, out + row * columns, &step,
        )


cdef void score_columns(
    const float* x, const float* weights, float* out, int rows, int inner, int classes
) noexcept nogil:
    cdef float one = 1, zero = 0
    cdef int step = 1, row
    if rows > FEW_SCORED:
        multiply_transposed(weights, x, out, classes, inner, rows)
        return
    for row in range(rows):
        sgemv(
            b"T", &inner, &classes, &one, <float*> weights, &inner,
            <float*> x + row * inner, &step, &zero, out + row, &rows,
        )
