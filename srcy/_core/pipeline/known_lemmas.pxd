# Chooses among a word's candidate lemmas with a lexicon. Words come and go in lower case.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text
from .endings cimport Ending

cdef enum:
    LONGEST = 100    # bytes. No longer word, lemma or ending takes part in a search.
    SEARCH_ROOM = 3 * LONGEST
    ANY_UPOS = -1


cdef struct Entry:
    uint64_t key
    int32_t start    # of the lemma, in LemmaTable.text
    uint16_t size, upos


@cython.final
cdef class LemmaTable:
    # A hash table of lemmas by UPOS and a lower-case key: the lemma itself, or an irregular form.
    # It uses open addressing, at most half full. Filling a HashTable would take several times as
    # long.
    cdef int32_t* slots    # an entry's number, from 1, or 0
    cdef size_t mask
    cdef Entry* entries
    cdef Buffer buffers[2]
    cdef const uint8_t* text
    cdef bytes owner

    cdef int32_t* slot(self, uint64_t key, int32_t upos) noexcept nogil
    # Empty if there is none.
    cdef Text find(self, Text key, int32_t upos) noexcept nogil


cdef struct Paradigm:
    int32_t upos
    bint inflected    # most of the tag's words differ from their lemmas
    const Ending* endings    # the commonest first
    Py_ssize_t n_endings


@cython.final
cdef class KnownLemmas:
    cdef LemmaTable lemmas, irregular
    cdef Paradigm* paradigms    # by tag, from 0
    cdef Buffer buffers[2]
    cdef list keep

    # The candidate that is known as `upos`, or else empty. `predicted` is the network's choice.
    cdef Text known(
        self, Text word, int32_t tag, int32_t upos, Ending predicted, uint8_t* room
    ) noexcept nogil
    # The best lemma, known or not. Here and in `known`, `room` must have SEARCH_ROOM bytes.
    cdef Text best(self, Text word, int32_t tag, Ending predicted, uint8_t* room) noexcept nogil
    cdef bint is_usual(self, Ending ending, int32_t tag) noexcept nogil
