cimport cython
from libc.stdint cimport int32_t


# A node above the preterminals. A sentence's phrases are kept in pre-order, and the first covers
# all its words. Only a sentence of one word can have none. srcy.interop.spacy reads this
# layout too.
cdef struct Phrase:
    int32_t label     # an index into Vocabulary.phrase_labels
    int32_t start     # it covers words[start:end] of its sentence
    int32_t end
    int32_t parent    # an index among the sentence's phrases, or -1


@cython.final
@cython.no_gc
cdef class FlatTree:
    cdef readonly bytes phrases
    cdef readonly tuple labels
    cdef tuple words, tags
    cdef public list confidences    # one for each phrase, or None
    cdef public str rules           # what `unless_english` gives for the model's head rules
