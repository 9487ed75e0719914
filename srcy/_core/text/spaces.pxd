# What writers must know of a text before they can write it as it is.

from libc.stdint cimport uint8_t, uint32_t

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
    cdef Py_ssize_t at = 0
    cdef uint32_t code
    while at < text.size:
        at += decode(text.data + at, text.size - at, &code)
        if code < lowest or (code >= 0x80 and (is_space(code) or is_surrogate(code))):
            return False
    return text.size > 0
