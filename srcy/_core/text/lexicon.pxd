cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from srcy._runtime.vector cimport Text

from .hash_table cimport HashTable

cdef enum:
    # What a word is to the model: its word id, then four suffixes, two prefixes and its shape.
    # Its subwords, if the model has any, follow.
    WORD_IDS = 8


# Points word at the UTF-8 of the plain text, so that a word is the same however it is stored.
# Bytes made on the way go in keep, which must outlive word.
cdef int borrow(str text, Text* word, list keep) except -1


cdef uint64_t hash_bytes(Text word) noexcept nogil
cdef uint64_t folded_hash(Text word) noexcept nogil    # the same as word_key


@cython.final
cdef class Lexicon:
    cdef HashTable forms    # exact spellings, in order of frequency
    cdef HashTable words    # folded spellings
    cdef uint64_t buckets   # rows of the hashed affix embedding
    cdef bint characters    # take the place of the longer affixes
    cdef int subwords       # slots for them, after the WORD_IDS

    # Both count from 1, and give 0 for what the model has not seen. A lookup never adds anything.
    cdef int32_t find_form(self, uint64_t bytes_hash) noexcept nogil
    cdef void describe(self, Text word, int32_t* ids) noexcept nogil
