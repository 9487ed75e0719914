cimport cython
from libc.stdint cimport int32_t, uint8_t

from srcy._core.transitions.features cimport Window
from srcy._core.network.output cimport Hierarchical, Output
from srcy._core.network.scorer cimport Scorer
from srcy._core.transitions.restrictions cimport ClosedClasses
from srcy._core.workspace cimport Workspace


cdef class WordClassifier:
    # Scores every word of the batch from a window around it, LANES words at a time.
    cdef Window window
    cdef Scorer scorer

    cdef int run(self, Workspace work) except -1 nogil
    cdef int classify(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil


@cython.final
cdef class Tagger(WordClassifier):
    # A tag is a pair of UPOS and XPOS: the type is the UPOS, and the label is the XPOS.
    cdef Hierarchical output
    cdef ClosedClasses closed    # or None

    # The most probable tag of those allowed or, for NULL, of those that the word can have.
    cdef int32_t choose_among(
        self, Workspace work, const char* hidden, int32_t token, const uint8_t* allowed
    ) noexcept nogil


@cython.final
cdef class Morphologizer(WordClassifier):
    # FEATS and lemma rules, each chosen among those of the word's UPOS, and entities' BIO tags.
    cdef const int32_t[::1] upos_of_tag    # [tags]
    cdef Output feats, lemmas, entities    # None where not wanted

    cdef int score_entities(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil
