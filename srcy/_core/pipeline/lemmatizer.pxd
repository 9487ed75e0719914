# From a word and its tag to its lemma. docs/layers.md gives the order of the steps.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from srcy._core.text.casing cimport Case
from srcy._core.text.hash_table cimport HashTable
from srcy._core.text.lexicon cimport Lexicon
from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text
from .contractions cimport Contractions
from .endings cimport Ending
from .known_lemmas cimport KnownLemmas

# A lemma's source is one of these, or an index into Lemmatizer.stored.
cdef enum:
    MADE = -2      # bytes that come with the source
    NOT_FOUND = -3


cdef struct Rule:
    Case case
    Ending ending


@cython.final
cdef class Lemmatizer:
    # It never changes, so threads share it.
    cdef readonly list stored       # the lemmas that need no making, as str
    # Maps a form joined with its tag (from 1, or 0 for a user's exception) to a source. MADE means
    # the form itself, and sources below NOT_FOUND number the contractions downwards.
    cdef HashTable dictionary
    cdef int32_t[::1] sources
    cdef bint has_exceptions
    cdef Rule* rules
    cdef Py_ssize_t longest_ending
    cdef Buffer buffer
    cdef list keep

    # None in a model without a lexicon.
    cdef KnownLemmas known
    cdef Contractions contractions
    cdef Lexicon forms
    cdef int32_t name_upos          # PROPN's number
    cdef int32_t[::1] common_tags   # from 0: the largest tags of the other UPOS

    # Returns the source. For MADE, `made` lies in `scratch`, the word or the lemmatizer.
    cdef int32_t find(
        self, Text word, int32_t tag, int32_t rule, bint shouted, Buffer* scratch, Text* made
    ) except? NOT_FOUND nogil
    cdef int32_t recall(self, Text word, int32_t tag, Text* made) noexcept nogil
    cdef int32_t guess(
        self, Text word, int32_t tag, Rule rule, bint shouted, uint8_t* room, size_t part,
        Text* made,
    ) noexcept nogil
    cdef Text as_common_word(self, Text word, Text capital, Text low, uint8_t* room) noexcept nogil
    cdef uint32_t rank(self, Text word) noexcept nogil
