"""The BiLSTM over token vectors. All the sentences of a batch advance one token at a time."""

cimport cython

from srcy._core.linalg.linear cimport address, aligned, row_size
from srcy._core.workspace cimport (
    ENCODER_INPUTS,
    ENCODER_OUTPUT,
    ENCODER_PRODUCTS,
    ENCODER_STEPS,
    TOKEN_BLOCKS,
    VECTORS,
)
from srcy._runtime.memory cimport Buffer

import numpy as np


cdef class Lstm:
    def tabulate(self, const unsigned char[:, ::1] forms not None):
        """Precomputes the first layer's products for the embedder's forms, given as input rows."""
        if <size_t> forms.shape[1] != self.inputs.input_size:
            raise ValueError("these rows are not the layer's inputs")
        self.table = table = aligned((forms.shape[0] + 1, self.inputs.stride), np.float32)
        self.inputs.multiply(
            <const char*> &forms[0, 0], forms.shape[1], forms.shape[0],
            <float*> address(table[1:]), self.inputs.stride, False,
        )

    cdef const float** products(self, Workspace work, Packing packing) except NULL nogil:
        cdef size_t stride = self.inputs.stride
        cdef float* made = work.floats(ENCODER_PRODUCTS, work.n_vectors, stride)
        cdef const float** rows = <const float**> work.room(
            TOKEN_BLOCKS, work.n_tokens * sizeof(float*)
        )
        cdef int32_t row, entry
        self.inputs.multiply(
            work.vectors, self.inputs.input_size, work.n_vectors, made, stride, False
        )
        for row in range(work.n_tokens):
            entry = packing.inputs[row]
            if entry < work.n_tabled:
                rows[row] = &self.table[entry, 0]
            else:
                rows[row] = made + (entry - work.n_tabled) * stride
        return rows

    cdef int sweep(
        self, Workspace work, Packing packing, bint backwards, char* out, size_t size
    ) except -1 nogil:
        return 0


@cython.final
cdef class EncoderLayer:
    def __init__(self, Lstm forwards not None, Lstm backwards not None, EncoderLayer above):
        self.forwards = forwards
        self.backwards = backwards
        self.above = above

    cdef int encode(self, Workspace work) except -1 nogil:
        cdef int32_t n_steps = work.order[0].length, live = work.n_sentences, row = 0, step, lane
        cdef int32_t* entry
        cdef Packing packing = Packing(
            work.integers(ENCODER_STEPS, n_steps + 1), n_steps,
            work.integers(ENCODER_INPUTS, work.n_tokens),
        )
        for step in range(n_steps):
            packing.starts[step] = row
            while work.order[live - 1].length <= step:
                live -= 1
            for lane in range(live):
                entry = &work.entries[work.order[lane].start + step + 1]
                packing.inputs[row] = entry[0]
                row += 1
                entry[0] = row
        packing.starts[n_steps] = row
        return self.run(work, packing)

    cdef int run(self, Workspace work, Packing packing) except -1 nogil:
        cdef size_t size = row_size(self.forwards.inputs.form, 2 * self.forwards.width)
        # A backward product reads whole panels, which may end past the last row.
        cdef char* out = <char*> work.room(ENCODER_OUTPUT, (work.n_tokens + 1) * size)
        cdef Buffer spent = work.scratch[<int> VECTORS]
        self.forwards.sweep(work, packing, False, out, size)
        self.backwards.sweep(work, packing, True, out, size)
        work.scratch[<int> VECTORS] = work.scratch[<int> ENCODER_OUTPUT]
        work.scratch[<int> ENCODER_OUTPUT] = spent
        work.vectors, work.n_vectors, work.n_tabled = out, work.n_tokens, 1
        packing.inputs = NULL
        return 0 if self.above is None else self.above.run(work, packing)
