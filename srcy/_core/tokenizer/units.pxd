# The tokenizer's first step, the only one made of rules: text to units.
#
# A unit is a stretch of text in which the model never looks for a token boundary: a run of
# letters or of digits, a punctuation mark, an emoji sequence, an address. Units hold every
# visible character, and each starts with one. A token is one or more units, described afresh.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

cdef enum:
    MAX_UNIT_BYTES = 2000  # also the limit on a token, and on a gap inside a paragraph
    PADDING = 8            # EDGE units on each side of an array, so features need no checks

cdef enum Kind:
    EDGE      # outside the paragraph
    SMALL     # starts with a lower-case letter
    CAPITAL
    CASELESS
    NUMBER
    STOP      # a mark that can end a sentence
    FENCE     # a comma, semicolon, bracket or double quote
    SIGN      # any other punctuation or symbol
    ADDRESS   # URL, e-mail address, file name, hashtag or @name
    PICTURE   # emoji or emoticon
    KIND_COUNT

cdef struct Unit:
    uint64_t key     # hash of the folded characters
    uint32_t shape   # hash of the character classes: Xxx, 00:00
    uint32_t suffix  # hash of the last three folded characters
    int32_t start    # bytes from the start of the scan
    int32_t end
    uint8_t kind
    uint8_t spaced   # whether a gap comes before it
    uint8_t length   # characters, at most 255
    uint8_t plain    # whether it has only letters
    uint8_t gapped   # whether it is a token with a gap inside
    uint8_t joined   # whether it belongs to the token of the unit before
    uint8_t raised   # whether it is a citation in superscript digits

cdef enum Newlines:
    AUTO      # a sentence starts where lines.pxd says
    AS_SPACE
    AS_BREAK

cdef struct Rules:
    bint split_caseless  # for scripts written without spaces: each caseless letter is a unit
    bint revised         # the second set of rules and features. A model has learned from one set
    bint unspaced        # the rules of a model with a word segmenter, for addresses and quotes
    Newlines newlines

cdef enum Ending:
    TEXT_END
    PARAGRAPH_END  # a blank line
    LINE_END       # a line break that ends a sentence
    ARRAY_END

cdef struct Scan:
    Py_ssize_t count
    Py_ssize_t position  # where the scan stopped
    Ending ending

# The number of bytes before the first visible character, or size.
cdef Py_ssize_t skip_gap(const uint8_t* text, Py_ssize_t size) noexcept nogil

# Reads up to capacity units of one paragraph. The text starts with a visible character, and
# units has room for PADDING more at each end. It looks at most 2 * MAX_UNIT_BYTES past where it
# stops, and never past a blank line. capacity * 3 * MAX_UNIT_BYTES or size must fit in 31 bits.
cdef Scan scan_units(
    const uint8_t* text, Py_ssize_t size, Rules rules, Unit* units, Py_ssize_t capacity
) noexcept nogil

# The token that the units from first to last make up.
cdef Unit join(
    const uint8_t* text, const Unit* first, const Unit* last, bint revised
) noexcept nogil

# A token's key, for tables that are made from words.
cdef uint64_t key_of(str word) except? 0

cdef void pad(Unit* units, Py_ssize_t count) noexcept nogil


cdef inline uint64_t extend_key(uint64_t key, uint32_t code) noexcept nogil:
    # A key starts at 0. Model files hold keys, so this function can never change.
    return (key + code + 1) * 0x9E3779B97F4A7C15ULL ^ key >> 29


cdef inline Py_ssize_t step_back(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t position
) noexcept nogil:
    # The start of the character before position > start.
    position -= 1
    while position > start and text[position] & 0xC0 == 0x80:
        position -= 1
    return position
