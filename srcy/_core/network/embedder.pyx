cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from srcy._core.linalg.kernels cimport kernels, prefetch
from srcy._core.linalg.linear cimport FLOAT32, quantize, row_size
from srcy._core.text.lexicon cimport WORD_IDS, borrow, hash_bytes
from srcy._core.text.subwords cimport MAX_SUBWORDS
from srcy._core.workspace cimport KEYS, SEEN, SUMS, VECTORS
from srcy._runtime.vector cimport equal

import numpy as np


@cython.final
cdef class Embeddings:
    def __init__(self, matrix, scales=None):
        self.floats, self.integers = (matrix, None) if scales is None else (None, matrix)
        self.scales, self.width = scales, matrix.shape[1]

    cdef void add(self, int32_t row, float* out) noexcept nogil:
        if self.floats is not None:
            kernels.add_row(out, &self.floats[row, 0], self.width)
            return
        cdef const int8_t* values = &self.integers[row, 0]
        cdef float scale = self.scales[row, 0]
        cdef Py_ssize_t i
        for i in range(self.width):
            out[i] += values[i] * scale


@cython.final
cdef class Embedder:
    def __init__(
        self, Lexicon lexicon not None, Embeddings words not None, Embeddings affixes, Form form,
        int n_tabled_forms,
    ):
        self.form = form
        self.lexicon = lexicon
        self.words = words
        self.affixes = affixes
        self.n_tabled = n_tabled_forms + 1

    cdef void vector(self, Text word, float* out) noexcept nogil:
        cdef int32_t ids[<int> WORD_IDS + <int> MAX_SUBWORDS]
        cdef int i, count = 1 if self.affixes is None else WORD_IDS
        self.lexicon.describe(word, ids)
        memset(out, 0, self.words.width * sizeof(float))
        self.words.add(ids[0], out)
        for i in range(1, count):
            self.affixes.add(ids[i], out)
        for i in range(self.lexicon.subwords):
            self.words.add(ids[WORD_IDS + i], out)

    cdef int embed(self, Workspace work) except -1 nogil:
        cdef size_t width = self.words.width, size = row_size(self.form, width), n_seen = 16
        cdef float* sums = work.floats(SUMS, 1, width)
        cdef int32_t token, form
        cdef uint64_t key
        cdef Text word
        while n_seen < <size_t> work.n_tokens:
            n_seen *= 2
        # A hash table of the tokens that already have a vector. A collision only costs a repeated
        # row.
        cdef int32_t* seen = work.integers(SEEN, n_seen)
        cdef int32_t* earlier
        memset(seen, 0, n_seen * sizeof(int32_t))
        work.vectors = <char*> work.room(VECTORS, work.n_tokens * size)
        work.n_vectors = 0
        work.n_tabled = self.n_tabled
        # Hashing first lets the table's slots reach the cache before they are needed.
        cdef uint64_t* keys = <uint64_t*> work.room(KEYS, (work.n_tokens + 1) * sizeof(uint64_t))
        for token in range(1, work.n_tokens + 1):
            keys[token] = hash_bytes(work.words[token])
            if self.n_tabled > 1:
                prefetch(self.lexicon.forms.home(keys[token]))
        for token in range(1, work.n_tokens + 1):
            word, key = work.words[token], keys[token]
            form = self.lexicon.find_form(key) if self.n_tabled > 1 else 0
            earlier = &seen[key & (n_seen - 1)]
            if 0 < form < self.n_tabled:
                work.entries[token] = form
            elif earlier[0] != 0 and equal(word, work.words[earlier[0]]):
                work.entries[token] = work.entries[earlier[0]]
            else:
                earlier[0] = token
                work.entries[token] = self.n_tabled + work.n_vectors
                if self.form == FLOAT32:
                    self.vector(word, <float*> (work.vectors + work.n_vectors * size))
                else:
                    self.vector(word, sums)
                    quantize(self.form, sums, 1, width, work.vectors + work.n_vectors * size)
                work.n_vectors += 1
        return 0

    def vectors(self, texts):
        """The vector of each text: [len(texts), width]."""
        cdef Text word
        cdef list keep = []
        cdef Py_ssize_t row
        result = np.empty((len(texts), self.words.width), np.float32)
        cdef float[:, ::1] vectors = result
        for row, text in enumerate(texts):
            borrow(text, &word, keep)
            self.vector(word, &vectors[row, 0])
        return result
