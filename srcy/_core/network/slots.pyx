cimport cython
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy

from srcy._core.linalg.int8 cimport PANEL, TABLE_PANEL, int8
from srcy._core.linalg.kernels cimport kernels
from srcy._core.linalg.linear cimport address, aligned, padded
from srcy._core.workspace cimport LANES, PRODUCTS, PROJECTED

import numpy as np

# The int8 kernels reach their peak with few rows, whose products then stay in the L1 cache.
cdef enum:
    INT8_ROWS = 36


@cython.final
cdef class SlotGroup:
    """With `scales` the rows are quantised: to int16 within `limits`, or else to bytes."""

    def __init__(self, layers, joined, inputs, int width, bint tabled, scales=None, limits=None):
        self.layers, self.joined, self.inputs = Linears(layers), joined, inputs
        self.count, self.width = len(layers), width
        self.limits = limits
        if scales is None:
            self.row_type, dtype = FLOAT_ROWS, np.float32
        elif limits is not None:
            self.row_type, dtype = INT16_ROWS, np.uint16
        else:
            self.row_type, dtype, width = BYTE_ROWS, np.uint8, padded(width, TABLE_PANEL)
        if scales is not None:
            self.per_scale = np.append(1 / scales, np.zeros(PANEL, np.float32))
        self.row_size = width * np.dtype(dtype).itemsize
        self.block_size = self.count * self.row_size
        if tabled and self.count > 0:
            self.table = aligned((len(inputs), self.count, width), dtype)
            self.rows = address(self.table)
            self.project(Workspace(), <const char*> &self.inputs[0, 0], len(inputs), self.rows)

    cdef int project(
        self, Workspace work, const char* inputs, int count, char* out
    ) except -1 nogil:
        cdef int stride = (<Linear> self.layers.at(0)).stride, first = 0, size, slot, i
        cdef size_t input_size = self.inputs.shape[1]
        cdef float* products = work.floats(PRODUCTS, LANES, stride)
        cdef const float* product
        cdef char* row
        while first < count:
            size = min(count - first, INT8_ROWS if self.row_type == BYTE_ROWS else <int> LANES)
            for slot in range(self.count):
                (<Linear> self.layers.at(slot)).multiply(
                    inputs + first * input_size, input_size, size, products, stride, False
                )
                for i in range(size):
                    row = out + (first + i) * self.block_size + slot * self.row_size
                    product = products + i * stride
                    if self.row_type == BYTE_ROWS:
                        int8.round_row(<uint8_t*> row, product, &self.per_scale[0], self.width)
                    elif self.row_type == INT16_ROWS:
                        kernels.quantize(
                            <uint16_t*> row, product, &self.per_scale[0], &self.limits[0],
                            self.width,
                        )
                    else:
                        memcpy(row, product, self.row_size)
            work.report(PROJECTED, size)
            first += size
        return 0
