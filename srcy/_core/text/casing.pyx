"""Case tables, filled at import by asking Python's own string methods."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from .characters cimport decode


cdef extern from "Python.h":
    bint PY_LITTLE_ENDIAN
    str PyUnicode_DecodeUTF32(const char* data, Py_ssize_t size, const char* errors, int* order)

cdef enum:
    # No letter past the first two planes has a case. The start of plane 14, whose tags and
    # selectors a final sigma looks past, follows them in the tables.
    TWO_PLANES = 0x20000
    PLANE_14 = 0xE0000
    TABLE_SIZE = TWO_PLANES + 0x200
    BLOCK = 128
    MAX_CASED = 1 << 13
    SIGMA = 0x3A3


cdef struct Cased:
    uint8_t spellings[4][8]    # by Case: the size in bytes, then the UTF-8
    uint8_t cases              # HAS_LOWER or HAS_UPPER

cdef Cased cased[MAX_CASED]
cdef uint16_t rows[TABLE_SIZE]    # of `cased`, or 0
cdef uint8_t ignorable[TABLE_SIZE]


cdef str text_of(const uint32_t* codes, Py_ssize_t count):
    cdef int order = -1 if PY_LITTLE_ENDIAN else 1    # or U+FEFF would be taken for a mark
    return PyUnicode_DecodeUTF32(<const char*> codes, 4 * count, "surrogatepass", &order)


cdef int note_cases(str block, uint32_t first, int count) except -1:
    cdef bytes spelling
    cdef str character
    for code, character in enumerate(block, first):
        if character.islower() or character.istitle():
            count += 1
            rows[code] = count
            cased[count].cases = HAS_LOWER if character.islower() else HAS_UPPER
            # Python gives İ, alone of all letters, a longer lower case: an i with a second dot.
            for case, text in enumerate(
                (character.lower()[0], character, character.title(), character.upper())
            ):
                spelling = text.encode()
                cased[count].spellings[case][0] = len(spelling)
                memcpy(&cased[count].spellings[case][1], <const char*> spelling, len(spelling))
    return count


cdef int note_ignorable(const uint32_t* codes, uint32_t first) except -1:
    # Python does not publish the property Case_Ignorable, but a final sigma shows it: Σ looks past
    # such an x, to the 0 of AΣx0 if x has a case, and to the A of AΣxA if it has none.
    cdef uint32_t probes[<int> BLOCK][4]
    cdef int i
    for i in range(<int> BLOCK):
        probes[i][0], probes[i][1] = c"A", SIGMA
        probes[i][2] = codes[i] if codes[i] != 0x130 else c"I"    # whose lower case is longer
        probes[i][3] = c"0" if rows[first + i] else c"A"
    cdef str lowered = text_of(probes[0], 4 * BLOCK).lower()
    for i in range(<int> BLOCK):
        ignorable[first + i] = (lowered[4 * i + 1] == "ς") == (rows[first + i] != 0)
    return 0


cdef void fill_tables() except *:
    cdef uint32_t codes[<int> BLOCK]
    cdef uint32_t first, i
    cdef int count = 0
    for first in range(0, <uint32_t> TABLE_SIZE, <uint32_t> BLOCK):
        # Ideographs, Hangul syllables, surrogates and private use.
        if 0x3400 <= first < 0xA000 or 0xAC00 <= first < 0xFB00:
            continue
        for i in range(<uint32_t> BLOCK):
            codes[i] = first + i + (0 if first < TWO_PLANES else PLANE_14 - TWO_PLANES)
        block = text_of(codes, BLOCK)
        if not ((block + "a").islower() and (block + "A").isupper()):
            count = note_cases(block, first, count)
        note_ignorable(codes, first)


fill_tables()


cdef inline uint32_t place_of(uint32_t code) noexcept nogil:
    if code < TWO_PLANES:
        return code
    code -= PLANE_14 - TWO_PLANES
    return code if TWO_PLANES <= code < TABLE_SIZE else 0


cdef bint cased_follows(Text word, Py_ssize_t at) noexcept nogil:
    cdef uint32_t code
    while at < word.size:
        at += decode(word.data + at, word.size - at, &code)
        if not ignorable[place_of(code)]:
            return rows[place_of(code)] != 0
    return False


cdef Text recase(Text word, Case case, uint8_t* room) noexcept nogil:
    cdef Py_ssize_t at = 0, size = 0
    cdef uint32_t code
    cdef int length, row
    cdef bint after_cased = False
    cdef const uint8_t* spelling
    if case == KEEP:
        return word
    while at < word.size:
        length = decode(word.data + at, word.size - at, &code)
        row = rows[place_of(code)]
        spelling = cased[row].spellings[<int> case]
        if code == SIGMA and case == LOWER and after_cased and not cased_follows(word, at + length):
            spelling = <const uint8_t*> b"\x02\xcf\x82"
        if length == 1:
            room[size] = spelling[1] if row else word.data[at]
            size += 1
        elif row:
            memcpy(room + size, spelling + 1, spelling[0])
            size += spelling[0]
        else:
            memcpy(room + size, word.data + at, length)
            size += length
        if not ignorable[place_of(code)]:
            after_cased = row != 0
        if case == CAPITAL:
            case = LOWER
        at += length
    return Text(room, size)


cdef Text straighten(Text word, uint8_t* room) noexcept nogil:
    cdef Py_ssize_t at = 0, size = 0
    cdef uint32_t code
    cdef int length
    while at < word.size:
        length = decode(word.data + at, word.size - at, &code)
        if length < word.size and code in (
            0x60, 0xB4, 0x2B9, 0x2BC, 0x2018, 0x2019, 0x201B, 0x2032, 0xFF07
        ):
            room[size] = c"'"
            size += 1
        else:
            memcpy(room + size, word.data + at, length)
            size += length
        at += length
    return Text(room, size)


cdef int cases_in(Text word) noexcept nogil:
    cdef Py_ssize_t at = 0
    cdef uint32_t code
    cdef int cases = 0
    while at < word.size:
        at += decode(word.data + at, word.size - at, &code)
        cases |= cased[rows[place_of(code)]].cases
    return cases


def straightened(str text not None):
    """`straighten` for a str."""
    cdef bytes data = text.encode("utf-8", "surrogatepass")
    cdef bytearray room = bytearray(data)
    cdef Text word = straighten(Text(<const uint8_t*> data, len(data)), room)
    return word.data[: word.size].decode("utf-8", "surrogatepass")


def recased(str text not None, Case case):
    """`recase` for a str."""
    cdef bytes data = text.encode("utf-8", "surrogatepass")
    cdef bytearray room = bytearray(GROWTH * len(data))
    cdef Text word = recase(Text(<const uint8_t*> data, len(data)), case, room)
    return word.data[: word.size].decode("utf-8", "surrogatepass")
