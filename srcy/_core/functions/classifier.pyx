"""Picks each phrase's function tags: a sum of its features' rows, a ReLU, and a score a class.

It is all in integers, so every machine gives the same tags.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport INT32_MIN
from libc.string cimport memset

from srcy.tree._flat cimport FlatTree, Phrase

from .features cimport MAX_FEATURES, Forest

import numpy as np


cpdef enum:
    # With these limits, sums of rows fit in 16 bits and scores in 32.
    MAX_HIDDEN = 256
    NEVER = -(1 << 30)    # the least bias: that of a class which a label cannot take


@cython.final
cdef class Classifier:
    def __init__(self, PhraseFeatures features not None, keys, rows, weights, biases):
        self.features, self.table = features, HashTable(keys.view(np.uint32).tolist())
        self.rows, self.weights, self.biases = rows, weights.astype(np.int16), biases

    def relabel(self, list trees not None, tagged):
        """`tagged` maps a tree's `labels` to the same labels with each class of function tags in
        turn."""
        cdef Forest forest = self.features.load(trees)
        cdef Py_ssize_t i
        cdef FlatTree tree
        cdef tuple old = None, new = None
        with nogil:
            for i in range(forest.count):
                self.tag(forest.nodes, &forest.sentences[i])
        for i in range(forest.count):
            tree = trees[i]
            if tree.labels is not old:
                old, new = tree.labels, tagged(tree.labels)
                if len(new) != len(old) * self.weights.shape[0]:
                    raise ValueError("there must be a label for each of the tree's and each class")
            tree.phrases = PyBytes_FromStringAndSize(
                <const char*> forest.sentences[i].phrases,
                forest.sentences[i].n_phrases * sizeof(Phrase),
            )
            tree.labels = new

    cdef void tag(self, Node* room, Sentence* sentence) noexcept nogil:
        cdef uint32_t keys[MAX_FEATURES]
        cdef const Node* nodes = self.features.link(room, sentence)
        cdef int32_t i
        for i in range(sentence.n_phrases):
            if self.features.describe(nodes, 1 + sentence.n_words + i, keys):
                sentence.phrases[i].label += sentence.n_labels * self.choose(
                    keys, &self.biases[sentence.symbols[i], 0]
                )

    cdef int32_t choose(self, const uint32_t* keys, const int32_t* biases) noexcept nogil:
        cdef int16_t hidden[MAX_HIDDEN]
        cdef int32_t found[MAX_FEATURES]
        cdef Py_ssize_t width = self.rows.shape[1], i, unit
        cdef int32_t best = 0, highest = INT32_MIN, score
        cdef const int8_t* row
        cdef const int16_t* weights
        # The look-ups have a loop to themselves, so that their cache misses overlap.
        for i in range(self.features.count):
            found[i] = self.table.find(keys[i])
        memset(hidden, 0, width * sizeof(int16_t))
        for i in range(self.features.count):
            if found[i] >= 0:
                row = &self.rows[found[i], 0]
                for unit in range(width):
                    hidden[unit] += row[unit]
        for unit in range(width):
            hidden[unit] = max(hidden[unit], 0)
        for i in range(self.weights.shape[0]):
            if biases[i] != NEVER:
                score, weights = biases[i], &self.weights[i, 0]
                for unit in range(width):
                    score += hidden[unit] * weights[unit]
                if score > highest:
                    best, highest = i, score
        return best
