"""One direction of an encoder layer, in float32 and in int8.

Weights are [inner, 4 * width], for the input gate, forget gate, candidate and output gate.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from srcy._core.linalg.int8 cimport PANEL, ROW_HEADER, SIGNED_LEVELS, Inputs, int8
from srcy._core.linalg.kernels cimport kernels
from srcy._core.linalg.linear cimport SIGNED, BlasLinear, Int8Linear, padded
from srcy._core.workspace cimport CELLS, ENCODED, GATES, Workspace

from .encoder cimport Lstm, Packing

import numpy as np

# The input products of several steps are made together: enough rows to repay sgemm's copy of the
# weights, and few enough to stay in the cache.
cdef enum:
    RUN_ROWS = 1024


@cython.final
cdef class BlasLstm(Lstm):
    cdef const float[::1] bias

    def __init__(self, inputs, recurrent, bias):
        self.inputs, self.recurrent = BlasLinear(inputs), BlasLinear(recurrent)
        self.bias = bias
        self.width = len(recurrent)

    cdef int sweep(
        self, Workspace work, Packing packing, bint backwards, char* out, size_t size
    ) except -1 nogil:
        cdef size_t width = self.width, wide = 4 * width
        cdef size_t n_lanes = work.n_sentences, n_tokens = work.n_tokens
        cdef float* gates = work.floats(GATES, min(RUN_ROWS + n_lanes, n_tokens), wide)
        cdef float* cells = work.floats(CELLS, n_lanes, width)
        cdef const int32_t* starts = packing.starts
        cdef int32_t step = packing.n_steps - 1 if backwards else 0
        # The gates are of the rows from starts[first] to starts[end].
        cdef int32_t first = 0, end = 0, live, lane, carried = 0
        cdef float* hidden = NULL
        cdef float* rows
        cdef const float** products = self.products(work, packing) if packing.inputs else NULL
        memset(cells, 0, n_lanes * width * sizeof(float))
        while 0 <= step < packing.n_steps:
            if not first <= step < end:
                first, end = step, step + 1
                while packing.inputs == NULL and starts[end] - starts[first] < RUN_ROWS and (
                    first > 0 if backwards else end < packing.n_steps
                ):
                    first, end = first - backwards, end + 1 - backwards
                self.start_gates(work, products, starts[first], starts[end], gates)
            live = starts[step + 1] - starts[step]
            rows = gates + (starts[step] - starts[first]) * wide
            # Going backwards, a sentence that joins at this step has nothing to carry over.
            self.recurrent.multiply(
                <const char*> hidden, size, min(live, carried), rows, wide, True
            )
            hidden, carried = <float*> (out + starts[step] * size) + backwards * width, live
            for lane in range(live):
                kernels.lstm_cell(
                    rows + lane * wide, NULL, cells + lane * width, hidden + 2 * lane * width, width
                )
            work.report(ENCODED, live)
            step += -1 if backwards else 1
        return 0

    cdef void start_gates(
        self, Workspace work, const float** products, int32_t first, int32_t end, float* gates
    ) noexcept nogil:
        cdef size_t wide = 4 * self.width, size = self.inputs.input_size
        cdef const float* parts[2]
        cdef bint packed = products == NULL
        cdef int32_t row
        parts[0] = &self.bias[0]
        for row in range(first, end):
            if not packed:
                parts[1] = products[row]
            kernels.sum_rows(gates + (row - first) * wide, parts, 1 if packed else 2, wide)
        if packed:
            self.inputs.multiply(work.vectors + first * size, size, end - first, gates, wide, True)


cdef object by_panels(array):
    # Reorders the last axis so that the four gates of each panel of units lie together.
    gates = array.reshape(-1, 4, array.shape[array.ndim - 1] // 4)
    whole = np.zeros((len(gates), 4, padded(gates.shape[2], PANEL)), array.dtype)
    whole[:, :, : gates.shape[2]] = gates
    panels = whole.reshape(len(gates), 4, -1, PANEL).transpose(0, 2, 1, 3)
    return panels.reshape(*array.shape[: array.ndim - 1], -1)


@cython.final
cdef class Int8Lstm(Lstm):
    """Each matrix is a pair of int8 weights and their scales."""

    def __init__(self, inputs, recurrent, bias):
        self.inputs = Int8Linear(SIGNED, *[by_panels(part) for part in (*inputs, bias)])
        self.recurrent = Int8Linear(SIGNED, *[by_panels(part) for part in recurrent])
        self.width = self.recurrent.inner

    cdef int sweep(
        self, Workspace work, Packing packing, bint backwards, char* out, size_t size
    ) except -1 nogil:
        cdef size_t n_lanes = work.n_sentences
        cdef size_t room = padded(self.width, PANEL), half = ROW_HEADER + backwards * self.width
        cdef float* cells = work.floats(CELLS, n_lanes, room)
        cdef const float** products = self.products(work, packing) if packing.inputs else NULL
        cdef int32_t step = packing.n_steps - 1 if backwards else 0, first, live, lane, carried = 0
        cdef const char* before = NULL
        memset(cells, 0, n_lanes * room * sizeof(float))
        while 0 <= step < packing.n_steps:
            first = packing.starts[step]
            live = packing.starts[step + 1] - first
            for lane in range(live):
                (<float*> (out + (first + lane) * size))[0] = 1.0 / SIGNED_LEVELS
            # Going backwards, a sentence that joins at this step has nothing to carry over.
            carried = min(live, carried)
            self.advance(work, products, first, before, carried, cells, out, size, half)
            self.advance(
                work, products, first + carried, NULL, live - carried, cells + carried * room,
                out, size, half,
            )
            before, carried = out + first * size, live
            work.report(ENCODED, live)
            step += -1 if backwards else 1
        return 0

    cdef inline void advance(
        self, Workspace work, const float** products, int32_t first, const char* before, int rows,
        float* cells, char* out, size_t size, size_t half,
    ) noexcept nogil:
        cdef Inputs x = Inputs(work.vectors, self.inputs.input_size, ROW_HEADER)
        if products:
            products += first
        else:
            x.data += first * x.stride
        int8.lstm_step(
            &(<Int8Linear> self.inputs).packed, x, products,
            &(<Int8Linear> self.recurrent).packed, Inputs(before, size, half),
            rows, self.width, cells, <uint8_t*> out + first * size + half, size,
        )
