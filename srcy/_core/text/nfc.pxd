# Unicode's normal form C without the GIL, from the tables of this Python's `unicodedata`.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from srcy._runtime.vector cimport Vector


@cython.final
cdef class Composer:
    # Not thread-safe. Unless it is prepared, it takes the GIL once, when it first needs the tables.
    cdef bint is_prepared
    cdef Vector codes

    cdef int prepare(self) except -1 with gil
    # Whether a character can change in NFC, or combine with the one before it.
    cdef int is_unstable(self, uint32_t code) except -1 nogil
    # Puts the text in NFC from that byte on.
    cdef int compose(self, Vector* text, Py_ssize_t start) except -1 nogil
    cdef int recompose(self, Vector* text, Py_ssize_t start) except -1 nogil


cdef int add_code(Vector* text, uint64_t code) except -1 nogil
