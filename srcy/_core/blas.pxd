# Row-major products on SciPy's column-major BLAS. A row-major matrix is its own transpose to
# BLAS, so each call swaps its operands. One row goes to sgemv, which is far quicker there.

from scipy.linalg.cython_blas cimport sgemm, sgemv


cdef inline void multiply(
    const float* x, const float* weights, float* out,
    int rows, int inner, int columns, int out_stride, bint add,
) noexcept nogil:
    # out[rows, columns] = or += x[rows, inner] @ weights[inner, columns]
    cdef float one = 1, keep = add
    cdef int step = 1
    if rows == 1:
        sgemv(
            b"N", &columns, &inner, &one, <float*> weights, &columns,
            <float*> x, &step, &keep, out, &step,
        )
    elif rows > 1:
        sgemm(
            b"N", b"N", &columns, &rows, &inner, &one, <float*> weights, &columns,
            <float*> x, &inner, &keep, out, &out_stride,
        )


cdef inline void multiply_transposed(
    const float* x, const float* weights, float* out, int rows, int inner, int columns
) noexcept nogil:
    # out[rows, columns] = x[rows, inner] @ weights[columns, inner].T
    cdef float one = 1, zero = 0
    cdef int step = 1
    if rows == 1:
        sgemv(
            b"T", &inner, &columns, &one, <float*> weights, &inner,
            <float*> x, &step, &zero, out, &step,
        )
    elif rows > 1:
        sgemm(
            b"T", b"N", &columns, &rows, &inner, &one, <float*> weights, &inner,
            <float*> x, &inner, &zero, out, &columns,
        )
