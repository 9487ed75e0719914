# Memory that keeps its contents as it grows, for output whose size is not known beforehand.

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcmp, memcpy, strlen

from .memory cimport out_of_memory

cdef enum:
    SLACK = 8    # bytes that can be read or written past the end of a vector


# UTF-8 with no terminator. A lone surrogate is encoded like any other code point.
cdef struct Text:
    const uint8_t* data
    Py_ssize_t size


# It starts as zeros, and its owner frees `data`. Sizes are in bytes.
cdef struct Vector:
    uint8_t* data
    Py_ssize_t size, capacity


cdef inline int grow(Vector* vector, Py_ssize_t more) except -1 nogil:
    cdef Py_ssize_t capacity = 2 * (vector.size + more) + 512
    cdef void* data = realloc(vector.data, capacity + SLACK)
    if data == NULL:
        return out_of_memory()
    vector.data, vector.capacity = <uint8_t*> data, capacity
    return 0


cdef inline void* extend(Vector* vector, Py_ssize_t size) except NULL nogil:
    # Adds bytes for the caller to fill. Older pointers into the vector are no longer valid.
    if vector.size + size >= vector.capacity:
        grow(vector, size)
    vector.size += size
    return vector.data + vector.size - size


cdef inline int add(Vector* vector, Text text) except -1 nogil:
    cdef const uint8_t* data = text.data
    cdef Py_ssize_t size = text.size
    cdef uint8_t* end = <uint8_t*> extend(vector, size)
    # Most pieces are a few bytes, which take less time to copy than to call memcpy for.
    if size > 8:
        memcpy(end, data, size)
    elif size >= 4:
        memcpy(end, data, 4)
        memcpy(end + size - 4, data + size - 4, 4)
    elif size > 0:
        end[0], end[size // 2], end[size - 1] = data[0], data[size // 2], data[size - 1]
    return 0


cdef inline int add_checked(
    Vector* vector, Text text, uint8_t lowest, uint8_t odd, uint8_t other
) except -1 nogil:
    # Appends a text that lies in another vector, eight bytes at a time. Returns true only if it is
    # all ASCII from `lowest` up, with no `odd` or `other` byte. Any byte that fails sets a top bit
    # in `found`.
    cdef uint64_t ones = 0x0101010101010101, eight, wanted, found = 0
    cdef const uint8_t* masks = <const uint8_t*> b"\x80\x80\x80\x80\x80\x80\x80\x80\0\0\0\0\0\0\0"
    cdef uint8_t* end = <uint8_t*> extend(vector, text.size)
    cdef Py_ssize_t at
    for at in range(0, text.size, 8):
        memcpy(&eight, text.data + at, 8)
        memcpy(end + at, &eight, 8)
        memcpy(&wanted, masks + 8 - min(text.size - at, 8), 8)
        found |= wanted & (
            eight | eight - lowest * ones
            | ((eight ^ odd * ones) - ones if odd else 0)
            | ((eight ^ other * ones) - ones if other else 0)
        )
    return found == 0


cdef inline int put(Vector* vector, const char* literal) except -1 nogil:
    memcpy(extend(vector, strlen(literal)), literal, strlen(literal))
    return 0


cdef inline int add_number(Vector* vector, int64_t number) except -1 nogil:
    cdef uint64_t size = number if number >= 0 else -<uint64_t> number, rest = size
    cdef Py_ssize_t length = 1 + (number < 0)
    cdef uint8_t* digits
    if 0 <= number < 100:    # with no branch on the number of digits
        digits = <uint8_t*> extend(vector, 1 + (number >= 10))
        digits[0] = c"0" + size // 10
        digits[number >= 10] = c"0" + size % 10
        return 0
    while rest >= 10:
        rest, length = rest // 10, length + 1
    digits = <uint8_t*> extend(vector, length)
    digits[0] = c"-"
    while length > (number < 0):
        length -= 1
        digits[length], size = c"0" + size % 10, size // 10
    return 0


cdef inline Text since(const Vector* vector, Py_ssize_t start) noexcept nogil:
    return Text(vector.data + start, vector.size - start)


cdef inline bint equal(Text a, Text b) noexcept nogil:
    return a.size == b.size and (a.size == 0 or memcmp(a.data, b.data, a.size) == 0)


cdef inline bint is_blank(Text text) noexcept nogil:
    return text.size == 1 and text.data[0] == c"_"


cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size) except NULL


cdef inline Text text_of(str value, list keep) except *:
    # The string's UTF-8, which lives as long as `keep`.
    cdef Text text
    try:
        text.data = <const uint8_t*> PyUnicode_AsUTF8AndSize(value, &text.size)
        keep.append(value)
    except UnicodeEncodeError:
        keep.append(encoded := value.encode(errors="surrogatepass"))
        text = Text(<bytes> encoded, len(encoded))
    return text


cdef inline int add_str(Vector* vector, value) except -1:
    cdef Text text
    try:
        text.data = <const uint8_t*> PyUnicode_AsUTF8AndSize(value, &text.size)
    except UnicodeEncodeError:
        keep = []
        text = text_of(str(value), keep)
    return add(vector, text)


cdef inline str decoded(Text text):
    return PyUnicode_DecodeUTF8(<const char*> text.data, text.size, "surrogatepass")
