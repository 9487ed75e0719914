cimport cython
from libc.stdint cimport int32_t

from srcy._core.batch.batch cimport Batch, Row
from srcy._runtime.vector cimport Text, Vector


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


# How far the brackets of a row's tree have been written.
cdef struct Walk:
    Text root    # the outer bracket's label
    int32_t opened, innermost


cdef FlatTree tree_in(Batch batch, const Row* row, tuple words)
# The row gets the tree's phrases, and its tags if they are as many as its words.
cdef int put_tree(Batch batch, Row* row, FlatTree tree) except -1
# Writes the brackets that open and close at a word. Call it for each word in order, from 0. Without
# `leaf` they are as in CoNLL-2012: "(S(NP*" or "*))".
cdef int add_share(
    Vector* out, Batch batch, const Row* row, Walk* walk, int32_t word, bint leaf
) except -1 nogil
