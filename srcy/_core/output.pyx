cimport cython
from libc.math cimport expf, logf
from libc.string cimport memcpy

from .blas cimport multiply_transposed
from .workspace cimport GROUPED, LANES, SCORES


cdef inline int best(const float* scores, const float* bias, int count) noexcept nogil:
    cdef int i, winner = 0
    cdef float score, top = scores[0] + bias[0]
    for i in range(1, count):
        score = scores[i] + bias[i]
        winner = i if score > top else winner
        top = score if score > top else top
    return winner


cdef float log_normaliser(const float* scores, const float* bias, int count) noexcept nogil:
    cdef int i = best(scores, bias, count)
    cdef float top = scores[i] + bias[i], total = 0
    for i in range(count):
        total += expf(scores[i] + bias[i] - top)
    return top + logf(total)


cdef class Output:
    """The flat softmax: scores every class, and takes the best that is legal."""

    def __init__(self, offsets, weights, bias):
        self.offsets = offsets
        self.weights = weights
        self.bias = bias
        self.n_types = len(offsets) - 1
        self.n_classes, self.width = weights.shape

    cdef int prepare(self, Workspace work) except -1 nogil:
        work.floats(SCORES, LANES, self.n_classes + self.n_types)
        work.floats(GROUPED, LANES, self.width)
        return 0

    cdef void choose(
        self, Workspace work, const float* hidden, int count, const uint32_t* legal,
        int32_t* chosen,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef int row, kind, first, leader, winner
        multiply_transposed(hidden, &self.weights[0, 0], scores, count, self.width, self.n_classes)
        for row in range(count):
            winner = -1
            for kind in range(self.n_types):
                if legal[row] >> kind & 1:
                    first = self.offsets[kind]
                    leader = first + best(
                        scores + first, &self.bias[first], self.offsets[kind + 1] - first
                    )
                    if winner < 0 or (
                        scores[leader] + self.bias[leader] > scores[winner] + self.bias[winner]
                    ):
                        winner = leader
            chosen[row] = winner
            scores += self.n_classes

    cdef void choose_labels(
        self, Workspace work, const float* hidden, int count, const int32_t* types,
        int32_t* chosen,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef float* grouped = <float*> work.scratch[<int> GROUPED].data
        cdef size_t width = self.width
        cdef int members[LANES]
        cdef int kind, first, size, row, n_members, i
        for kind in range(self.n_types):
            first = self.offsets[kind]
            size = self.offsets[kind + 1] - first
            n_members = 0
            for row in range(count):
                members[n_members] = row
                n_members += types[row] == kind
            if size > 1:
                for i in range(n_members):
                    memcpy(grouped + i * width, hidden + members[i] * width, width * sizeof(float))
                multiply_transposed(
                    grouped, &self.weights[first, 0], scores, n_members, width, size
                )
            for i in range(n_members):
                chosen[members[i]] = first + (
                    best(scores + i * size, &self.bias[first], size) if size > 1 else 0
                )


@cython.final
cdef class Hierarchical(Output):
    """Zhou's hierarchical softmax: the best legal type first, then only that type's labels."""

    def __init__(self, offsets, weights, bias, type_weights, type_bias):
        super().__init__(offsets, weights, bias)
        self.type_weights = type_weights
        self.type_bias = type_bias

    cdef void choose(
        self, Workspace work, const float* hidden, int count, const uint32_t* legal,
        int32_t* chosen,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef int32_t types[LANES]
        cdef int row, kind, winner
        cdef float score, top = 0
        multiply_transposed(
            hidden, &self.type_weights[0, 0], scores, count, self.width, self.n_types
        )
        for row in range(count):
            if legal == NULL:
                winner = best(scores, &self.type_bias[0], self.n_types)
            else:
                winner = -1
                for kind in range(self.n_types):
                    score = scores[kind] + self.type_bias[kind]
                    if legal[row] >> kind & 1 and (winner < 0 or score > top):
                        winner, top = kind, score
            types[row] = winner
            scores += self.n_types
        self.choose_labels(work, hidden, count, types, chosen)

    cdef int32_t choose_among(
        self, Workspace work, const float* hidden, const uint8_t* allowed
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef float* type_scores = scores + self.n_classes
        cdef int kind, first, label, winner = 0
        cdef float base, score, top = 0
        multiply_transposed(hidden, &self.weights[0, 0], scores, 1, self.width, self.n_classes)
        multiply_transposed(
            hidden, &self.type_weights[0, 0], type_scores, 1, self.width, self.n_types
        )
        cdef bint found = False
        for kind in range(self.n_types):
            first = self.offsets[kind]
            base = type_scores[kind] + self.type_bias[kind] - log_normaliser(
                scores + first, &self.bias[first], self.offsets[kind + 1] - first
            )
            for label in range(first, self.offsets[kind + 1]):
                score = base + scores[label] + self.bias[label]
                if allowed[label] and (not found or score > top):
                    winner, top, found = label, score, True
        return winner
