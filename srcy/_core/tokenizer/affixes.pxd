# Cuts clitics off both ends of any token.
#
# A reading of a token is a prefix rule, a suffix rule and the stem between them. A rule rewrites
# its end of the token as clitics and, perhaps, the near end of the stem. A log-linear model ranks
# the readings. Model files depend on every feature template.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from srcy._core.text.hash_table cimport HashTable
from srcy._core.tokenizer.dictionary cimport Dictionary
from srcy._core.tokenizer.expansion cimport MAX_AFFIX, MAX_LETTERS, Expansion
from srcy._core.tokenizer.units cimport Unit

cdef enum:
    MAX_MATCHES = 12  # rules for one end of a token, with the empty one
    MAX_READINGS = 2 * MAX_MATCHES * MAX_MATCHES
    READING_FEATURES = 32

cdef struct Rule:
    uint64_t written   # key of what it matches, read from the token's end inwards
    uint64_t name      # key of the whole rule, or 0 for the empty one
    uint64_t nearest   # key of the clitic next to the stem, with the stem's share
    int32_t length     # characters matched
    int32_t clitics
    int32_t size       # of `words`
    int32_t shared     # characters of `words` that belong to the stem
    bint sliced        # whether the words spell what it matches
    uint32_t words[2][MAX_AFFIX]  # in lower and upper case, with spaces between them

cdef struct Letters:
    int count
    uint32_t codes[MAX_LETTERS]      # folded
    int32_t starts[MAX_LETTERS + 1]  # bytes of the text

cdef struct Reading:
    const Rule* prefix
    const Rule* suffix
    bint unaccented  # whether the stem loses its acute accent, as in Spanish `dámelo`


@cython.final
cdef class Affixes:
    cdef Rule* rules  # the empty one, then each end's, with those that match alike together
    cdef HashTable prefixes, suffixes  # from `written` to the rule's position
    cdef int longest[2]
    cdef bint drops_accents
    cdef Dictionary dictionary
    cdef const float[::1] weights

    # Changes `out`, which holds the whole token, if the best reading has several words.
    cdef void expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil

    # Returns how many readings there are. The first leaves the token whole.
    cdef int find_readings(
        self, const uint8_t* text, const Unit* token, Letters* letters, Reading* readings
    ) noexcept nogil
    cdef int match(self, const Letters* letters, bint at_end, const Rule** found) noexcept nogil
    cdef void features(
        self, const uint8_t* text, const Unit* token, const Letters* letters, Reading reading,
        uint32_t* hashes,
    ) noexcept nogil


cdef void write_reading(
    const uint8_t* text, const Letters* letters, Reading reading, Expansion* out
) noexcept nogil
