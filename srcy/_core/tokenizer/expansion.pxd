# The words of one token.

from libc.stdint cimport int32_t, uint8_t, uint32_t

from srcy._core.text.characters cimport UPPER, classify, decode

cdef enum:
    MAX_WORDS = 8        # in one token
    MAX_LETTERS = 48     # of a token whose clitics are looked for
    MAX_AFFIX = 20       # characters of an affix, and of its words with a space between each two

cdef struct Expansion:
    int count                 # words, at least 1
    bint separate             # each word is a token of its own; then they are slices of the text
    const uint8_t* spelling   # the words, run together: in the text, in a table or in `room`
    int32_t ends[MAX_WORDS]   # where each word ends in spelling
    uint8_t room[4 * (MAX_LETTERS + 2 * MAX_AFFIX)]


cdef inline int letter_case(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    # 0 for lower case, 1 for title case, 2 for upper case.
    cdef uint32_t code
    cdef int length = decode(text, size, &code)
    if classify(code) != UPPER:
        return 0
    if length < size:
        decode(text + length, size - length, &code)
        if classify(code) == UPPER:
            return 2
    return 1
