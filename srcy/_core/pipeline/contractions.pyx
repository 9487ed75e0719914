"""Saved models depend on these features: changing one needs a new format version."""

cimport cython
from libc.stdint cimport int64_t

from srcy._core.text.casing cimport GROWTH, LOWER, recase
from srcy._core.text.lexicon cimport borrow, hash_bytes
from srcy._runtime.memory cimport Buffer, release, reserve
from srcy._runtime.vector cimport text_of

from .endings cimport joined

import numpy as np

cdef enum:
    N_FEATURES = 11
    REACH = 6       # words in which the verb is sought
    KEY_BYTES = 24  # a word's last, by which it is known

cdef enum Role:
    OTHER
    VERBAL
    SKIPPED    # `already` and `not` say nothing of the construction


cdef uint64_t ending_key(Text word, Py_ssize_t size) noexcept nogil:
    cdef uint8_t room[<int> GROWTH * <int> KEY_BYTES]
    size = min(size, word.size)
    return hash_bytes(recase(Text(word.data + word.size - size, size), LOWER, room))


@cython.final
cdef class Contexts:
    def __init__(self, tag_pairs):
        cdef list keep = []
        pairs = [("", ""), *tag_pairs]
        self.upos_keys = np.array([hash_bytes(text_of(u, keep)) for u, _ in pairs], np.uint64)
        self.tag_keys = np.array([hash_bytes(text_of(u + x, keep)) for u, x in pairs], np.uint64)
        roles = {"VERB": VERBAL, "AUX": VERBAL, "ADV": SKIPPED, "PART": SKIPPED}
        self.roles = np.array([roles.get(upos, OTHER) for upos, _ in pairs], np.uint8)

    cdef void describe(
        self, const Text* words, const int32_t* tags, Py_ssize_t count, Py_ssize_t place,
        uint32_t* features,
    ) noexcept nogil:
        cdef uint64_t keys[<int> N_FEATURES]
        cdef uint64_t before = ending_key(words[place - 1], KEY_BYTES) if place else 0
        cdef uint64_t second = ending_key(words[place + 1], KEY_BYTES) if place + 1 < count else 0
        cdef uint64_t gap = 0, verb = 0, frame, after = 0, after_word = 0, first = 0
        cdef Py_ssize_t at = place + 1, end = min(count, place + 1 + <int> REACH), i
        while at < end and self.roles[tags[at]] != VERBAL:
            if self.roles[tags[at]] != SKIPPED:
                gap = joined(gap, self.upos_keys[tags[at]])
                first = first or self.tag_keys[tags[at]]
            at += 1
        frame = keys[0] = keys[1] = 0
        if at < end:
            frame = joined(gap, self.tag_keys[tags[at]])
            verb = joined(gap, ending_key(words[at], KEY_BYTES))
            keys[0] = joined(gap, ending_key(words[at], 2))
            if at + 1 < count:
                after = self.upos_keys[tags[at + 1]]
                after_word = ending_key(words[at + 1], KEY_BYTES)
        keys[2], keys[3], keys[4], keys[5] = first, before, frame, verb
        keys[6], keys[7] = joined(frame, after), joined(frame, after_word)
        keys[8], keys[9] = joined(frame, before), joined(verb, after)
        keys[10] = joined(frame, second)
        for i in range(<int> N_FEATURES):
            features[i] = joined(keys[i], i + 1) >> 32

    def features(self, list words not None, const int32_t[::1] tags not None, Py_ssize_t place):
        """`describe` for training. Tags count from 1, with 0 for one that the model lacks."""
        cdef uint32_t features[<int> N_FEATURES]
        cdef Buffer buffer = Buffer(NULL, NULL, 0)
        cdef Text* borrowed = <Text*> reserve(&buffer, len(words) * sizeof(Text))
        cdef Py_ssize_t i
        cdef list keep = []
        try:
            if not 0 <= place < len(words) == tags.shape[0]:
                raise ValueError("the place and the tags do not fit the words")
            for i in range(len(words)):
                borrow(words[i], &borrowed[i], keep)
            self.describe(borrowed, &tags[0], len(words), place, features)
        finally:
            release(&buffer)
        return features


@cython.final
cdef class Contractions:
    def __init__(self, Contexts contexts not None, list choices not None):
        """`choices` has, for each contraction and each of its lemmas, alternating features and
        weights."""
        cdef list keys = [], weights = [], firsts = [0]
        cdef uint64_t number = 0
        for choice in choices:
            for pairs in choice:
                keys += [joined(feature, number) for feature in pairs[::2]]
                weights += pairs[1::2]
                number += 1
            firsts.append(number)
        self.contexts, self.table = contexts, HashTable(keys)
        self.firsts, self.weights = np.array(firsts, np.int32), np.array(weights, np.int32)

    cdef int32_t choose(
        self, int32_t contraction, const Text* words, const int32_t* tags, Py_ssize_t count,
        Py_ssize_t place,
    ) noexcept nogil:
        cdef uint32_t features[<int> N_FEATURES]
        cdef int32_t lemma, found, i, best = -1
        cdef int64_t score, highest = 0
        self.contexts.describe(words, tags, count, place, features)
        for lemma in range(self.firsts[contraction], self.firsts[contraction + 1]):
            score = 0
            for i in range(<int> N_FEATURES):
                found = self.table.find(joined(features[i], lemma))
                score += self.weights[found] if found >= 0 else 0
            if best < 0 or score > highest:
                best, highest = lemma, score
        return best
