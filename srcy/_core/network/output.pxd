# The softmax layers. The classes (actions, tags, ...) are sorted by type, and type t owns those
# from offsets[t] to offsets[t + 1]. Every call takes count <= LANES hidden rows.
# Scores only rank: whatever they are, NaN included, the choice is a class of a legal type.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from srcy._core.linalg.linear cimport Linear, Linears
from srcy._core.workspace cimport Workspace


# A class with two negative log-probabilities: of its type among the legal types, and of its label
# within that type.
cdef struct Candidate:
    int32_t choice, kind
    float type_surprisal, label_surprisal


cdef class Output:
    cdef const int32_t[::1] offsets      # [types + 1]
    cdef Linear classes                  # scores them all
    cdef Linears heads                   # for each type, scores its own
    cdef const float[::1] bias           # [classes]
    cdef int n_types, n_classes

    cdef int prepare(self, Workspace work) except -1 nogil
    # legal[i] has a bit for each type that row i may take. It has OVERRUN places to spare.
    cdef void choose(
        self, Workspace work, const char* hidden, int count, const uint32_t* legal,
        int32_t* chosen,
    ) noexcept nogil
    # Runs only the label head of each row's given type.
    cdef void choose_labels(
        self, Workspace work, const char* hidden, int count, const int32_t* types,
        int32_t* chosen,
    ) noexcept nogil
    # Lists one row's classes of the wanted types, in order, and returns their number. It may leave
    # out those whose total surprisal is over `most`. With up to 32 types, the masks are as for
    # choose.
    cdef int candidates(
        self, Workspace work, const char* hidden, uint32_t legal, uint32_t wanted, float most,
        Candidate* out,
    ) noexcept nogil
    # The log of each legal type's unnormalised probability. A flat softmax leaves all its scores.
    cdef void score_types(
        self, const char* hidden, uint32_t legal, float* scores, float* out
    ) noexcept nogil
    # The scores of one type's classes, without the bias.
    cdef const float* score_labels(
        self, const char* hidden, int kind, float* scores
    ) noexcept nogil


@cython.final
cdef class Hierarchical(Output):
    # In this class, choose takes legal == NULL to allow every type, and there may then be over 32.
    cdef Linear types
    cdef const float[::1] type_bias
