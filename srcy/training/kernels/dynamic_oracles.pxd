from libc.stdint cimport int32_t, uint32_t

from srcy._core.transitions.state cimport State

# An oracle's cost grows faster than the sentence, so longer ones follow their gold actions.
cdef enum:
    MAX_WORDS = 80


cdef struct Gold:
    const State* tree           # the state that the gold actions end in
    const int32_t* actions      # for each of its nodes, the action that labelled it
    const int32_t* types        # of all actions


cdef struct Advice:
    uint32_t best               # a bit for each type that loses least of the gold tree
    int32_t like                # if they build something gold, an action with its label, or -1


ctypedef void (*Oracle)(const Gold*, const State*, uint32_t, Advice*) noexcept nogil

cdef void arc_standard(
    const Gold* gold, const State* state, uint32_t legal, Advice* advice
) noexcept nogil
cdef void shift_reduce(
    const Gold* gold, const State* state, uint32_t legal, Advice* advice
) noexcept nogil
