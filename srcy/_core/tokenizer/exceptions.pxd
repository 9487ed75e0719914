# A user's own tokens, which overrule the model.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from srcy._core.text.hash_table cimport HashTable
from srcy._core.tokenizer.expansion cimport Expansion
from srcy._core.tokenizer.multiwords cimport Multiwords
from srcy._core.tokenizer.units cimport Unit

cdef struct Spelling:
    uint64_t written  # hashes of the characters so far
    uint64_t lowered


@cython.final
cdef class Exceptions:
    cdef HashTable spellings
    cdef HashTable openings  # the lowered hash of every prefix, so that a walk can stop
    cdef Multiwords words    # an entry for each spelling

    # Corrects `joined`, so that each exception that starts a token is that token.
    cdef void bind(self, const uint8_t* text, Unit* units, Py_ssize_t count) noexcept nogil

    # Gives the token's words, if it is an exception.
    cdef bint expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil

    cdef int32_t find(self, Spelling spelling) noexcept nogil
