cimport cython
from libc.stdlib cimport qsort

from srcy._runtime.memory cimport release, reserve

BATCH_LIMITS = BATCH_SENTENCES, BATCH_WORDS


cdef int longest_first(const void* left, const void* right) noexcept nogil:
    cdef const SentenceRange* a = <const SentenceRange*> left
    cdef const SentenceRange* b = <const SentenceRange*> right
    return b.length - a.length if a.length != b.length else a.start - b.start


@cython.final
cdef class Workspace:
    def __cinit__(self):
        self.dependencies = States()
        self.constituents = States()
        self.phrases = Phrases()
        self.hypotheses = States()
        self.alternatives = States()

    def __dealloc__(self):
        cdef int i
        for i in range(<int> N_SCRATCH):
            release(&self.scratch[i])

    cdef int open(self, Py_ssize_t n_sentences, int32_t n_tokens) except -1 nogil:
        self.n_sentences = n_sentences
        self.n_tokens = n_tokens
        self.starts = self.integers(STARTS, n_sentences + 1)
        self.words = <Text*> self.room(WORDS, (n_tokens + 1) * sizeof(Text))
        self.tags = self.integers(TAGS, n_tokens + 1)
        self.feats = self.integers(FEATS, n_tokens + 1)
        self.lemmas = self.integers(LEMMAS, n_tokens + 1)
        self.entities = self.integers(ENTITIES, n_tokens + 1)
        self.entries = self.integers(ENTRIES, n_tokens + 1)
        self.tags[0] = self.entries[0] = self.starts[0] = 0
        self.tag_sets = NULL
        return 0

    cdef int sort(self) except -1 nogil:
        cdef int32_t i
        self.order = <SentenceRange*> self.room(ORDER, self.n_sentences * sizeof(SentenceRange))
        for i in range(self.n_sentences):
            self.order[i] = SentenceRange(i, self.starts[i], self.starts[i + 1] - self.starts[i])
        qsort(self.order, self.n_sentences, sizeof(SentenceRange), longest_first)
        return 0

    cdef void* room(self, Scratch name, size_t size) except NULL nogil:
        return reserve(&self.scratch[<int> name], size)

    cdef float* floats(self, Scratch name, size_t rows, size_t width) except NULL nogil:
        return <float*> self.room(name, rows * width * sizeof(float))

    cdef int32_t* integers(self, Scratch name, size_t count) except NULL nogil:
        return <int32_t*> self.room(name, count * sizeof(int32_t))

    cdef int tell(self, Stage stage, Py_ssize_t rows) except -1 nogil:
        self.unreported += rows
        if self.unreported >= self.interval:
            self.unreported = 0
            with gil:
                self.observer(<int> stage, rows)
        return 0

    def choices(self, str layer):
        """Each token's class number in "tags", "feats" or "lemmas", if the last run chose them."""
        cdef int32_t token
        cdef int which = ["tags", "feats", "lemmas"].index(layer)
        cdef const int32_t* ids = self.tags if which == 0 else self.feats if which == 1 else (
            self.lemmas
        )
        return [ids[token] - (which == 0) for token in range(1, self.n_tokens + 1)]

    def log_probabilities(self):
        """The log-probability of each alternative."""
        cdef const double* values = <const double*> self.scratch[<int> LOG_PROBABILITIES].data
        cdef Py_ssize_t i
        return [values[i] for i in range(self.alternatives.count)]
