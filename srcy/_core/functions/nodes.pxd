# A finished tree as linked nodes, each with what a feature can read from it.
# Saved classifiers depend on these values: changing one needs a new format version.

from libc.stdint cimport int32_t, uint64_t

from srcy._runtime.vector cimport Text

from srcy.tree._flat cimport Phrase

cdef enum Link:
    PARENT
    LEFT      # the sisters on each side
    RIGHT
    FIRST     # children
    LAST
    HEAD
    OBJECT    # the first phrase after the head child, or else the head child's object
    MAIN      # the head word, but past auxiliaries: a child with its parent's label heads it
    START     # the first and last words
    END
    BEFORE    # the words just outside
    AFTER
    N_LINKS

cdef enum Value:
    LABEL
    TAG       # this and the next seven are those of the head word
    WORD
    STEM      # its first four characters
    SUFFIX    # its last two
    SHAPE
    CLASS1    # from a list of words, or 0
    CLASS2
    CLASS3
    RULE      # the labels of the children
    LENGTH    # about the logarithm of the number of words
    SIDE      # how many sisters away the head is, up to three, and on which side
    N_VALUES

cpdef enum:
    N_CLASSES = 3
    CLASS_BITS = 10    # a word's classes are packed in one number


# Node 0 stands for "nothing there", and is all zeros. The words follow, and then the phrases.
cdef struct Node:
    int32_t links[<int> N_LINKS]
    uint64_t values[<int> N_VALUES]


cdef inline uint64_t mix(uint64_t key, uint64_t value) noexcept nogil:
    key = (key ^ value) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 32)


# The nodes must start as zeros. `tag` and the phrases' `symbols` number the columns of `ranks`,
# which has a row for each phrase label. Of a phrase's children the head has the lowest rank there,
# and among equals it is the last if that rank is odd.
cdef void set_word(
    Node* nodes, int32_t number, int32_t n_words, Text word, int32_t tag
) noexcept nogil
cdef void set_classes(Node* word, int32_t packed) noexcept nogil
cdef void set_phrases(
    Node* nodes, int32_t n_words, const Phrase* phrases, int32_t n_phrases,
    const int32_t* symbols, const int32_t* ranks, Py_ssize_t n_columns,
) noexcept nogil
