cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from srcy._core.linalg.exact cimport log
from srcy._core.linalg.kernels cimport OVERRUN
from srcy._core.workspace cimport CANDIDATES, GROUPED, LANES, MEMBERS, PRODUCTS, SCORES


cdef inline int best(const float* scores, const float* bias, int count) noexcept nogil:
    cdef int i, winner = 0
    cdef float score, top = scores[0] + bias[0]
    for i in range(1, count):
        score = scores[i] + bias[i]
        winner = i if score > top else winner
        top = score if score > top else top
    return winner


cdef inline bint has(uint32_t bits, int kind) noexcept nogil:
    return bits >> (kind & 31) & 1


cdef inline float share(float x) noexcept nogil:
    # exp(x) for x <= 0, as the 32nd power of a series, good to 1e-5 where it matters.
    # It has no branch, so loops over it vectorise, and gives the same bits on every processor.
    cdef float r = (x if x > -20 else <float> -20) * <float> (1.0 / 32)
    r = <float> 1 + r * (<float> 1 + r * (<float> 0.5 + r * (<float> (1.0 / 6) + r * (
        <float> (1.0 / 24) + r * <float> (1.0 / 120)
    ))))
    r *= r
    r *= r
    r *= r
    r *= r
    return r * r


cdef float log_normaliser(const float* scores, const float* bias, int count) noexcept nogil:
    # Four independent accumulators, because a single one would be a chain of dependent operations.
    cdef float block[64]
    cdef float tops[4]
    cdef float totals[4]
    cdef float top
    cdef int start, size, i, lane
    for lane in range(4):
        tops[lane], totals[lane] = scores[count - 1] + bias[count - 1], 0
    for i in range(0, count - 4, 4):
        for lane in range(4):
            tops[lane] = max(tops[lane], scores[i + lane] + bias[i + lane])
    for i in range(max(count - 4, 0), count):
        tops[0] = max(tops[0], scores[i] + bias[i])
    top = max(max(tops[0], tops[1]), max(tops[2], tops[3]))
    for start in range(0, count, 64):
        size = min(count - start, 64)
        memset(block, 0, sizeof(block))
        for i in range(size):
            block[i] = share(scores[start + i] + bias[start + i] - top)
        for i in range(0, size, 4):
            for lane in range(4):
                totals[lane] += block[i + lane]
    return top + <float> log((totals[0] + totals[1]) + (totals[2] + totals[3]))


cdef inline void score(Linear layer, const char* hidden, int count, float* out) noexcept nogil:
    layer.multiply(hidden, layer.input_size, count, out, layer.stride, False)


cdef class Output:
    """The flat softmax: scores every class, and takes the best that is legal."""

    def __init__(self, offsets, Linear classes not None, heads, bias):
        self.offsets = offsets
        self.classes, self.heads = classes, Linears(heads)
        self.bias = bias
        self.n_types = len(offsets) - 1
        self.n_classes = classes.width

    cdef int prepare(self, Workspace work) except -1 nogil:
        work.floats(SCORES, LANES + OVERRUN, self.classes.stride + self.n_types)
        work.floats(PRODUCTS, 1, self.n_types + OVERRUN)
        work.room(GROUPED, LANES * self.classes.input_size)
        work.room(CANDIDATES, (self.n_classes + 1) * sizeof(Candidate))
        work.integers(MEMBERS, self.n_types + LANES)
        return 0

    cdef void choose(
        self, Workspace work, const char* hidden, int count, const uint32_t* legal,
        int32_t* chosen,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef int row, kind, first, leader, winner
        score(self.classes, hidden, count, scores)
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
            scores += self.classes.stride

    cdef void choose_labels(
        self, Workspace work, const char* hidden, int count, const int32_t* types,
        int32_t* chosen,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef char* grouped = <char*> work.scratch[<int> GROUPED].data
        cdef size_t width = self.classes.input_size
        cdef int32_t members[LANES]
        cdef int32_t labels[LANES + OVERRUN]
        cdef int kind, first, size, row, n_members, i
        # A list of the rows of each type, so that each row is looked at once.
        cdef int32_t* first_member = <int32_t*> work.scratch[<int> MEMBERS].data
        cdef int32_t* next_member = first_member + self.n_types
        memset(first_member, -1, self.n_types * sizeof(int32_t))
        for row in range(count - 1, -1, -1):
            next_member[row] = first_member[types[row]]
            first_member[types[row]] = row
            chosen[row] = self.offsets[types[row]]
        for kind in range(self.n_types):
            first = self.offsets[kind]
            size = self.offsets[kind + 1] - first
            row, n_members = first_member[kind], 0
            if size < 2 or row < 0:
                continue
            while row >= 0:
                memcpy(grouped + n_members * width, hidden + row * width, width)
                members[n_members] = row
                n_members += 1
                row = next_member[row]
            (<Linear> self.heads.at(kind)).best(grouped, n_members, NULL, scores, labels)
            for i in range(n_members):
                chosen[members[i]] += labels[i]

    cdef int candidates(
        self, Workspace work, const char* hidden, uint32_t legal, uint32_t wanted, float most,
        Candidate* out,
    ) noexcept nogil:
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef float* types = <float*> work.scratch[<int> PRODUCTS].data
        cdef const float* labels
        cdef float top = -INFINITY, total = 0, of_type, normaliser, of_label
        cdef int kind, first, size, i, count = 0
        self.score_types(hidden, legal, scores, types)
        for kind in range(self.n_types):
            if has(legal, kind):
                top = max(top, types[kind])
        for kind in range(self.n_types):
            if has(legal, kind):
                total += share(types[kind] - top)
        total = <float> log(total)
        for kind in range(self.n_types):
            first, size = self.offsets[kind], self.offsets[kind + 1] - self.offsets[kind]
            if not has(wanted, kind):
                continue
            of_type = total + (top - types[kind])
            if of_type > most:
                continue
            if size == 1:
                out[count] = Candidate(first, kind, of_type, 0)
                count += 1
                continue
            labels = self.score_labels(hidden, kind, scores)
            normaliser = log_normaliser(labels, &self.bias[first], size)
            for i in range(size):
                of_label = normaliser - (labels[i] + self.bias[first + i])
                if not of_type + of_label > most:
                    out[count] = Candidate(first + i, kind, of_type, of_label)
                    count += 1
        return count

    cdef void score_types(
        self, const char* hidden, uint32_t legal, float* scores, float* out
    ) noexcept nogil:
        cdef int kind, first
        score(self.classes, hidden, 1, scores)
        for kind in range(self.n_types):
            if has(legal, kind):
                first = self.offsets[kind]
                out[kind] = log_normaliser(
                    scores + first, &self.bias[first], self.offsets[kind + 1] - first
                )

    cdef const float* score_labels(
        self, const char* hidden, int kind, float* scores
    ) noexcept nogil:
        return scores + self.offsets[kind]


@cython.final
cdef class Hierarchical(Output):
    """Zhou's hierarchical softmax: the best legal type first, then only that type's labels."""

    def __init__(self, offsets, classes, heads, bias, Linear types not None, type_bias):
        super().__init__(offsets, classes, heads, bias)
        self.types = types
        self.type_bias = type_bias

    cdef void choose(
        self, Workspace work, const char* hidden, int count, const uint32_t* legal,
        int32_t* chosen,
    ) noexcept nogil:
        cdef int32_t types[LANES + OVERRUN]
        self.types.best(hidden, count, legal, <float*> work.scratch[<int> SCORES].data, types)
        self.choose_labels(work, hidden, count, types, chosen)

    cdef void score_types(
        self, const char* hidden, uint32_t legal, float* scores, float* out
    ) noexcept nogil:
        cdef int kind
        score(self.types, hidden, 1, out)
        for kind in range(self.n_types):
            out[kind] += self.type_bias[kind]

    cdef const float* score_labels(
        self, const char* hidden, int kind, float* scores
    ) noexcept nogil:
        score(<Linear> self.heads.at(kind), hidden, 1, scores)
        return scores
