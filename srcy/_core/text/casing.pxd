# Python's `str.lower`, `str.capitalize` and `str.upper` on UTF-8, without the GIL.
# The one difference is that İ lower-cases to i.

from libc.stdint cimport uint8_t

from srcy._runtime.vector cimport Text


cpdef enum Case:
    LOWER
    KEEP
    CAPITAL
    UPPER

cdef enum:
    GROWTH = 3    # a change of case makes a word at most this many times as long

# The results lie in `room`, or are the word itself.
cdef Text recase(Text word, Case case, uint8_t* room) noexcept nogil
# Replaces look-alike apostrophes by '. A word of one character stays as it is.
cdef Text straighten(Text word, uint8_t* room) noexcept nogil

cdef enum:
    HAS_LOWER = 1
    HAS_UPPER = 2

# Returns HAS_LOWER, HAS_UPPER, both or neither.
cdef int cases_in(Text word) noexcept nogil
