# Things that stay whole in every language, and that treebanks have too few of to teach.
#
# Each function looks at text[position], reads no further than size, and returns where the match
# ends, or 0 for none.

from libc.stdint cimport uint8_t


# Matches a URL, e-mail address, file name, path, hashtag or @name. It is called at the first of : .
# / @ # so that plain words are read only once. The match's start, at or after floor, goes to
# start[0].
cdef Py_ssize_t match_address(
    const uint8_t* text, Py_ssize_t floor, Py_ssize_t position, Py_ssize_t size, bint revised,
    Py_ssize_t* start,
) noexcept nogil

cdef Py_ssize_t match_emoticon(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, bint spaced
) noexcept nogil

# A pictograph with its skin tone, joined pictographs and selectors; a flag; a keycap.
cdef Py_ssize_t match_emoji(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil

# An ISO 8601 date, with its time and zone: 2024-03-09, 2024-03-09T14:05:00+01:00.
cdef Py_ssize_t match_date(const uint8_t* text, Py_ssize_t position, Py_ssize_t size) noexcept nogil

# Superscript digits, with the commas and dashes between them.
cdef Py_ssize_t match_superscript(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil

# Whether the backtick at position > 0 is typed for an apostrophe, and does not mark code.
cdef bint is_inner_backtick(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return c"a" <= byte | 0x20 <= c"z"


cdef inline bint is_alphanumeric(uint8_t byte) noexcept nogil:
    return is_letter(byte) or c"0" <= byte <= c"9"
