# The plain text that the tokenizer, the networks, lemmas and search all see: in NFC, with no soft
# hyphen or Cyrillic stress mark, and with ligatures and HTML entities spelled out.

from srcy._runtime.vector cimport Text, Vector

from .nfc cimport Composer

cdef enum:
    CUT_SHORT = -2


cdef struct Edit:
    Py_ssize_t start, end                # bytes of the text as written
    Py_ssize_t plain_start, plain_end
    bint is_layout                       # what it takes out is no part of any word


cdef class Normalizer:
    # Not thread-safe: each thread needs an instance.
    cdef Composer composer
    cdef bint reads_layout
    cdef Text written, plain    # with no edits, the same
    cdef Vector edits, out, cluster
    cdef Py_ssize_t done        # bytes of `written` that `out` stands for

    # Sets `plain`, which is valid until the next call.
    cdef int read(self, Text text) except -1 nogil
    # The same for a word, which never comes out empty.
    cdef int read_word(self, Text word) except -1 nogil
    # Edits must come in order.
    cdef int replace(
        self, Py_ssize_t start, Py_ssize_t end, Text new, bint is_layout
    ) except -1 nogil
    # A hook for subclasses that set `reads_layout`. It is called with -1, and then at each line
    # break and escape. It returns the position to go on from. If more text could change the result,
    # it truncates `written` and returns CUT_SHORT.
    cdef Py_ssize_t lay_out(self, Py_ssize_t at) except -1 nogil

    cdef Py_ssize_t read_entity(self, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t read_character(self, Py_ssize_t at) except -1 nogil


cpdef str plain(str word)
