# What the gold trees never have. srcy.model.restrictions makes the arrays.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from srcy._core.text.hash_table cimport HashTable
from srcy._runtime.vector cimport Text

from .state cimport State

# Why an action may not make an arc, given a tag.
cpdef enum Ban:
    TAG = 1         # it is the dependent's
    LEAF_TAG = 2    # it is the dependent's, which has none of its own
    HEAD_TAG = 4
    LEFT = 8        # whatever the tag, the dependent is left of its head
    RIGHT = 16
    UNFIXED_TAG = 32    # it is the dependent's, which heads no fixed expression


@cython.final
cdef class ClosedClasses:
    # Tags or actions that only some words can have.
    cdef const int32_t[::1] groups    # [classes] the number of its list of words, or -1
    cdef HashTable members            # the folded hash of each word, plus its list's number

    cdef bint permits(self, int32_t choice, Text word) noexcept nogil


cdef class ActionRestrictions:
    # tags and words are by token.
    cdef bint permits(
        self, const State* state, int32_t action, int32_t kind, const int32_t* tags,
        const Text* words,
    ) noexcept nogil
    # Call after each action, with the node that it labelled.
    cdef void note(
        self, State* state, int32_t action, int32_t node, const int32_t* tags
    ) noexcept nogil


@cython.final
cdef class ArcRestrictions(ActionRestrictions):
    # [actions, 3] label masks: the action's label, the siblings that it bars, the dependents that
    # it bars
    cdef const uint64_t[:, ::1] labels
    cdef const uint8_t[:, ::1] bans    # [actions, tags + 1]
    cdef ClosedClasses closed
    cdef uint64_t fixed                # the bit of that label


@cython.final
cdef class PhraseRestrictions(ActionRestrictions):
    cdef const uint64_t[::1] bits      # [tags + 1] each tag's, or 0
    cdef const uint64_t[::1] barred    # [actions] the tags that its phrase cannot have as children

    cdef uint64_t bare(self, const State* state, int32_t node, const int32_t* tags) noexcept nogil
