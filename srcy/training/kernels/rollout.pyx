"""Parses training sentences with the model's own choices, and notes what an oracle would do."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from srcy._core.linalg.kernels cimport kernels
from srcy._core.transitions.arc_standard cimport SWAP
from srcy._core.transitions.features cimport MAX_SLOTS, FeatureExtractor
from srcy._core.transitions.state cimport FIRST_WORD, HEAD, LAST_WORD, Node, State, States
from srcy._core.transitions.system cimport TransitionSystem

from .dynamic_oracles cimport MAX_WORDS, Advice, Gold, Oracle, arc_standard, shift_reduce
from .loops cimport require

import numpy as np

from srcy._core.transitions.arc_standard import ArcStandardSystem

cdef enum:
    MAX_TYPES = 8
    LANES = 16


cdef inline float dot(const float* x, const float* y, Py_ssize_t n) noexcept nogil:
    # Separate sums, which a compiler may keep in one vector.
    cdef float sums[LANES]
    cdef float total = 0
    cdef Py_ssize_t i, block
    memset(sums, 0, sizeof(sums))
    for block in range(n // LANES):
        for i in range(LANES):
            sums[i] += x[block * LANES + i] * y[block * LANES + i]
    for i in range(n - n % LANES, n):
        total += x[i] * y[i]
    for i in range(LANES):
        total += sums[i]
    return total


@cython.final
cdef class Policy:
    """A ReLU scorer with a hierarchical softmax. srcy.training.exploration makes the arrays."""

    cdef const float[:, ::1] table, type_weights, weights
    cdef const float[::1] type_bias, bias
    cdef const int32_t[::1] lookups, offsets
    cdef const int32_t[:, ::1] slots    # where each starts in lookups, and in table
    cdef float[::1] hidden

    def __init__(self, table, lookups, slots, type_weights, type_bias, weights, bias, offsets):
        self.table, self.lookups, self.slots, self.offsets = table, lookups, slots, offsets
        self.type_weights, self.type_bias = type_weights, type_bias
        self.weights, self.bias = weights, bias
        self.hidden = np.empty(table.shape[1] + 64, np.float32)
        require(len(type_bias) <= MAX_TYPES and len(slots) <= MAX_SLOTS)

    cdef void score_types(self, const int32_t* features, float* scores) noexcept nogil:
        cdef const float* rows[MAX_SLOTS + 1]
        cdef int i, width = self.table.shape[1], n_slots = self.slots.shape[0]
        for i in range(n_slots):
            rows[i] = &self.table[
                self.slots[i, 1] + self.lookups[self.slots[i, 0] + features[i]], 0
            ]
        rows[n_slots] = &self.table[0, 0]
        kernels.sum_rows(&self.hidden[0], rows, n_slots + 1, width)
        kernels.relu(&self.hidden[0], width)
        for i in range(self.type_bias.shape[0]):
            scores[i] = self.type_bias[i] + dot(&self.hidden[0], &self.type_weights[i, 0], width)

    cdef int32_t best_action(self, int kind) noexcept nogil:
        # The best action of that type, for the state that was scored last.
        cdef int32_t action, best = self.offsets[kind]
        cdef float score, highest = -INFINITY
        if self.offsets[kind + 1] == best + 1:
            return best
        for action in range(self.offsets[kind], self.offsets[kind + 1]):
            score = dot(&self.hidden[0], &self.weights[action, 0], self.table.shape[1])
            if score + self.bias[action] > highest:
                best, highest = action, score + self.bias[action]
        return best


cdef inline int best_type(const float* scores, uint32_t among) noexcept nogil:
    cdef int kind, best = -1
    for kind in range(MAX_TYPES):
        if among >> kind & 1 and (best < 0 or scores[kind] > scores[best]):
            best = kind
    return best


def roll_out(
    TransitionSystem system not None, FeatureExtractor extractor not None, Policy policy not None,
    const int32_t[:, ::1] namesakes, const int32_t[::1] n_words, const int32_t[::1] gold,
    const uint8_t[::1] explored, const float[:, ::1] noise,
):
    """An explored sentence takes the type whose score plus `noise` [states, types] is highest.

    Any other follows `gold`, as does one that is long or needs SWAP. `namesakes` [actions, types]
    has each type's action with the same label, or -1.

    Returns for each state its features, the types to train over, the action to train towards
    (~action if only its type counts) and the action taken, and then each sentence's number of
    states.
    """
    cdef bint has_arcs = isinstance(system, ArcStandardSystem)
    cdef Oracle oracle = arc_standard if has_arcs else shift_reduce
    cdef uint32_t never = 1 << SWAP if has_arcs else 0
    cdef States trees = States(n_words), states = States(n_words)
    cdef Py_ssize_t room = gold.shape[0] + 2 * np.sum(n_words)
    require(noise.shape[0] >= room and explored.shape[0] == n_words.shape[0])
    require(noise.shape[1] == namesakes.shape[1] == policy.type_bias.shape[0])
    results = (
        np.empty((room, policy.slots.shape[0]), np.int32),
        np.empty(room, np.uint32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    all_lengths = np.zeros(n_words.shape[0], np.int32)
    cdef int32_t[:, ::1] features = results[0]
    cdef uint32_t[::1] trained = results[1]
    cdef int32_t[::1] targets = results[2], taken = results[3], lengths = all_lengths
    cdef int32_t[::1] labelled_by = np.empty(4 * np.max(n_words), np.int32)
    cdef float scores[MAX_TYPES]
    cdef Gold target = Gold(NULL, &labelled_by[0], &system.types[0])
    cdef Advice advice
    cdef State* state
    cdef Py_ssize_t sentence, first, end = 0, step = 0
    cdef uint32_t legal
    cdef int kind
    cdef bint explores
    with nogil:
        for sentence in range(n_words.shape[0]):
            target.tree, first = &trees.states[sentence], end
            while not target.tree.finished:
                labelled_by[system.apply(&trees.states[sentence], gold[end])] = gold[end]
                end += 1
            explores = (
                explored[sentence] and target.tree.n_words <= MAX_WORDS and not target.tree.n_swaps
            )
            state = &states.states[sentence]
            while not state.finished:
                legal = trained[step] = system.legal(state)
                extractor.extract(state, &features[step, 0])
                if explores:
                    oracle(&target, state, legal, &advice)
                    policy.score_types(&features[step, 0], scores)
                    # Of equally good types, the target is the one that the model scores highest.
                    kind = best_type(scores, advice.best)
                    trained[step] = legal & ~advice.best | 1 << kind
                    targets[step] = namesakes[advice.like, kind] if advice.like >= 0 else -1
                    if targets[step] < 0:
                        targets[step] = ~policy.offsets[kind]
                    for kind in range(noise.shape[1]):
                        scores[kind] += noise[step, kind]
                    taken[step] = policy.best_action(best_type(scores, legal & ~never))
                else:
                    targets[step] = taken[step] = gold[first + lengths[sentence]]
                system.apply(state, taken[step])
                lengths[sentence] += 1
                step += 1
    return *(result[:step] for result in results), all_lengths


def pointers(TransitionSystem system not None, States states not None):
    """For each word of finished states, its head, or the far end of its largest phrase.

    Places count from 0 in each sentence. The root, or a word that ends no phrase, has its own.
    """
    cdef bint arcs = isinstance(system, ArcStandardSystem)
    cdef const State* state
    cdef const Node* node
    cdef Py_ssize_t i, n_words = 0
    cdef int32_t at, first, last
    for i in range(states.count):
        n_words += states.states[i].n_words
    result = np.empty(n_words, np.int32)
    cdef int32_t[::1] places = result
    cdef int32_t* out = &places[0]
    for i in range(states.count):
        state = &states.states[i]
        for at in range(state.n_words):
            first = state.nodes[at + 1].link[<int> HEAD] if arcs else 0
            out[at] = first - 1 if first else at
        # Only phrases come after the words, and each comes after those inside it.
        for at in range(state.n_words + 1, state.n_nodes):
            node = &state.nodes[at]
            first, last = node.link[<int> FIRST_WORD] - 1, node.link[<int> LAST_WORD] - 1
            if not node.temporary:
                out[first], out[last] = last, first
        out += state.n_words
    return result
