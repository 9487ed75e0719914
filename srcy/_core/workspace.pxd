# Everything that one thread writes while it parses a batch. The model itself is only read.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from .lexicon cimport Word
from .memory cimport Buffer
from .state cimport States

cdef enum:
    LANES = 256    # states or tokens scored together: sgemm is near its peak from here

cdef enum Scratch:
    STARTS
    WORDS
    TAGS
    FEATS
    LEMMAS
    ENTRIES
    VECTORS
    ENCODER_OUTPUT
    ENCODER_INPUT_GATES
    ENCODER_ORDER
    TOKEN_BLOCKS
    TOKEN_ROWS
    FEATURES
    INPUTS
    GATES
    CELLS
    HIDDEN
    GROUPED
    SCORES
    N_SCRATCH


@cython.final
cdef class Workspace:
    cdef Buffer scratch[<int> N_SCRATCH]

    # The batch. Arrays over tokens have n_tokens + 1 places, as token 0 is "nothing".
    cdef Py_ssize_t n_sentences
    cdef int32_t n_tokens
    cdef int32_t* starts               # [n_sentences + 1] tokens before each sentence
    cdef Word* words
    cdef const int32_t* tag_sets       # [n_tokens] rows of allowed_tags, or -1; or NULL
    cdef const uint8_t* allowed_tags   # [sets, tags] what the caller's own tags leave open

    # Token vectors. An entry under n_tabled is a row of the tables; from there on it is
    # n_tabled + a row of vectors.
    cdef int32_t* entries
    cdef int32_t n_tabled
    cdef float* vectors                # [n_vectors, width]
    cdef int32_t n_vectors

    # Results.
    cdef int32_t* tags                 # the tagger's choice + 1; 0 for token 0
    cdef int32_t* feats
    cdef int32_t* lemmas
    cdef readonly States dependencies
    cdef readonly States constituents

    # Makes room for a batch. The caller then fills starts and words.
    cdef int open(self, Py_ssize_t n_sentences, int32_t n_tokens) except -1 nogil
    cdef void* room(self, Scratch name, size_t size) except NULL nogil
    cdef float* floats(self, Scratch name, size_t rows, size_t width) except NULL nogil
    cdef int32_t* integers(self, Scratch name, size_t count) except NULL nogil
