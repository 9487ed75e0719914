"""The LSTM's loop over time, both ways. counts[t] packed rows belong to time step t."""

cimport cython
from libc.stdint cimport int32_t

from srcy._core.linalg.blas cimport multiply

from .loops cimport (
    aligned,
    cell_backward,
    cell_forward,
    panel_product,
    panels_pay,
    require,
    start,
    to_panels,
)

import numpy as np

start()


@cython.final
cdef class _Weights:
    # A matrix, packed once for the products of all the time steps.
    cdef const float[:, ::1] values
    cdef int inner, columns
    cdef bint in_panels

    def __init__(self, const float[:, :] matrix):
        self.inner, self.columns = matrix.shape[0], matrix.shape[1]
        self.in_panels = panels_pay(self.columns)
        if not self.in_panels:
            self.values = np.ascontiguousarray(matrix)
            return
        self.values = aligned(self.inner, self.columns)
        with nogil:
            to_panels(
                <float*> &self.values[0, 0], &matrix[0, 0], self.inner, self.columns,
                matrix.strides[0] // sizeof(float), matrix.strides[1] // sizeof(float),
            )

    cdef void add_product(self, const float* x, float* out, int rows) noexcept nogil:
        cdef const float* matrix = &self.values[0, 0]
        if self.in_panels:
            panel_product(x, self.inner, 1, matrix, out, rows, self.inner, self.columns, True)
        else:
            multiply(x, matrix, out, rows, self.inner, self.columns, self.columns, True)


cdef int check(
    const float[:, ::1] gates, const float[:, ::1] peepholes, const int32_t[::1] counts
) except -1 nogil:
    cdef Py_ssize_t time, total = 0
    for time in range(counts.shape[0]):
        require(0 < counts[time] <= counts[max(time - 1, 0)])
        total += counts[time]
    require(peepholes.shape[0] == 3 and gates.shape[1] == 4 * peepholes.shape[1])
    return require(0 < total == gates.shape[0])


def forward(
    float[:, ::1] gates, const float[::1] bias, const float[:, ::1] recurrent,
    const float[:, ::1] peepholes, const int32_t[::1] counts,
):
    """Turns input products into activated gates. Returns the cells, their tanh and the output."""
    cdef Py_ssize_t time, lane, row, now = 0, before = 0, n = peepholes.shape[1]
    check(gates, peepholes, counts)
    require(recurrent.shape[0] == n and recurrent.shape[1] == bias.shape[0] == 4 * n)
    cdef _Weights weights = _Weights(recurrent)
    result = np.empty((3, gates.shape[0], n), np.float32)
    cdef float[:, :, ::1] out = result
    cdef float[::1] no_cell = np.zeros(n, np.float32)
    cdef float* gate
    with nogil:
        for time in range(counts.shape[0]):
            if time:
                weights.add_product(&out[2, before, 0], &gates[now, 0], counts[time])
            for lane in range(counts[time]):
                row = now + lane
                gate = &gates[row, 0]
                cell_forward(
                    gate, gate + n, gate + 2 * n, gate + 3 * n, &bias[0], &peepholes[0, 0],
                    &out[0, before + lane, 0] if time else &no_cell[0],
                    &out[0, row, 0], &out[1, row, 0], &out[2, row, 0], n,
                )
            before, now = now, now + counts[time]
    return result


def backward(
    float[:, ::1] gates, const float[:, :, ::1] outputs, const float[:, ::1] recurrent,
    const float[:, ::1] peepholes, const int32_t[::1] counts, float[:, ::1] d_hidden,
):
    """Replaces the gates by their gradients, given `forward`'s outputs."""
    cdef Py_ssize_t time, lane, row, before, now = gates.shape[0], n = peepholes.shape[1]
    check(gates, peepholes, counts)
    require(recurrent.shape[0] == n and recurrent.shape[1] == 4 * n and outputs.shape[0] == 3)
    require(outputs.shape[1] == d_hidden.shape[0] == now)
    require(outputs.shape[2] == d_hidden.shape[1] == n)
    cdef _Weights weights = _Weights(np.asarray(recurrent).T)
    cdef float[:, ::1] d_cells = np.zeros((counts[0], n), np.float32)
    cdef float[::1] no_cell = np.zeros(n, np.float32)
    cdef float* gate
    with nogil:
        for time in range(counts.shape[0] - 1, -1, -1):
            now -= counts[time]
            before = now - counts[time - 1] if time else 0
            for lane in range(counts[time]):
                row = now + lane
                gate = &gates[row, 0]
                cell_backward(
                    gate, gate + n, gate + 2 * n, gate + 3 * n, &peepholes[0, 0],
                    <float*> &outputs[0, before + lane, 0] if time else &no_cell[0],
                    &outputs[1, row, 0], &d_hidden[row, 0], &d_cells[lane, 0], n,
                )
            if time:
                weights.add_product(&gates[now, 0], &d_hidden[before, 0], counts[time])
