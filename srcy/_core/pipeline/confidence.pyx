"""A logistic regression from the surprisals that bear on an arc or a bracket to its probability.

It uses only IEEE's basic operations, in one order, so every processor gives the same bits.
Saved calibrations depend on the surprisals and features: changing one needs a new format version.
"""

cimport cython
from libc.stdint cimport int32_t

from srcy._core.linalg.exact cimport exp, log
from srcy._core.transitions.state cimport HEAD, LEFT_CHILD, ONLY_CHILD, Node, State, Surprisals
from srcy._runtime.memory cimport release, reserve

import numpy as np


cdef inline void node_surprisals(const Surprisals* node, float* row) noexcept nogil:
    row[0], row[1], row[2], row[3] = node.type, node.label, node.on_top, node.under


cdef void gather_arcs(Workspace work, float* row) noexcept nogil:
    # The surprisals of the dependent, and then those of its head's place in the tree.
    cdef Py_ssize_t i
    cdef int32_t word
    cdef const State* state
    cdef const Surprisals* head
    for i in range(work.n_sentences):
        state = &work.dependencies.states[i]
        for word in range(1, state.n_words + 1):
            node_surprisals(&state.surprisals[word], row)
            row[4] = state.surprisals[word].in_front
            head = &state.surprisals[state.nodes[word].link[<int> HEAD]]
            row[5], row[6], row[7] = head.type, head.on_top, head.under
            row += N_SURPRISALS


cdef void gather_phrases(Workspace work, float* row) noexcept nogil:
    # A node's own surprisals, those at its two edges, and those of its children.
    cdef Py_ssize_t i
    cdef size_t item
    cdef int32_t end, link, child
    cdef const State* state
    cdef const Node* node
    for i in range(work.n_sentences):
        state = &work.constituents.states[i]
        for item in range(work.phrases.starts[i], work.phrases.starts[i + 1]):
            node = &state.nodes[work.phrases.nodes[item]]
            node_surprisals(&state.surprisals[work.phrases.nodes[item]], row)
            end = work.phrases.items[item].end
            row[4] = state.surprisals[work.phrases.items[item].start + 1].in_front
            row[5] = state.surprisals[end + 1].in_front if end < state.n_words else 0
            row[6] = row[7] = 0
            for link in range(<int> LEFT_CHILD, <int> ONLY_CHILD + 1):    # and the right child
                child = node.link[link]
                row[6] += state.surprisals[child].type
                row[7] += state.surprisals[child].on_top + state.surprisals[child].under
            row += N_SURPRISALS


cdef inline double bounded(float surprisal) noexcept nogil:
    return min(<double> surprisal, 20.0) if surprisal > 0 else 0.0    # NaN too is 0


cdef inline void describe(const float* surprisals, double* inputs) noexcept nogil:
    # The inputs: each surprisal, the sum of the action's two and the sum of all, each as it is and
    # as a probability. The last input is 1, for the bias.
    cdef double* chances = inputs + <int> N_SURPRISALS + 2
    cdef double value, total = 0, product = 1
    cdef int i
    for i in range(<int> N_SURPRISALS):
        value = bounded(surprisals[i])
        inputs[i], chances[i] = log(value + 1e-3), exp(-value)
        total += value
        product *= chances[i]
        if i == 1:
            inputs[<int> N_SURPRISALS], chances[<int> N_SURPRISALS] = log(total + 1e-3), product
    inputs[<int> N_SURPRISALS + 1], chances[<int> N_SURPRISALS + 1] = log(total + 1e-3), product
    inputs[<int> N_WEIGHTS - 1] = 1


cdef double probability(const float* surprisals, const double* weights) noexcept nogil:
    cdef double inputs[<int> N_WEIGHTS]
    cdef double score = 0
    cdef int i
    if weights == NULL:
        return exp(-(bounded(surprisals[0]) + bounded(surprisals[1])))
    describe(surprisals, inputs)
    for i in range(<int> N_WEIGHTS):
        score += weights[i] * inputs[i]
    return 1 / (1 + exp(-score))


@cython.final
cdef class Confidence:
    def __cinit__(self, bint of_arcs, list weights):
        """Without weights, it gives the model's own probability for the item's action."""
        self.of_arcs = of_arcs
        self.weights = np.array(weights or [], np.float64).reshape(N_WEIGHTS if weights else 0)

    def __dealloc__(self):
        release(&self.buffers[0])
        release(&self.buffers[1])

    cdef int run(self, Workspace work) except -1 nogil:
        cdef Py_ssize_t i, count = work.n_tokens
        cdef const double* weights = &self.weights[0] if self.weights.shape[0] else NULL
        if not self.of_arcs:
            count = work.phrases.starts[work.n_sentences]
        self.count = 0
        self.surprisals = <float*> reserve(&self.buffers[0], count * N_SURPRISALS * sizeof(float))
        self.values = <double*> reserve(&self.buffers[1], count * sizeof(double))
        if self.of_arcs:
            gather_arcs(work, self.surprisals)
        else:
            gather_phrases(work, self.surprisals)
        for i in range(count):
            self.values[i] = probability(self.surprisals + i * N_SURPRISALS, weights)
        self.count = count
        return 0


def features(const float[:, ::1] surprisals not None):
    """The regression's inputs [items, N_WEIGHTS], from surprisals [items, N_SURPRISALS]."""
    result = np.empty((surprisals.shape[0], N_WEIGHTS))
    cdef double[:, ::1] inputs = result
    cdef Py_ssize_t i
    for i in range(surprisals.shape[0]):
        describe(&surprisals[i, 0], &inputs[i, 0])
    return result


def probabilities(const float[:, ::1] surprisals not None, list weights):
    """The probabilities that a `Confidence` with these weights gives for the surprisals."""
    cdef Confidence confidence = Confidence(True, weights)
    cdef const double* given = &confidence.weights[0] if weights else NULL
    cdef Py_ssize_t i
    return np.array([probability(&surprisals[i, 0], given) for i in range(surprisals.shape[0])])
