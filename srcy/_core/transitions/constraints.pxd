# What a caller has fixed about the trees of one batch. srcy.parser.constraints checks that some
# tree meets it all, and makes the arrays. They are only read, so all of a beam's states share them.

from libc.stdint cimport int32_t, uint32_t

from .state cimport State


# Words are numbered as in a State: from 1 in each sentence, with 0 for none.
cdef struct GivenWord:
    int32_t head               # 0 for the root, or -1 if it is free
    int32_t label              # the id of its label, or -1
    int32_t first_dependent    # its given dependents, from left to right
    int32_t next_sibling
    int32_t reach              # see srcy.parser.constraints
    int32_t span               # the innermost one that holds it


cdef struct GivenSpan:
    int32_t first, last
    int32_t parent    # -1 for the span that every sentence has over all its words
    int32_t label     # a row of SpanConstraints.has_label, or -1


cdef class Constraints:
    cdef const int32_t[:, ::1] words    # [tokens + 1] GivenWord
    cdef const int32_t[:, ::1] spans    # GivenSpan

    # Returns the legal types after which the constraints can still be met. There is always one.
    cdef uint32_t narrow(self, State* state, uint32_t legal) noexcept nogil
    # Whether an action of one of those types is allowed. If none is, the decoder may take any.
    cdef bint permits(self, const State* state, int32_t kind, int32_t label) noexcept nogil

    cdef inline const GivenWord* words_of(self, const State* state) noexcept nogil:
        return <const GivenWord*> &self.words[state.nodes[1].token - 1, 0]

    cdef inline const GivenSpan* span(self, int32_t index) noexcept nogil:
        return <const GivenSpan*> &self.spans[index, 0]
