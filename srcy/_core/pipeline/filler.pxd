# From text or words to batches. Nothing else runs the tokenizer.

from srcy._core.batch.batch cimport Batch, Row
from srcy._core.tokenizer.layout cimport Layout
from srcy._core.tokenizer.tokenizer cimport Mode, Segments
from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text


cdef class Filler:
    cdef Layout layout     # with the tokenizer; None until there is text
    cdef Batch batch
    cdef Segments found    # in the window in hand
    cdef Buffer buffer

    # A batch ends with the item that reaches either limit. Scores in float32 depend slightly on a
    # batch's shape, so every caller must cut batches in the same places.
    cdef Py_ssize_t most_items, most_words, n_items, n_words
    cdef bint has_cut      # since a text last ended with a batch

    # The position in the current text, and that text's number.
    cdef Py_ssize_t offset, byte_offset, item
    cdef bint in_paragraph, has_sentences

    # Adds the sentences of the text's next part, and returns the bytes that it is done with. The
    # next call starts with the rest. After the last part, call `end_text`.
    cdef Py_ssize_t read(self, Text text, Mode mode) except -1 nogil
    cdef void start_text(self, Py_ssize_t item) noexcept nogil
    # Ends the batch too if this text has filled one, so that its result does not wait for later
    # texts.
    cdef int end_text(self) except -1 nogil
    # Adds some items that are already in the batch to its count, and ends it if it is then full.
    cdef int count(self, Py_ssize_t n_items, Py_ssize_t n_words) except -1 nogil
    cdef int cut(self) except -1 nogil
    # A subclass consumes the batch here, and replaces it by an empty one.
    cdef int hand_over(self) except -1 nogil

    cdef int segment(self, Text text, Mode mode) except -1 nogil
    cdef int mend(self, Row* row, Py_ssize_t first_token) except -1 nogil
    cdef int add_found(self, Text text) except -1 nogil
