"""Runs each of a pattern's tests once for each distinct label."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from srcy._core.text.plain cimport plain

cdef Py_ssize_t MOST_LABELS = 30_000


@cython.final
cdef class Labels:
    def __cinit__(self, tuple reads):
        self.reads, self.n_tests = reads, max(1, len(reads))
        self.ids, self.strings, self.held = {}, [], [None] * N_RECENT

    def __dealloc__(self):
        free(self.results)

    cdef int trim(self) except -1:
        """Forgets the labels, between sentences, once there are too many. A corpus has endless new
        words."""
        if len(self.strings) > MOST_LABELS:
            memset(self.recent, 0, sizeof(self.recent))
            self.ids, self.strings = {}, []
        return 0

    cdef int32_t look_up(self, label, Recent* recent) except -1:
        found = self.ids.get(label)
        cdef Py_ssize_t id = len(self.strings) if found is None else found, test
        cdef void* grown
        if found is None:
            if id == self.room:
                grown = realloc(self.results, (2 * id + 64) * self.n_tests * sizeof(int32_t))
                if grown == NULL:
                    raise MemoryError()
                self.results, self.room = <int32_t*> grown, 2 * id + 64
            for test in range(self.n_tests):
                self.results[id * self.n_tests + test] = UNKNOWN
            self.strings.append(label)
            self.ids[label] = id
        recent[0] = Recent(<PyObject*> label, id)
        self.held[recent - self.recent] = label
        return id

    cdef int32_t run(self, int32_t test, int32_t id) except -2:
        label = self.strings[id]
        value = self.reads[test](plain(label) if type(label) is str else label)
        cdef int32_t result = NONE if value is None else self.id_of(value)
        self.results[id * self.n_tests + test] = result
        return result
