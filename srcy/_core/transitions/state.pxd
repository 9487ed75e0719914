# The parser state that both transition systems share.
#
# Tokens are numbered from 1 through the whole batch. Token 0, node 0 and label 0 all mean
# "nothing there", and node 0 links to itself, so a feature never has to test for absence.

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from srcy._runtime.memory cimport Buffer

cdef enum:
    REACH = 8    # how far a feature may look down the stack or along the queue
    N_LINKS = 5

cdef enum Link:
    LEFT_CHILD = 0     # for a word, its leftmost dependent
    RIGHT_CHILD = 1
    # Constituents
    ONLY_CHILD = 2
    FIRST_WORD = 3
    LAST_WORD = 4
    # Dependencies
    SECOND_LEFT = 2
    SECOND_RIGHT = 3
    HEAD = 4


cdef struct Node:
    int32_t token           # the head word
    int32_t label
    int32_t link[N_LINKS]
    int32_t temporary       # made by binarisation
    uint64_t dependents     # as bits: their labels, or a temporary node's bare words' tags


# A surprisal is the negative log-probability that the model gave a choice.
cdef struct Surprisals:
    float type, label               # of the action that labelled the node
    float on_top, under, in_front   # summed over other actions' types, while it was s0, s1 or q0


cdef struct State:
    Node* nodes             # [4 * n_words]; nodes 1 to n_words are the words
    int32_t* stack          # the top: stack[-k] is k deep. REACH zeros lie under the bottom.
    int32_t* queue          # the front: queue[-k] is k further on, with zeros likewise
    Surprisals* surprisals          # one for each node, or NULL. Node 0's stay 0.
    int32_t n_words
    int32_t n_nodes
    int32_t n_stacked
    int32_t n_queued
    int32_t n_swaps
    bint finished


cdef inline int32_t stacked(const State* state, int depth) noexcept nogil:
    return state.stack[-depth]


cdef inline void push(State* state, int32_t node) noexcept nogil:
    state.stack += 1
    state.stack[0] = node
    state.n_stacked += 1


cdef inline int32_t pop(State* state) noexcept nogil:
    state.stack -= 1
    state.n_stacked -= 1
    return state.stack[1]


cdef inline int32_t dequeue(State* state) noexcept nogil:
    state.queue -= 1
    state.n_queued -= 1
    return state.queue[1]


cdef inline void copy_state(const State* source, State* target) noexcept nogil:
    # The target keeps its own memory, which must be for at least as many words.
    cdef State old = target[0]
    target[0] = source[0]
    target.nodes, target.surprisals = old.nodes, old.surprisals
    target.stack = old.stack - old.n_stacked + source.n_stacked
    target.queue = old.queue - old.n_queued + source.n_queued
    memcpy(target.nodes, source.nodes, source.n_nodes * sizeof(Node))
    memcpy(
        target.stack - source.n_stacked, source.stack - source.n_stacked,
        (source.n_stacked + 1) * sizeof(int32_t),
    )
    memcpy(
        target.queue - source.n_queued, source.queue - source.n_queued,
        (source.n_queued + 1) * sizeof(int32_t),
    )
    if old.surprisals != NULL:
        memcpy(target.surprisals, source.surprisals, 4 * source.n_words * sizeof(Surprisals))


@cython.final
cdef class States:
    # The states of one batch, in memory that the next batch reuses.
    cdef State* states
    cdef readonly Py_ssize_t count
    cdef Buffer structs, nodes, integers, surprisals, starts

    # Sentence i is the tokens after starts[i], up to starts[i + 1]. None is empty.
    cdef int start(self, const int32_t* starts, Py_ssize_t count) except -1 nogil
    # Makes room for `count` states of up to n_words words each.
    cdef int start_alike(self, Py_ssize_t count, int32_t n_words) except -1 nogil
    cdef int keep_surprisals(self, size_t n_tokens) except -1 nogil
    # Both check the index, and the second that the state has surprisals.
    cdef State* at(self, Py_ssize_t index) except NULL
    cdef State* recorded(self, Py_ssize_t index) except NULL
    # Each word's head, and the name of its label, as two lists.
    cpdef tuple arcs(self, Py_ssize_t index, tuple names)
