"""The BiLSTM over token vectors, run on many sentences in lock-step."""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from .blas cimport multiply
from .kernels cimport kernels
from .memory cimport Buffer
from .workspace cimport (
    CELLS,
    ENCODER_INPUT_GATES,
    ENCODER_ORDER,
    ENCODER_OUTPUT,
    GATES,
    HIDDEN,
    LANES,
    VECTORS,
)


cdef struct Span:
    int32_t start
    int32_t length


cdef int longest_first(const void* left, const void* right) noexcept nogil:
    cdef const Span* a = <const Span*> left
    cdef const Span* b = <const Span*> right
    return b.length - a.length if a.length != b.length else a.start - b.start


cdef Span* sort_sentences(Workspace work) except NULL nogil:
    # With the longest first, the sentences still running at any step are a prefix.
    cdef Span* spans = <Span*> work.room(ENCODER_ORDER, work.n_sentences * sizeof(Span))
    cdef Py_ssize_t i
    for i in range(work.n_sentences):
        spans[i] = Span(work.starts[i], work.starts[i + 1] - work.starts[i])
    qsort(spans, work.n_sentences, sizeof(Span), longest_first)
    return spans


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
        self.sweep(work, 0, out)
        self.sweep(work, 1, out)
        work.scratch[<int> VECTORS] = work.scratch[<int> ENCODER_OUTPUT]
        work.scratch[<int> ENCODER_OUTPUT] = spent
        work.vectors = out
        return 0 if self.above is None else self.above.encode(work)

    cdef int sweep(self, Workspace work, int direction, float* out) except -1 nogil:
        cdef size_t width = self.recurrent.shape[1], wide = 4 * width, token
        cdef float* from_inputs = work.floats(ENCODER_INPUT_GATES, work.n_tokens, wide)
        cdef float* gates = work.floats(GATES, LANES, wide)
        cdef float* cells = work.floats(CELLS, LANES, width)
        cdef float* hidden = work.floats(HIDDEN, LANES, width)
        cdef Span* spans = sort_sentences(work)
        cdef Py_ssize_t waiting = work.n_sentences
        cdef const float* parts[2]
        cdef int step, lane, live
        multiply(
            work.vectors, &self.inputs[direction, 0, 0], from_inputs,
            work.n_tokens, self.inputs.shape[1], wide, wide, False,
        )
        parts[0] = &self.bias[direction, 0]
        while waiting > 0:
            live = min(waiting, LANES)
            memset(cells, 0, live * width * sizeof(float))
            for step in range(spans[0].length):
                while spans[live - 1].length <= step:
                    live -= 1
                for lane in range(live):
                    parts[1] = from_inputs + position(spans[lane], step, direction) * wide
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
            spans += min(waiting, LANES)
            waiting -= LANES
        return 0


cdef inline size_t position(Span span, int step, int direction) noexcept nogil:
    return span.start + (span.length - 1 - step if direction else step)
