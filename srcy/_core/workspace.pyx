cimport cython

from .memory cimport release, reserve


@cython.final
cdef class Workspace:
    def __cinit__(self):
        self.dependencies = States()
        self.constituents = States()

    def __dealloc__(self):
        cdef int i
        for i in range(<int> N_SCRATCH):
            release(&self.scratch[i])

    cdef int open(self, Py_ssize_t n_sentences, int32_t n_tokens) except -1 nogil:
        self.n_sentences = n_sentences
        self.n_tokens = n_tokens
        self.starts = self.integers(STARTS, n_sentences + 1)
        self.words = <Word*> self.room(WORDS, (n_tokens + 1) * sizeof(Word))
        self.tags = self.integers(TAGS, n_tokens + 1)
        self.feats = self.integers(FEATS, n_tokens + 1)
        self.lemmas = self.integers(LEMMAS, n_tokens + 1)
        self.entries = self.integers(ENTRIES, n_tokens + 1)
        self.tags[0] = self.entries[0] = self.starts[0] = 0
        self.tag_sets = NULL
        return 0

    cdef void* room(self, Scratch name, size_t size) except NULL nogil:
        return reserve(&self.scratch[<int> name], size)

    cdef float* floats(self, Scratch name, size_t rows, size_t width) except NULL nogil:
        return <float*> self.room(name, rows * width * sizeof(float))

    cdef int32_t* integers(self, Scratch name, size_t count) except NULL nogil:
        return <int32_t*> self.room(name, count * sizeof(int32_t))
