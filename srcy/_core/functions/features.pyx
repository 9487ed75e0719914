"""The hashed features of a tree's phrases. Training and parsing both get them here."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from srcy._core.text.lexicon cimport borrow, hash_bytes
from srcy._runtime.memory cimport release, reserve
from srcy._runtime.vector cimport text_of
from srcy.tree._flat cimport FlatTree

from .nodes cimport LABEL, PARENT, WORD, mix, set_classes, set_phrases, set_word

import numpy as np

from srcy.grammar.labels import base_label


@cython.final
cdef class Forest:
    def __dealloc__(self):
        cdef int i
        for i in range(6):
            release(&self.buffers[i])


@cython.final
cdef class PhraseFeatures:
    def __init__(self, labels, tags, arrays, paths, parts):
        self.labels = {label: symbol for symbol, label in enumerate(labels, 1)}
        keep = []
        self.tags = HashTable([hash_bytes(text_of(tag, keep)) for tag in tags])
        self.n_labels = len(labels)
        self.ranks, self.places = arrays["ranks"], arrays["places"]
        self.words = HashTable(arrays["words"].view(np.uint32).tolist())
        self.word_classes, self.paths, self.parts = arrays["word_classes"], paths, parts
        self.count = parts[:, 2].sum()

    def symbols(self, labels):
        return [self.labels.get(base_label(label), 0) for label in labels]

    cdef int32_t symbol_of(self, Text tag) noexcept nogil:
        cdef int32_t found = self.tags.find(hash_bytes(tag))
        return 0 if found < 0 else 1 + self.n_labels + found

    cdef Forest load(self, list trees):
        cdef Forest forest = Forest.__new__(Forest)
        cdef Buffer* buffers = forest.buffers
        cdef FlatTree tree
        cdef Py_ssize_t n_words = 0, largest = 0, size, i
        cdef tuple labels = None
        cdef list symbols = None
        cdef Sentence entry
        for tree in trees:
            size = len(tree.phrases) // sizeof(Phrase)
            n_words += len(tree.words)
            forest.n_phrases += size
            largest = max(largest, 1 + len(tree.words) + size)
        forest.keep = []
        forest.nodes = <Node*> reserve(&buffers[0], largest * sizeof(Node))
        forest.sentences = <Sentence*> reserve(&buffers[1], len(trees) * sizeof(Sentence))
        entry.words = <Text*> reserve(&buffers[2], n_words * sizeof(Text))
        entry.tags = <int32_t*> reserve(&buffers[3], n_words * sizeof(int32_t))
        entry.phrases = <Phrase*> reserve(&buffers[4], forest.n_phrases * sizeof(Phrase))
        entry.symbols = <int32_t*> reserve(&buffers[5], forest.n_phrases * sizeof(int32_t))
        for tree in trees:
            if tree.labels is not labels:
                labels = tree.labels
                symbols = self.symbols(labels)
            entry.n_words, entry.n_phrases = len(tree.words), len(tree.phrases) // sizeof(Phrase)
            entry.n_labels = len(labels)
            memcpy(entry.phrases, <const char*> tree.phrases, len(tree.phrases))
            for i in range(entry.n_phrases):
                entry.symbols[i] = symbols[entry.phrases[i].label]
            for i in range(entry.n_words):
                borrow(<str?> tree.words[i], &entry.words[i], forest.keep)
                entry.tags[i] = self.symbol_of(text_of(tree.tags[i], forest.keep))
            forest.sentences[forest.count] = entry
            forest.count += 1
            entry.words += entry.n_words
            entry.tags += entry.n_words
            entry.phrases += entry.n_phrases
            entry.symbols += entry.n_phrases
        return forest

    cdef Node* link(self, Node* nodes, const Sentence* sentence) noexcept nogil:
        cdef int32_t i, found, n_words = sentence.n_words
        memset(nodes, 0, (1 + n_words + sentence.n_phrases) * sizeof(Node))
        for i in range(n_words):
            set_word(nodes, i + 1, n_words, sentence.words[i], sentence.tags[i])
        for i in range(1, n_words + 1):
            found = self.words.find(nodes[i].values[<int> WORD] >> 32)
            if found >= 0:
                set_classes(&nodes[i], self.word_classes[found])
        set_phrases(
            nodes, n_words, sentence.phrases, sentence.n_phrases, sentence.symbols,
            &self.ranks[0, 0], self.ranks.shape[1],
        )
        return nodes

    cdef bint describe(self, const Node* nodes, int32_t phrase, uint32_t* keys) noexcept nogil:
        cdef const Node* found[MAX_PATHS + 1]
        cdef const Node* parent = &nodes[nodes[phrase].links[<int> PARENT]]
        cdef Py_ssize_t i, feature = 0
        cdef uint64_t key = mix(1, 0)
        if not self.places[nodes[phrase].values[<int> LABEL], parent.values[<int> LABEL]]:
            return False
        found[0] = &nodes[phrase]
        for i in range(self.paths.shape[0]):
            found[i + 1] = &nodes[found[self.paths[i, 0]].links[self.paths[i, 1]]]
        for i in range(self.parts.shape[0]):
            key = mix(key, found[self.parts[i, 0]].values[self.parts[i, 1]])
            if self.parts[i, 2]:
                keys[feature] = key >> 32
                feature += 1
                key = mix(1 + feature, 0)
        return True

    def keys(self, list trees not None):
        """Returns uint32 [described phrases, count], and which of all the phrases those are."""
        cdef Forest forest = self.load(trees)
        cdef const Sentence* sentence
        cdef Py_ssize_t i, row = 0, place = 0
        cdef int32_t phrase
        all_keys = np.empty((forest.n_phrases, self.count), np.uint32)
        chosen = np.empty(forest.n_phrases, np.uint8)
        cdef uint32_t[:, ::1] keys = all_keys
        cdef uint8_t[::1] described = chosen
        for i in range(forest.count):
            sentence = &forest.sentences[i]
            nodes = self.link(forest.nodes, sentence)
            for phrase in range(sentence.n_phrases):
                described[place] = self.describe(
                    nodes, 1 + sentence.n_words + phrase, &keys[row, 0]
                )
                row += described[place]
                place += 1
        return all_keys[:row].copy(), chosen.view(bool)
