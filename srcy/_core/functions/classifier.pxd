cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint32_t

from srcy._core.text.hash_table cimport HashTable

from .features cimport PhraseFeatures, Sentence
from .nodes cimport Node


@cython.final
cdef class Classifier:
    cdef PhraseFeatures features
    cdef HashTable table
    cdef const int8_t[:, ::1] rows        # [keys, hidden]
    cdef const int16_t[:, ::1] weights    # [classes, hidden]; class 0 is no tag
    cdef const int32_t[:, ::1] biases     # [labels + 1, classes]

    # Encodes each phrase's class in its label, as label + n_labels * class. `room` is scratch
    # memory.
    cdef void tag(self, Node* room, Sentence* sentence) noexcept nogil
    cdef int32_t choose(self, const uint32_t* keys, const int32_t* biases) noexcept nogil
