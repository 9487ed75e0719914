# Parses a call's input a batch at a time, and copies each batch's columns to the caller's arrays.
# Once an array is full, writing stops but counting goes on, so the caller learns the size needed.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from srcy._core.pipeline.engine cimport Engine
from srcy._core.pipeline.filler cimport Filler
from srcy._core.pipeline.worker cimport Worker
from srcy.capi cimport Extras, Output, Span


# The arguments of parse_texts or parse_words.
cdef struct Request:
    bint is_text
    const uint8_t* data
    Py_ssize_t size
    const Span* spans
    Py_ssize_t span_count
    const Py_ssize_t* sentence_ends
    Py_ssize_t sentence_count
    Output* out
    Extras* extras
    int32_t** arrays    # by their role


cdef inline bint wants_lemmas(const Extras* extras) noexcept nogil:
    return extras.lemmas != NULL or extras.lemma_spellings != NULL


@cython.final
cdef class Call(Filler):
    cdef Engine engine
    cdef readonly Worker worker
    cdef Request request

    # The request must be well-formed.
    cdef int answer(self, const Request* request) except -1 nogil
    cdef bint overflowed(self) noexcept nogil

    cdef int add_words(self, Py_ssize_t item) except -1 nogil
    cdef void copy_words(self) noexcept nogil
    cdef void copy_column(self, int32_t* array, int column) noexcept nogil
    cdef void copy_lemmas(self, bint has_room) noexcept nogil
    cdef void copy_phrases(self) noexcept nogil
