# From the words of some batches, through the engine, to their other columns.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from srcy._core.batch.batch cimport Batch, Names, Row
from srcy._core.enhanced.enhancer cimport Enhancer
from srcy._core.functions.classifier cimport Classifier
from srcy._core.text.plain cimport Normalizer
from srcy._core.transitions.state cimport State
from srcy._core.workspace cimport Workspace
from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text, Vector

from .confidence cimport Confidence
from .engine cimport Engine
from .lemmatizer cimport Lemmatizer


@cython.final
cdef class Worker:
    # Not thread-safe: each thread needs an instance.
    cdef Names names
    cdef readonly Workspace work
    cdef uint32_t columns    # a bit for each that it can compute
    cdef Normalizer normalizer
    cdef int32_t punct       # as Batch numbers it, if its arcs may not cross; or else -1
    cdef int32_t fixed       # the engine's label, if ExtPos must agree with the tree; or else -1
    cdef Vector acts_as      # Text [labels]: the UPOS that each asks for, or none
    cdef Vector feats        # one cell of FEATS
    # Each is None where it is not wanted.
    cdef Lemmatizer lemmatizer
    cdef Confidence arcs, phrases
    cdef Enhancer enhancer
    cdef Classifier functions
    cdef const int32_t[::1] symbols    # the classifier's, of the engine's phrase labels
    cdef const uint8_t[::1] is_tagged  # whether such a label has function tags already
    cdef list pairs                    # keeps `given` and `acts_as`
    cdef Vector given                  # Text [tags, 2]: each tag's UPOS and XPOS

    cdef Vector spellings    # the plain words, end to end
    cdef Vector tag_sets, allowed_tags
    cdef Buffer scratch

    # Each batch must use these `names`. A row's given tags are kept, except for "_". Of the
    # optional columns, only the `wanted` ones are computed.
    cdef int run(self, Engine engine, void** batches, Py_ssize_t n, uint32_t wanted) except -1 nogil

    cdef int load(self, Batch batch, Py_ssize_t* n_sentences) except -1 nogil
    cdef int allow(self, Text upos, Text xpos) except -1 nogil
    cdef int load_tags(self, Batch batch, int32_t* known) except -1 nogil
    cdef int store(self, Batch batch, Row* row, Py_ssize_t sentence) except -1 nogil
    cdef int store_tags(
        self, Batch batch, const Row* row, int32_t first, int column, int given
    ) except -1 nogil
    cdef int store_external_tags(
        self, Batch batch, const Row* row, int32_t first, const State* state
    ) except -1 nogil
    cdef int store_lemmas(self, Batch batch, const Row* row, int32_t first) except -1 nogil
    cdef int store_phrases(self, Batch batch, Row* row, Py_ssize_t sentence) except -1 nogil
