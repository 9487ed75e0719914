cimport cython
from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport bsearch, free, qsort
from libc.string cimport memcpy

from srcy._runtime.vector cimport add_str, decoded, extend, since

from .characters cimport decode

from array import array
from unicodedata import combining, decomposition, normalize

cdef enum:
    FIRST = 0x300      # Only the code points from here, and under END, can change or combine.
    END = 0x30000
    UNSTABLE = 256     # in `kinds`, beside the combining class
    CODE = 0x1FFFFF
    # Hangul: syllables, and their leading consonants, vowels and trailing consonants.
    SYLLABLE = 0xAC00
    LEAD = 0x1100
    VOWEL = 0x1161
    TRAIL = 0x11A7

cdef uint16_t kinds[END]
# Sorted records of a key and its code points. `parts` maps a character to its decomposition, of up
# to four, and `pairs` maps two characters to their composition.
cdef bytes parts = None, pairs = None


cdef int make_tables() except -1:
    global parts, pairs
    cdef uint32_t code
    cdef uint64_t first, second
    split, joined = array("Q"), {}
    for code in range(0xC0, END):
        character = chr(code)
        kinds[code] |= <int> combining(character)
        if kinds[code] & 0xFF or VOWEL <= code < VOWEL + 21 or TRAIL < code < TRAIL + 28:
            kinds[code] |= UNSTABLE
        if (steps := decomposition(character)) and steps[0] != "<":
            split.extend([code, *map(ord, normalize("NFD", character).ljust(4, "\0"))])
            if normalize("NFC", character) != character:
                kinds[code] |= UNSTABLE
            else:
                first, second = [int(step, 16) for step in steps.split()]
                joined[first << 32 | second] = code
                kinds[second] |= UNSTABLE
    pairs = array("Q", [number for pair in sorted(joined.items()) for number in pair]).tobytes()
    parts = split.tobytes()
    return 0


cdef int by_key(const void* left, const void* right) noexcept nogil:
    cdef uint64_t a = (<const uint64_t*> left)[0], b = (<const uint64_t*> right)[0]
    return (a > b) - (a < b)


cdef struct Table:
    const char* records
    size_t count, size

cdef Table parts_table, pairs_table


cdef inline const uint64_t* find(Table table, uint64_t key) noexcept nogil:
    return <const uint64_t*> bsearch(&key, table.records, table.count, table.size, by_key)


cdef inline uint16_t kind_of(uint64_t code) noexcept nogil:
    return kinds[code] if code < END else 0


cdef uint64_t composite(uint64_t first, uint64_t second) noexcept nogil:
    if LEAD <= first < LEAD + 19 and VOWEL <= second < VOWEL + 21:
        return SYLLABLE + ((first - LEAD) * 21 + second - VOWEL) * 28
    if SYLLABLE <= first < SYLLABLE + 11172 and TRAIL < second < TRAIL + 28:
        return first + second - TRAIL if (first - SYLLABLE) % 28 == 0 else 0
    cdef const uint64_t* found = find(pairs_table, first << 32 | second)
    return found[1] if found else 0


cdef int add_code(Vector* text, uint64_t code) except -1 nogil:
    cdef int size = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000), i
    cdef uint8_t* out = <uint8_t*> extend(text, size)
    for i in range(size - 1, 0, -1):
        out[i], code = 0x80 | code & 0x3F, code >> 6
    out[0] = code if size == 1 else code | 0xF00 >> size & 0xF0
    return 0


@cython.final
cdef class Composer:
    def __dealloc__(self):
        free(self.codes.data)

    cdef int prepare(self) except -1 with gil:
        global parts_table, pairs_table
        if parts is None:
            make_tables()
            parts_table = Table(parts, len(parts) // 40, 40)
            pairs_table = Table(pairs, len(pairs) // 16, 16)
        self.is_prepared = True
        return 0

    cdef int is_unstable(self, uint32_t code) except -1 nogil:
        # Latin and Cyrillic letters, punctuation and currency signs need no tables.
        if code < FIRST or 0x400 <= code < 0x483 or 0x2002 <= code < 0x20D0:
            return False
        if not self.is_prepared:
            self.prepare()
        return kind_of(code) & UNSTABLE != 0

    cdef int compose(self, Vector* text, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t at = start
        cdef uint64_t eight
        cdef uint32_t code
        while at < text.size:
            if at + 8 <= text.size:
                memcpy(&eight, text.data + at, 8)
                if eight & 0x8080808080808080ULL == 0:
                    at += 8
                    continue
            at += decode(text.data + at, text.size - at, &code)
            if self.is_unstable(code):
                return self.recompose(text, start)
        return 0

    cdef int recompose(self, Vector* text, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t at = start, count, run = 0, starter = -1, kept = 0, i
        cdef uint64_t code, made, kind, last = 0
        cdef uint32_t read
        cdef const uint64_t* found
        self.codes.size = 0
        while at < text.size:
            at += decode(text.data + at, text.size - at, &read)
            found = find(parts_table, read) if read >= 0xC0 else NULL
            for i in range(1, 5 if found else 2):
                if (code := found[i] if found else read) or i == 1:
                    # A stable sort puts a run of marks in the order of their combining classes.
                    kind, count = kind_of(code) & 0xFF, self.codes.size // 8
                    (<uint64_t*> extend(&self.codes, 8))[0] = kind << 56 | count << 21 | code
        cdef uint64_t* codes = <uint64_t*> self.codes.data
        count = self.codes.size // 8
        for i in range(count + 1):
            if i == count or codes[i] >> 56 == 0:
                if i > run + 1:
                    qsort(codes + run, i - run, 8, by_key)
                run = i + 1
        for i in range(count):
            code, kind, made = codes[i] & CODE, codes[i] >> 56, 0
            if starter >= 0 and kind_of(code) & UNSTABLE and (kept == starter + 1 or last < kind):
                made = composite(codes[starter], code)
            if made:
                codes[starter] = made
            else:
                starter, last = starter if kind else kept, kind
                codes[kept] = code
                kept += 1
        text.size = start
        for i in range(kept):
            add_code(text, codes[i])
        return 0


def composed(str text not None):
    """What `unicodedata.normalize` gives for NFC."""
    cdef Composer composer = Composer()
    cdef Vector vector = Vector(NULL, 0, 0)
    try:
        add_str(&vector, text)
        composer.compose(&vector, 0)
        return decoded(since(&vector, 0))
    finally:
        free(vector.data)
