# Removes layout from running text before the tokenizer reads it: a line break inside a word, the
# ">" of quoted mail, and terminal escape sequences.

cimport cython
from libc.stdint cimport int32_t

from srcy._core.text.plain cimport Normalizer
from srcy._runtime.vector cimport Text, Vector

from .tokenizer cimport Mode, Segments, Tokenizer


# What cannot be read from a token's offsets once layout has been removed.
cdef struct Mended:
    bint is_spaced    # whether a space follows it
    Py_ssize_t start, end    # in `forms`: the token without layout, if it has any; or else empty


@cython.final
cdef class Layout(Normalizer):
    cdef Tokenizer tokenizer
    cdef Normalizer words
    cdef Mode mode
    # The state at the start of the current text.
    cdef bint at_line_start, in_quote
    # The state of the current line.
    cdef bint is_quoted, is_heading, is_blank
    cdef Vector mended, forms, spellings

    # Turns what the tokenizer found in `plain` into offsets and words of the text as written. If
    # there are edits, `mended` has an item for each token.
    cdef int restore(self, Segments* found) except -1 nogil

    cdef Py_ssize_t after_quote_marks(self, Py_ssize_t line) noexcept nogil
    cdef Py_ssize_t joint(self, Py_ssize_t end, Py_ssize_t start) except -2 nogil
    cdef int32_t rank(self, Text left, const char* between, Text right) except -1 nogil
    cdef Py_ssize_t edit_at(self, Py_ssize_t position, bint is_start) noexcept nogil
    cdef Py_ssize_t original(self, Py_ssize_t position, bint is_start) noexcept nogil
    cdef int add_written(self, Vector* out, Py_ssize_t start, Py_ssize_t end) except -1 nogil
