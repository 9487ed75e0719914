"""Keeps a parser to the arcs and spans that its caller has given."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memmove

from . cimport shift_reduce
from .arc_standard cimport LEFT_ARC, RIGHT_ARC, SHIFT, SWAP
from .shift_reduce cimport LEFT, LEFT_TEMP, RIGHT, RIGHT_TEMP, UNARY
from .state cimport FIRST_WORD, HEAD, LAST_WORD, Node, stacked


cdef class Constraints:
    def __init__(self, words, spans):
        self.words = words
        self.spans = spans

    cdef uint32_t narrow(self, State* state, uint32_t legal) noexcept nogil:
        return legal

    cdef bint permits(self, const State* state, int32_t kind, int32_t label) noexcept nogil:
        return True


cdef inline bint attached(const State* state, int32_t word) noexcept nogil:
    return state.nodes[word].link[<int> HEAD] != 0


cdef int32_t awaited(const State* state, const GivenWord* words, int32_t word) noexcept nogil:
    # The leftmost given dependent that the word has yet to get, or 0.
    cdef int32_t dependent = words[word].first_dependent
    while dependent != 0 and attached(state, dependent):
        dependent = words[dependent].next_sibling
    return dependent


cdef inline bint holds(const GivenSpan* span, int32_t word) noexcept nogil:
    return span.first <= word <= span.last


cdef void bring_to_top(State* state, int depth) noexcept nogil:
    cdef int32_t word = stacked(state, depth)
    memmove(state.stack - depth, state.stack - depth + 1, depth * sizeof(int32_t))
    state.stack[0] = word


@cython.final
cdef class ArcConstraints(Constraints):
    """Given arcs and spans in the arc-standard system.

    An arc is allowed only if some tree, projective or not, can still meet every constraint.
    Whether to shift is only advice, which keeps the tree projective where the constraints let it
    be. If the top two words cannot be joined when the queue is empty, two that can are brought to
    the top.
    """

    cdef uint32_t narrow(self, State* state, uint32_t legal) noexcept nogil:
        cdef const GivenWord* words = self.words_of(state)
        cdef int32_t top = stacked(state, 0), under = stacked(state, 1)
        cdef uint32_t arcs
        if state.n_stacked < 2:
            return legal
        arcs = self.arcs(state)
        if state.n_queued == 0 and arcs == 0:
            self.reorder(state)
            return self.arcs(state)
        if state.n_queued > 0 and (arcs == 0 or self.should_shift(state)):
            arcs |= 1 << SHIFT
        if words[top].span == words[under].span and (
            words[top].head < 0 and words[under].head < 0
            and words[top].first_dependent == 0 and words[under].first_dependent == 0
        ):
            arcs |= 1 << SWAP
        return arcs & legal

    cdef bint permits(self, const State* state, int32_t kind, int32_t label) noexcept nogil:
        cdef int32_t given = self.words_of(state)[stacked(state, kind == LEFT_ARC)].label
        return given < 0 or given == label or (kind != LEFT_ARC and kind != RIGHT_ARC)

    cdef uint32_t arcs(self, const State* state) noexcept nogil:
        cdef int32_t top = stacked(state, 0), under = stacked(state, 1)
        return (
            self.can_attach(state, under, top) << LEFT_ARC
            | self.can_attach(state, top, under) << RIGHT_ARC
        )

    cdef bint can_attach(self, const State* state, int32_t word, int32_t head) noexcept nogil:
        cdef const GivenWord* words = self.words_of(state)
        return (
            (words[word].head < 0 or words[word].head == head)
            and awaited(state, words, word) == 0
            and self.can_reach(state, word, head)
            and self.can_reach(state, head, word)
        )

    cdef bint can_reach(self, const State* state, int32_t word, int32_t other) noexcept nogil:
        # An arc may cross a span's edge only from the one word in it that has no head yet.
        cdef const GivenSpan* span = self.span(self.words_of(state)[word].span)
        cdef int32_t inside
        if holds(span, other):
            return True
        while not holds(self.span(span.parent), other):
            span = self.span(span.parent)
        for inside in range(span.first, span.last + 1):
            if inside != word and not attached(state, inside):
                return False
        return True

    cdef bint should_shift(self, const State* state) noexcept nogil:
        cdef const GivenWord* words = self.words_of(state)
        cdef int32_t front = state.queue[0], word
        cdef int depth
        if not self.can_reach(state, stacked(state, 0), front):
            return False
        # A word with a given arc to a word on its left must become the head of all above it on the
        # stack.
        for depth in range(state.n_stacked):
            word = stacked(state, depth)
            if 0 <= words[word].head < word or 0 < awaited(state, words, word) < word:
                return words[front].reach >= 2 * word
        return True

    cdef void reorder(self, State* state) noexcept nogil:
        cdef int upper, lower
        cdef int32_t a, b
        for lower in range(1, state.n_stacked):
            for upper in range(lower - 1, -1, -1):
                a, b = stacked(state, upper), stacked(state, lower)
                if self.can_attach(state, a, b) or self.can_attach(state, b, a):
                    bring_to_top(state, lower)
                    bring_to_top(state, upper + 1)
                    return


cdef inline const Node* node_at(const State* state, int depth) noexcept nogil:
    return &state.nodes[stacked(state, depth)]


@cython.final
cdef class SpanConstraints(Constraints):
    """Given spans in the shift-reduce system. Each is parsed as if it were a whole sentence."""

    # [given labels, label ids] whether a node's chain has that label. A span has a row only if
    # some UNARY action can put its label on.
    cdef const uint8_t[:, ::1] has_label

    def __init__(self, words, spans, has_label):
        super().__init__(words, spans)
        self.has_label = has_label

    cdef uint32_t narrow(self, State* state, uint32_t legal) noexcept nogil:
        cdef uint32_t temporary = 1 << LEFT_TEMP | 1 << RIGHT_TEMP
        cdef int32_t first = node_at(state, 0).link[<int> FIRST_WORD]
        cdef int32_t last = node_at(state, 0).link[<int> LAST_WORD]
        cdef const GivenSpan* around
        if state.n_stacked == 0:
            return legal
        if legal >> UNARY & 1 and self.wanted_label(state) >= 0:
            return 1 << UNARY
        around = self.innermost(state)
        while around.parent >= 0 and around.first == first and around.last == last:
            around = self.span(around.parent)
        if around.first == first:
            legal &= ~(temporary | 1 << LEFT | 1 << RIGHT)
        if around.last == last:
            legal &= ~(1 << shift_reduce.SHIFT)
            # A temporary node's partner would have to be the next one down.
            if around.first == node_at(state, 1).link[<int> FIRST_WORD] or (
                node_at(state, 2).temporary
            ):
                legal &= ~temporary
        return legal

    cdef bint permits(self, const State* state, int32_t kind, int32_t label) noexcept nogil:
        cdef int32_t row = self.wanted_label(state) if kind == UNARY else -1
        return row < 0 or self.has_label[row, label]

    cdef const GivenSpan* innermost(self, const State* state) noexcept nogil:
        # The innermost of the given spans that hold the top node.
        cdef const Node* top = node_at(state, 0)
        cdef int32_t first = top.link[<int> FIRST_WORD]
        cdef const GivenSpan* span = self.span(self.words_of(state)[first].span)
        while span.last < top.link[<int> LAST_WORD]:
            span = self.span(span.parent)
        return span

    cdef int32_t wanted_label(self, const State* state) noexcept nogil:
        # The row of a label that the top node should have and lacks, or -1.
        cdef const Node* top = node_at(state, 0)
        cdef const GivenSpan* span = self.innermost(state)
        if span.first != top.link[<int> FIRST_WORD] or span.last != top.link[<int> LAST_WORD]:
            return -1
        return -1 if span.label < 0 or self.has_label[span.label, top.label] else span.label
