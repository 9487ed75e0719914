"""From a word's spelling to embedding rows.

Saved models depend on these hashes: changing one needs a new format version.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcmp

from .characters cimport DIGIT, LETTER, LOWER, UPPER, CharacterClass, classify, decode, fold
from .plain cimport plain
from .subwords cimport MAX_LETTERS, MAX_SUBWORDS, Letters, hash_characters, mix, split

import numpy as np

cdef uint64_t SEED = 0xCBF29CE484222325ULL

# Penn spellings that are the same word as the character that they stand for.
cdef const char* ESCAPES = b"-LRB-(-RRB-)-LSB-[-RSB-]-LCB-{-RCB-}"
cdef const char* QUOTE = b'"'


cdef uint64_t hash_bytes(Text word) noexcept nogil:
    cdef uint64_t key = SEED
    cdef Py_ssize_t i
    for i in range(word.size):
        key = (key ^ word.data[i]) * 0x100000001B3ULL
    return mix(key, word.size)


cdef inline Text unescape(Text word) noexcept nogil:
    cdef int i
    if word.size == 5 and word.data[0] == c"-":
        for i in range(6):
            if memcmp(word.data, ESCAPES + 6 * i, 5) == 0:
                return Text(<const uint8_t*> ESCAPES + 6 * i + 5, 1)
    elif word.size == 2 and word.data[0] == word.data[1]:
        if word.data[0] == c"`" or word.data[0] == c"'":
            return Text(<const uint8_t*> QUOTE, 1)
    return word


cdef inline uint32_t shape_of(uint32_t code, uint32_t folded) noexcept nogil:
    cdef CharacterClass kind = classify(code)
    if kind == LOWER or kind == UPPER or kind == LETTER or kind == DIGIT:
        return <uint32_t> kind
    # Beyond general punctuation, one shape serves a whole class, such as all emoji.
    return folded + 16 if folded < 0x2070 else <uint32_t> kind


cdef void hash_parts(Text word, uint64_t* keys, Letters* letters) noexcept nogil:
    # Fills WORD_IDS hashes in one pass. A shape keeps at most two like characters in a row: Xxx-dd.
    cdef uint32_t last[4]
    cdef uint32_t code, folded, shape, previous = 0xFFFFFFFFU
    cdef Py_ssize_t at = 0, count = 0, repeats = 0
    cdef int i
    word = unescape(word)
    for i in range(WORD_IDS):
        keys[i] = mix(SEED, i)
    for i in range(4):
        last[i] = 0
    while at < word.size:
        at += decode(word.data + at, word.size - at, &code)
        # Look-alikes of the apostrophe that `fold` leaves. A backtick is one only before a letter.
        if code in (0xB4, 0x2B9, 0x2032, 0xFF07) or (
            code == c"`" and at < word.size and c"a" <= word.data[at] | 32 <= c"z"
        ):
            code = c"'"
        folded = fold(code)
        keys[0] = mix(keys[0], folded)
        if count < 2:
            keys[5] = mix(keys[5], folded)
        if count < 4:
            keys[6] = mix(keys[6], folded)
        last[count & 3] = letters.folded[min(count, MAX_LETTERS - 1)] = folded
        count += 1
        shape = shape_of(code, folded)
        repeats = repeats + 1 if shape == previous else 0
        previous = shape
        if repeats < 2:
            keys[7] = mix(keys[7], shape)
    letters.count = min(count, <int> MAX_LETTERS)
    keys[1] = mix(keys[1], last[(count + 3) & 3])
    for i in range(2, 5):
        keys[i] = mix(keys[i - 1], last[(count + 4 - i) & 3])


cdef int borrow(str text, Text* word, list keep) except -1:
    cdef bytes encoded
    try:
        word.data = <const uint8_t*> PyUnicode_AsUTF8AndSize(text, &word.size)
        if word.size == len(text) and memchr(word.data, c"&", word.size) == NULL:
            return 0
    except UnicodeEncodeError:
        pass
    encoded = plain(text).encode("utf-8", "surrogatepass")
    keep.append(encoded)
    word.data, word.size = <const uint8_t*> encoded, len(encoded)
    return 0


cdef uint64_t folded_hash(Text word) noexcept nogil:
    cdef uint64_t keys[WORD_IDS]
    cdef Letters letters
    hash_parts(word, keys, &letters)
    return keys[0]


def word_key(str text not None):
    """A hash that spellings share when they differ only in case, digits or quote style."""
    cdef Text word
    cdef list keep = []
    borrow(text, &word, keep)
    return folded_hash(word)


@cython.final
cdef class Lexicon:
    def __init__(self, forms, words, int buckets, bint characters=False, int subwords=0):
        cdef Text word
        cdef list keep = [], keys = []
        for form in forms:
            borrow(form, &word, keep)
            keys.append(hash_bytes(word))
        self.forms = HashTable(keys)
        self.words = HashTable([word_key(text) for text in words])
        self.buckets, self.characters = buckets, characters
        self.subwords = max(0, min(subwords, <int> MAX_SUBWORDS))

    cdef int32_t find_form(self, uint64_t bytes_hash) noexcept nogil:
        return self.forms.find(bytes_hash) + 1

    cdef void describe(self, Text word, int32_t* ids) noexcept nogil:
        cdef uint64_t keys[WORD_IDS]
        cdef Letters letters
        cdef int i
        hash_parts(word, keys, &letters)
        if self.characters:
            hash_characters(&letters, SEED, keys)
        if self.subwords:
            split(self.words, mix(SEED, 0), &letters, self.subwords, ids + <int> WORD_IDS)
        ids[0] = self.words.find(keys[0]) + 1
        for i in range(1, WORD_IDS):
            ids[i] = <int32_t> ((keys[i] >> 32) * self.buckets >> 32)

    def ids(self, texts):
        """The word id, affix buckets and subword ids of each: int32 [len(texts), 8 + subwords]."""
        cdef Text word
        cdef list keep = []
        cdef Py_ssize_t row
        result = np.empty((len(texts), WORD_IDS + self.subwords), np.int32)
        cdef int32_t[:, ::1] ids = result
        for row, text in enumerate(texts):
            borrow(text, &word, keep)
            self.describe(word, &ids[row, 0])
        return result
