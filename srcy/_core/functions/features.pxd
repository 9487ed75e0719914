cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from srcy._core.text.hash_table cimport HashTable
from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text
from srcy.tree._flat cimport Phrase

from .nodes cimport Node

cpdef enum:
    MAX_FEATURES = 128
    MAX_PATHS = 256


cdef struct Sentence:
    Text* words
    int32_t* tags
    Phrase* phrases
    int32_t* symbols    # of the phrases
    int32_t n_words, n_phrases, n_labels


# A copy of some trees that can be read, and relabelled, without the GIL.
@cython.final
cdef class Forest:
    cdef Sentence* sentences
    cdef Py_ssize_t count, n_phrases
    cdef Node* nodes    # room for the largest tree
    cdef list keep
    cdef Buffer buffers[6]


@cython.final
cdef class PhraseFeatures:
    # Symbol 0 is any unknown label or tag. The phrase labels follow, and then the tags.
    cdef dict labels
    cdef HashTable tags
    cdef int32_t n_labels
    cdef const int32_t[:, ::1] ranks     # [labels + 1, symbols]: see nodes.pxd
    # Whether a phrase can have a function tag, by its label and its parent's, which is 0 for none.
    cdef const uint8_t[:, ::1] places
    cdef HashTable words                 # by `word_key`, those that have classes
    cdef const int32_t[::1] word_classes
    # Path 0 is the phrase itself, and path i + 1 follows the link paths[i, 1] from paths[i, 0].
    cdef const int32_t[:, ::1] paths
    # A feature hashes one or more parts: a path, a value, and 1 in the last part.
    cdef const int32_t[:, ::1] parts
    cdef readonly Py_ssize_t count

    cdef Forest load(self, list trees)
    cdef int32_t symbol_of(self, Text tag) noexcept nogil
    cdef Node* link(self, Node* nodes, const Sentence* sentence) noexcept nogil
    # Writes `count` keys, unless the phrase is in a place where none has a function tag.
    cdef bint describe(self, const Node* nodes, int32_t phrase, uint32_t* keys) noexcept nogil
