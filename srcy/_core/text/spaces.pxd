# What writers must know of a text before they can write it as it is.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from srcy._runtime.vector cimport Text

from .characters cimport decode


cdef inline bint is_space(uint32_t code) noexcept nogil:
    # As `str.isspace`.
    return (
        9 <= code <= 13 or 28 <= code <= 32 or 0x2000 <= code <= 0x200A
        or code in (0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)
    )


cdef inline bint is_surrogate(uint32_t code) noexcept nogil:
    return 0xD800 <= code <= 0xDFFF


cdef inline bint is_plain(Text text, uint8_t lowest) noexcept nogil:
    # Whether it is not empty, and has no byte under `lowest`, no surrogate, and no white space
    # from outside ASCII.
    cdef uint64_t ones = 0x0101010101010101, eight, found = 0
    cdef Py_ssize_t at
    cdef uint32_t code
    # Any other byte than ASCII from `lowest` up sets its top bit, as it is or when subtracted from.
    if text.size >= 8:
        for at in range(0, text.size, 8):
            memcpy(&eight, text.data + min(at, text.size - 8), 8)
            found |= eight | (eight - lowest * ones)
    else:
        for at in range(text.size):
            found |= text.data[at] | <uint8_t> (text.data[at] - lowest)
    at = 0
    while found & (0x80 * ones) and at < text.size:
        at += decode(text.data + at, text.size - at, &code)
        if code < lowest or (code >= 0x80 and (is_space(code) or is_surrogate(code))):
            return False
    return text.size > 0
