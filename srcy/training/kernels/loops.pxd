# Declarations that the kernels share. Each module has a copy of the loops, and calls `start` once.

from libc.stdint cimport int32_t, uint8_t, uint32_t
from scipy.linalg.cython_blas cimport sgemm

from srcy._core.linalg.kernels cimport kernels


cdef extern from "training_loops.h" nogil:
    void choose_loops(bint portable)
    void copy_kept(float* out, const float* x, const uint8_t* noise, int threshold, Py_ssize_t n)
    void add_kept(float* out, const float* x, const uint8_t* noise, int threshold, Py_ssize_t n)
    void activate_kept(
        int kind, float* x, float* slope, const uint8_t* noise, int threshold, Py_ssize_t n
    )
    void cell_forward(
        float* input, float* forget, float* candidate, float* output, const float* bias,
        const float* peep, const float* old, float* cell, float* tanh_cell, float* hidden,
        Py_ssize_t n,
    )
    void cell_backward(
        float* input, float* forget, float* candidate, float* output, const float* peep,
        const float* old, const float* tanh_cell, const float* d_hidden, float* d_cell,
        Py_ssize_t n,
    )
    void softmax(float* x, float scale, float* log_total, Py_ssize_t n)
    void adamw_loop(
        float* w, float* mean, float* square, const float* g, float scale, float l2, float rate,
        float shrink, float momentum, float decay, Py_ssize_t n,
    )
    void adagrad_loop(
        float* w, float* square, const float* g, float scale, float l2, float rate, Py_ssize_t n
    )
    void adadelta_loop(
        float* w, float* moved, float* square, const float* g, float scale, float l2, float missed,
        Py_ssize_t n,
    )
    void fill_noise(uint32_t* out, uint32_t low, uint32_t high, Py_ssize_t n)
    void scatter_rows(
        float* table, const int32_t* ids, const float* rows, Py_ssize_t count, Py_ssize_t n_slots,
        Py_ssize_t width,
    )


cdef extern from "panel_product.h" nogil:
    bint panels_pay(Py_ssize_t columns)
    void to_panels(
        float* panels, const float* matrix, Py_ssize_t inner, Py_ssize_t columns,
        Py_ssize_t down, Py_ssize_t across,
    )
    void panel_product(
        const float* x, Py_ssize_t down, Py_ssize_t across, const float* panels, float* out,
        Py_ssize_t rows, Py_ssize_t inner, Py_ssize_t columns, bint add,
    )


cdef inline object aligned(Py_ssize_t rows, Py_ssize_t width):
    # An empty matrix that is aligned to a cache line. NumPy's are not, so half of their vectors
    # span two.
    import numpy as np

    room = np.empty(rows * width + 16, np.float32)
    cdef float[::1] view = room
    cdef Py_ssize_t first = -<size_t> &view[0] % 64 // sizeof(float)
    return room[first : first + rows * width].reshape(rows, width)


cdef inline void start():
    choose_loops(<bytes> kernels.name == b"portable")


cdef inline int require(bint condition) except -1 nogil:
    if not condition:
        raise ValueError("a shape or an index does not fit")
    return 0


# out[rows, columns] = keep * out + a[rows, inner] @ b[inner, columns]. An operand whose flag is
# "T" is stored transposed.
cdef inline void product(
    const float* a, char* a_flag, const float* b, char* b_flag, float* out,
    int rows, int inner, int columns, float keep,
) noexcept nogil:
    cdef float one = 1
    cdef int a_stride = rows if a_flag[0] == c"T" else inner
    cdef int b_stride = inner if b_flag[0] == c"T" else columns
    sgemm(
        b_flag, a_flag, &columns, &rows, &inner, &one, <float*> b, &b_stride,
        <float*> a, &a_stride, &keep, out, &columns,
    )
