cimport cython

from .kernels cimport kernels
from .lexicon cimport WORD_IDS, borrow
from .workspace cimport VECTORS

import numpy as np


@cython.final
cdef class Embedder:
    def __init__(self, Lexicon lexicon not None, words, affixes, int32_t n_tabled_forms):
        self.lexicon = lexicon
        self.words = words
        self.affixes = affixes
        self.n_tabled = n_tabled_forms + 1

    cdef void vector(self, Word word, float* out) noexcept nogil:
        cdef int32_t ids[WORD_IDS]
        cdef const float* rows[WORD_IDS]
        cdef int i, count = 1 if self.affixes is None else WORD_IDS
        self.lexicon.describe(word, ids)
        rows[0] = &self.words[ids[0], 0]
        for i in range(1, count):
            rows[i] = &self.affixes[ids[i], 0]
        kernels.sum_rows(out, rows, count, self.words.shape[1])

    cdef int embed(self, Workspace work) except -1 nogil:
        cdef size_t width = self.words.shape[1]
        cdef int32_t token, form
        work.vectors = work.floats(VECTORS, work.n_tokens, width)
        work.n_vectors = 0
        work.n_tabled = self.n_tabled
        for token in range(1, work.n_tokens + 1):
            form = self.lexicon.find_form(work.words[token]) if self.n_tabled > 1 else 0
            if 0 < form < self.n_tabled:
                work.entries[token] = form
            else:
                work.entries[token] = self.n_tabled + work.n_vectors
                self.vector(work.words[token], work.vectors + work.n_vectors * width)
                work.n_vectors += 1
        return 0

    def vectors(self, texts):
        """The vector of each text: [len(texts), width]."""
        cdef Word word
        cdef list keep = []
        cdef Py_ssize_t row
        result = np.empty((len(texts), self.words.shape[1]), np.float32)
        cdef float[:, ::1] vectors = result
        for row, text in enumerate(texts):
            borrow(text, &word, keep)
            self.vector(word, &vectors[row, 0])
        return result
