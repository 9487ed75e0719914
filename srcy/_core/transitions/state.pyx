cimport cython
from libc.string cimport memset

from srcy._runtime.memory cimport release, reserve


@cython.final
cdef class States:
    """The initial states of sentences of the given lengths."""

    def __init__(self, lengths=()):
        cdef size_t size = (len(lengths) + 1) * sizeof(int32_t)
        cdef int32_t* starts = <int32_t*> reserve(&self.starts, size)
        cdef Py_ssize_t i
        starts[0] = 0
        for i, length in enumerate(lengths):
            if length < 1:
                raise ValueError("a sentence has at least one word")
            starts[i + 1] = starts[i] + length
        self.start(starts, len(lengths))

    def __dealloc__(self):
        release(&self.structs)
        release(&self.nodes)
        release(&self.integers)
        release(&self.surprisals)
        release(&self.starts)

    cdef int start(self, const int32_t* starts, Py_ssize_t count) except -1 nogil:
        cdef size_t n_tokens = starts[count]
        cdef Node* nodes = <Node*> reserve(&self.nodes, 4 * n_tokens * sizeof(Node))
        cdef int32_t* integers = <int32_t*> reserve(
            &self.integers, (2 * n_tokens + 2 * REACH * count) * sizeof(int32_t)
        )
        cdef State* state
        cdef Py_ssize_t i
        cdef int32_t n, word
        self.states = <State*> reserve(&self.structs, count * sizeof(State))
        self.count = count
        memset(self.states, 0, count * sizeof(State))
        for i in range(count):
            state = &self.states[i]
            n = starts[i + 1] - starts[i]
            state.n_words = state.n_queued = n
            state.n_nodes = n + 1
            state.nodes = nodes
            memset(nodes, 0, (n + 1) * sizeof(Node))
            nodes += 4 * n

            memset(integers, 0, REACH * sizeof(int32_t))
            state.stack = integers + REACH - 1
            integers += REACH + n
            memset(integers, 0, REACH * sizeof(int32_t))
            state.queue = integers + REACH + n - 1
            integers += REACH + n
            for word in range(n):
                state.nodes[word + 1].token = starts[i] + word + 1
                state.queue[-word] = word + 1
        return 0

    cdef int start_alike(self, Py_ssize_t count, int32_t n_words) except -1 nogil:
        cdef int32_t* starts = <int32_t*> reserve(&self.starts, (count + 1) * sizeof(int32_t))
        cdef Py_ssize_t i
        for i in range(count + 1):
            starts[i] = i * n_words
        return self.start(starts, count)

    cdef int keep_surprisals(self, size_t n_tokens) except -1 nogil:
        cdef size_t size = 4 * n_tokens * sizeof(Surprisals)
        cdef Surprisals* surprisals = <Surprisals*> reserve(&self.surprisals, size)
        cdef Py_ssize_t i
        memset(surprisals, 0, size)
        for i in range(self.count):
            self.states[i].surprisals = surprisals
            surprisals += 4 * self.states[i].n_words
        return 0

    cdef State* at(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.count:
            raise IndexError(index)
        return &self.states[index]

    cdef State* recorded(self, Py_ssize_t index) except NULL:
        if self.at(index).surprisals == NULL:
            raise ValueError("the decoder kept no surprisals")
        return self.at(index)

    def finished(self, Py_ssize_t index):
        return self.at(index).finished

    cpdef tuple arcs(self, Py_ssize_t index, tuple names):
        cdef const State* state = self.at(index)
        cdef const Node* nodes = state.nodes + 1
        heads = [nodes[word].link[<int> HEAD] for word in range(state.n_words)]
        return heads, [names[nodes[word].label] for word in range(state.n_words)]
