# Word segmentation for scripts without spaces: a linear-chain CRF gives each unit, which is mostly
# one character, its position in a token. Model files depend on every feature template.

cimport cython
from libc.stdint cimport int8_t, uint8_t

from srcy._core.tokenizer.dictionary cimport Dictionary
from srcy._core.tokenizer.units cimport Unit

cdef enum Position:
    BEGIN
    SINGLE
    MIDDLE  # this and END go on from the unit before
    END
    POSITIONS

cdef enum:
    LONGEST_WORD = 8  # units of a word that is looked up
    UNIT_FEATURES = 38

# One dictionary's matches at a unit. In a set of lengths, bit n means a word of n + 1 units.
cdef struct Matches:
    uint8_t begins, ends            # the lengths of the words that begin and end here
    uint8_t first_class, last_class  # of the longest of each
    uint8_t unit_class               # of the unit as a word
    uint8_t around                  # length of the longest word that has it inside

# No larger than a Unit, so that an array of Units can be reused for these.
cdef struct Cell:
    Matches treebank, listed
    uint8_t script
    uint8_t previous[<int> POSITIONS]  # the best position of the unit before, given this one's


@cython.final
cdef class WordSegmenter:
    cdef Dictionary treebank  # the training words
    cdef Dictionary listed    # words from elsewhere, whose conventions can differ
    # (a power of two, POSITIONS). Row p also scores the transitions from position p.
    cdef const int8_t[:, ::1] weights

    # Sets `joined`. `joinable` is by gap_class, and `cells` is scratch, padded as `units` is.
    cdef void mark_joins(
        self, Unit* units, Py_ssize_t count, const uint8_t* joinable, Cell* cells
    ) noexcept nogil
