cimport cython
from libc.string cimport memcpy, memset

from srcy._core.linalg.int8 cimport exact
from srcy._core.linalg.kernels cimport OVERRUN, Kernels, kernels
from srcy._core.linalg.linear cimport FLOAT32, Linear, quantize, row_size
from srcy._core.workspace cimport CELLS, GATES, HIDDEN, LANES, SUMS, Scratch

# This many rows of floats fit in the L1 cache until they are quantised.
cdef enum:
    BLOCK = 32


cdef class Scorer:
    cdef int prepare(self, Workspace work) except -1 nogil:
        work.room(HIDDEN, LANES * row_size(self.form, self.width))
        work.floats(SUMS, BLOCK + 1, self.width + OVERRUN)
        return self.first.prepare(work)

    cdef const char* hidden(
        self, Workspace work, const int32_t* features, int count
    ) noexcept nogil:
        return NULL

    cdef void clear(self, Workspace work, int lane) noexcept nogil:
        pass

    cdef void move(self, Workspace work, int source, int target) noexcept nogil:
        pass

    cdef void save(self, Workspace work, int lane, char* memory) noexcept nogil:
        pass

    cdef void restore(self, Workspace work, int lane, const char* memory) noexcept nogil:
        pass


cdef inline char* row(Workspace work, Scratch name, size_t lane, size_t size) noexcept nogil:
    return <char*> work.scratch[<int> name].data + lane * size


cdef inline const Kernels* float_kernels(Form form) noexcept nogil:
    return &kernels if form == FLOAT32 else &exact


@cython.final
cdef class FeedForward(Scorer):
    cdef void (*activate)(float* x, int size) noexcept nogil
    cdef bint relu

    def __init__(self, FirstLayer first not None, str activation, Form form):
        self.first, self.form, self.width = first, form, first.width
        self.relu = activation == "relu"
        if self.relu:
            self.activate = float_kernels(form).relu
        elif activation == "cube":
            self.activate = float_kernels(form).cube
        elif activation == "tanh":
            self.activate = float_kernels(form).tanh
        else:
            raise ValueError(activation)

    cdef const char* hidden(
        self, Workspace work, const int32_t* features, int count
    ) noexcept nogil:
        cdef bint floats = self.form == FLOAT32
        cdef float* sums = <float*> row(work, HIDDEN if floats else SUMS, 0, 0)
        cdef size_t size = row_size(self.form, self.width)
        cdef int done = 0, rows
        while done < count:
            rows = count if floats else min(count - done, <int> BLOCK)
            if not self.first.sum(work, features, rows, self.relu, sums):
                self.activate(sums, rows * self.width)
            if not floats:
                quantize(self.form, sums, rows, self.width, row(work, HIDDEN, done, size))
            features += rows * self.first.n_slots
            done += rows
        return row(work, HIDDEN, 0, 0)


@cython.final
cdef class TransitionLstm(Scorer):
    """Kuncoro's peephole LSTM over transitions. The slot rows hold all four input products."""

    cdef Linear layer                     # [width, 4 * width]
    cdef const float[:, ::1] peepholes    # [3, width]

    def __init__(self, FirstLayer first not None, Linear recurrent not None, peepholes):
        self.first, self.form, self.width = first, recurrent.form, recurrent.inner
        self.recurrent = True
        self.layer = recurrent
        self.memory_size = recurrent.input_size + self.width * sizeof(float)
        self.peepholes = peepholes

    cdef int prepare(self, Workspace work) except -1 nogil:
        work.floats(GATES, LANES + OVERRUN, 4 * self.width)
        work.floats(CELLS, LANES, self.width)
        return Scorer.prepare(self, work)

    cdef const char* hidden(
        self, Workspace work, const int32_t* features, int count
    ) noexcept nogil:
        cdef bint floats = self.form == FLOAT32
        cdef float* gates = <float*> row(work, GATES, 0, 0)
        cdef float* cells = <float*> row(work, CELLS, 0, 0)
        cdef float* output
        cdef size_t size = self.layer.input_size
        cdef int lane, width = self.width
        self.first.sum(work, features, count, False, gates)
        self.layer.multiply(row(work, HIDDEN, 0, 0), size, count, gates, 4 * width, True)
        for lane in range(count):
            output = <float*> (row(work, HIDDEN, lane, size) if floats else row(work, SUMS, 0, 0))
            float_kernels(self.form).lstm_cell(
                gates + lane * 4 * width, &self.peepholes[0, 0], cells + lane * width, output, width
            )
            if not floats:
                quantize(self.form, output, 1, width, row(work, HIDDEN, lane, size))
        return row(work, HIDDEN, 0, 0)

    cdef void clear(self, Workspace work, int lane) noexcept nogil:
        cdef size_t size = self.layer.input_size, cell = self.width * sizeof(float)
        memset(row(work, HIDDEN, lane, size), 0, size)
        memset(row(work, CELLS, lane, cell), 0, cell)

    cdef void move(self, Workspace work, int source, int target) noexcept nogil:
        cdef size_t size = self.layer.input_size, cell = self.width * sizeof(float)
        memcpy(row(work, HIDDEN, target, size), row(work, HIDDEN, source, size), size)
        memcpy(row(work, CELLS, target, cell), row(work, CELLS, source, cell), cell)

    cdef void save(self, Workspace work, int lane, char* memory) noexcept nogil:
        cdef size_t size = self.layer.input_size, cell = self.width * sizeof(float)
        memcpy(memory, row(work, HIDDEN, lane, size), size)
        memcpy(memory + size, row(work, CELLS, lane, cell), cell)

    cdef void restore(self, Workspace work, int lane, const char* memory) noexcept nogil:
        cdef size_t size = self.layer.input_size, cell = self.width * sizeof(float)
        memcpy(row(work, HIDDEN, lane, size), memory, size)
        memcpy(row(work, CELLS, lane, cell), memory + size, cell)
