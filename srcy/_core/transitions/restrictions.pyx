cimport cython

from srcy._core.text.lexicon cimport folded_hash

from .arc_standard cimport LEFT_ARC, RIGHT_ARC
from .shift_reduce cimport UNARY
from .state cimport HEAD, LEFT_CHILD, RIGHT_CHILD, Node, stacked

from srcy._core.text.lexicon import word_key


@cython.final
cdef class ClosedClasses:
    def __init__(self, groups, lists):
        self.groups = groups
        self.members = HashTable([
            <uint64_t> word_key(word) + <uint64_t> number
            for number, words in enumerate(lists)
            for word in words
        ])

    cdef bint permits(self, int32_t choice, Text word) noexcept nogil:
        cdef int32_t group = self.groups[choice]
        return group < 0 or self.members.find(folded_hash(word) + group) >= 0


cdef class ActionRestrictions:
    cdef bint permits(
        self, const State* state, int32_t action, int32_t kind, const int32_t* tags,
        const Text* words,
    ) noexcept nogil:
        return True

    cdef void note(
        self, State* state, int32_t action, int32_t node, const int32_t* tags
    ) noexcept nogil:
        pass


@cython.final
cdef class ArcRestrictions(ActionRestrictions):
    def __init__(self, labels, bans, ClosedClasses closed not None, uint64_t fixed):
        self.labels = labels
        self.bans = bans
        self.closed = closed
        self.fixed = fixed

    cdef bint permits(
        self, const State* state, int32_t action, int32_t kind, const int32_t* tags,
        const Text* words,
    ) noexcept nogil:
        if kind != LEFT_ARC and kind != RIGHT_ARC:
            return True
        cdef int32_t word = stacked(state, kind == LEFT_ARC)
        cdef int32_t head = stacked(state, kind != LEFT_ARC)
        cdef const Node* below = &state.nodes[word]
        cdef const Node* above = &state.nodes[head]
        cdef bint leaf = (below.link[<int> LEFT_CHILD] | below.link[<int> RIGHT_CHILD]) == 0
        cdef int roles = <int> TAG | <int> LEAF_TAG * leaf | <int> (LEFT if word < head else RIGHT)
        roles |= <int> UNFIXED_TAG * (below.dependents & self.fixed == 0)
        return (
            self.bans[action, tags[below.token]] & roles
            | self.bans[action, tags[above.token]] & <int> HEAD_TAG
            | self.labels[action, 1] & above.dependents
            | self.labels[action, 2] & below.dependents
        ) == 0 and self.closed.permits(action, words[below.token])

    cdef void note(
        self, State* state, int32_t action, int32_t node, const int32_t* tags
    ) noexcept nogil:
        # Only an arc's action has a bit, so node 0 stays empty.
        state.nodes[state.nodes[node].link[<int> HEAD]].dependents |= self.labels[action, 0]


@cython.final
cdef class PhraseRestrictions(ActionRestrictions):
    def __init__(self, bits, barred):
        self.bits = bits
        self.barred = barred

    cdef bint permits(
        self, const State* state, int32_t action, int32_t kind, const int32_t* tags,
        const Text* words,
    ) noexcept nogil:
        if self.barred[action] == 0:
            return True
        cdef uint64_t children = self.bare(state, stacked(state, 0), tags)
        if kind != UNARY:
            children |= self.bare(state, stacked(state, 1), tags)
        return self.barred[action] & children == 0

    cdef void note(
        self, State* state, int32_t action, int32_t node, const int32_t* tags
    ) noexcept nogil:
        cdef Node* made = &state.nodes[node]
        if made.temporary:
            made.dependents = (
                self.bare(state, made.link[<int> LEFT_CHILD], tags)
                | self.bare(state, made.link[<int> RIGHT_CHILD], tags)
            )

    cdef uint64_t bare(self, const State* state, int32_t node, const int32_t* tags) noexcept nogil:
        # The tags of the words that this node would make direct children of its parent.
        cdef const Node* child = &state.nodes[node]
        return self.bits[tags[child.token]] if node <= state.n_words else child.dependents
