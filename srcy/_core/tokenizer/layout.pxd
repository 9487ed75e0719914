# Takes out of running text what only its layout put there, so that the tokenizer reads past it:
# a line's end inside a word, the ">" of quoted mail, and terminal escape sequences.

cimport cython
from libc.stdint cimport int32_t

from srcy._core.text.plain cimport Normalizer
from srcy._runtime.vector cimport Text, Vector

from .tokenizer cimport Mode, Segments, Tokenizer


# What a token's offsets no longer show.
cdef struct Mended:
    bint is_spaced    # whether a space follows it
    Py_ssize_t start, end    # in `forms`: the token without layout, if it has any; or else empty


@cython.final
cdef class Layout(Normalizer):
    cdef Tokenizer tokenizer
    cdef Normalizer words
    cdef Mode mode
    # Where the text in hand starts.
    cdef bint at_line_start, in_quote
    # Of the line in hand.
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
