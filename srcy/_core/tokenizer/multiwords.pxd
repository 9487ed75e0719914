# Tokens that stand for several words: `du`, `didn't`.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from srcy._core.text.hash_table cimport HashTable
from srcy._core.tokenizer.affixes cimport Affixes
from srcy._core.tokenizer.expansion cimport MAX_WORDS, Expansion
from srcy._core.tokenizer.units cimport Unit

cdef enum:
    SIEVE_BITS = 12

cdef struct Entry:
    int32_t count
    uint8_t separate
    uint8_t ambiguous            # the context decides whether it applies
    uint8_t sliced               # the words spell the token
    int32_t spellings[3]         # unless sliced: offsets of the lower, title and upper case words
    int32_t sizes[3][MAX_WORDS]  # bytes a word in each case, or if sliced, characters in [0]


@cython.final
cdef class Multiwords:
    cdef HashTable forms
    cdef uint8_t sieve[1 << SIEVE_BITS]  # by a key's top bits: whether any form has them
    cdef Entry* entries
    cdef bytes spelling_bytes
    cdef const uint8_t* spellings
    cdef const float[::1] weights
    cdef Affixes affixes  # or None

    # Hashes of the suffixes, read backwards, and of all their shorter endings, so a search can
    # stop.
    cdef HashTable suffixes
    cdef const int32_t[:, ::1] cuts  # (suffixes, 2): characters to cut or -1 for no rule; separate
    cdef bint cuts_plain             # whether a token of letters alone can have a clitic
    cdef bint revised

    cdef inline bint passes_over(self, const Unit* token) noexcept nogil:
        # A quick test that finds most of the tokens that are one word, spelled as in the text.
        return not (
            self.sieve[token.key >> 64 - SIEVE_BITS] | token.gapped
            | (token.length > 1) & (self.cuts_plain | (not token.plain))
        )

    # The token lies in a padded array.
    cdef void expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil

    # Writes the words of the form at this position (counted from the last), in the token's case or
    # not.
    cdef void write_words(
        self, const uint8_t* text, const Unit* token, int32_t position, bint recase, Expansion* out
    ) noexcept nogil

    cdef void cut_suffixes(self, Expansion* out) noexcept nogil
