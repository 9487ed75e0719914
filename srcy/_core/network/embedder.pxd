cimport cython
from libc.stdint cimport int8_t, int32_t

from srcy._core.linalg.linear cimport Form
from srcy._core.text.lexicon cimport Lexicon
from srcy._core.workspace cimport Workspace
from srcy._runtime.vector cimport Text


@cython.final
cdef class Embeddings:
    # Reads a matrix in place. An int8 one gives the same bits as its floats would.
    cdef const float[:, ::1] floats       # [rows, width], or None
    cdef const int8_t[:, ::1] integers    # [rows, width] otherwise
    cdef const float[:, ::1] scales       # [rows, 1], of the integers
    cdef int width

    cdef void add(self, int32_t row, float* out) noexcept nogil


@cython.final
cdef class Embedder:
    # A token's vector is its word's embedding, plus its hashed affixes, shape and subwords if any.
    cdef Lexicon lexicon
    cdef Embeddings words               # row 0 is the unknown word
    cdef Embeddings affixes             # a row for each bucket, or None
    cdef Form form                      # of the vectors that it leaves in a workspace
    cdef int32_t n_tabled               # forms 1 to n_tabled - 1 have rows in the tables

    cdef void vector(self, Text word, float* out) noexcept nogil
    # Fills the workspace's entries, and its vectors for tokens outside the tables.
    cdef int embed(self, Workspace work) except -1 nogil
