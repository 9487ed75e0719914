"""The BiLSTM over token vectors, run on many sentences in lock-step."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from .blas cimport multiply
from .kernels cimport kernels
from .memory cimport Buffer
from .workspace cimport (
    BATCH_WORDS,
    CELLS,
    ENCODED,
    ENCODER_INPUT_GATES,
    ENCODER_OUTPUT,
    GATES,
    HIDDEN,
    LANES,
    VECTORS,
    Span,
)


@cython.final
cdef class EncoderLayer:
    def __init__(self, inputs, recurrent, bias, EncoderLayer above):
        self.inputs = inputs
        self.recurrent = recurrent
        self.bias = bias
        self.above = above

    cdef int encode(self, Workspace work) except -1 nogil:
        cdef float* out = work.floats(ENCODER_OUTPUT, work.n_tokens, 2 * self.recurrent.shape[1])
        cdef Buffer spent = work.scratch[<int> VECTORS]
        cdef int32_t token
        self.sweep(work, 0, out)
        self.sweep(work, 1, out)
        work.scratch[<int> VECTORS] = work.scratch[<int> ENCODER_OUTPUT]
        work.scratch[<int> ENCODER_OUTPUT] = spent
        work.vectors, work.n_vectors = out, work.n_tokens
        for token in range(work.n_tokens):
            work.entries[token + 1] = work.n_tabled + token
        return 0 if self.above is None else self.above.encode(work)

    cdef int sweep(self, Workspace work, int direction, float* out) except -1 nogil:
        cdef size_t width = self.recurrent.shape[1], wide = 4 * width, token, row
        cdef size_t inner = self.inputs.shape[1]
        cdef float* from_inputs = work.floats(ENCODER_INPUT_GATES, work.n_vectors, wide)
        cdef float* gates = work.floats(GATES, LANES, wide)
        cdef float* cells = work.floats(CELLS, LANES, width)
        cdef float* hidden = work.floats(HIDDEN, LANES, width)
        # With the longest first, the sentences still running at any step are a prefix.
        cdef const Span* spans = work.order
        cdef Py_ssize_t waiting = work.n_sentences
        cdef const float* parts[2]
        cdef int step, lane, live, first = 0, count
        while first < work.n_vectors:
            count = min(work.n_vectors - first, BATCH_WORDS)
            multiply(
                work.vectors + first * inner, &self.inputs[direction, 0, 0],
                from_inputs + first * wide, count, inner, wide, wide, False,
            )
            work.report(ENCODED, count)
            first += count
        parts[0] = &self.bias[direction, 0]
        while waiting > 0:
            live = min(waiting, LANES)
            memset(cells, 0, live * width * sizeof(float))
            for step in range(spans[0].length):
                while spans[live - 1].length <= step:
                    live -= 1
                for lane in range(live):
                    row = work.entries[position(spans[lane], step, direction) + 1] - work.n_tabled
                    parts[1] = from_inputs + row * wide
                    kernels.sum_rows(gates + lane * wide, parts, 2, wide)
                if step > 0:
                    multiply(
                        hidden, &self.recurrent[direction, 0, 0], gates,
                        live, width, wide, wide, True,
                    )
                for lane in range(live):
                    token = position(spans[lane], step, direction)
                    kernels.lstm_cell(
                        gates + lane * wide, NULL, cells + lane * width, hidden + lane * width,
                        width,
                    )
                    memcpy(
                        out + (2 * token + direction) * width, hidden + lane * width,
                        width * sizeof(float),
                    )
                work.report(ENCODED, live)
            spans += min(waiting, LANES)
            waiting -= LANES
        return 0


cdef inline size_t position(Span span, int step, int direction) noexcept nogil:
    return span.start + (span.length - 1 - step if direction else step)
