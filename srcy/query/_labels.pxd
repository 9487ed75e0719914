cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t


cdef enum:
    NONE = -1
    UNKNOWN = -2    # not worked out yet
    N_RECENT = 2048


cdef struct Recent:
    PyObject* label    # kept alive by `held`
    int32_t id


# An id for each distinct label, and what each of a pattern's tests reads from it: NONE, or the id
# of a string. A test runs when its result is first needed.
@cython.final
cdef class Labels:
    cdef tuple reads
    cdef Py_ssize_t n_tests, room
    cdef int32_t* results    # [id, test]
    cdef dict ids
    cdef list strings, held
    # A cache by address: readers and parsers intern their labels, so this avoids most look-ups.
    cdef Recent recent[N_RECENT]

    cdef int trim(self) except -1
    cdef int32_t look_up(self, label, Recent* recent) except -1
    cdef int32_t run(self, int32_t test, int32_t id) except -2

    cdef inline int32_t id_of(self, label) except -1:
        cdef Recent* recent = &self.recent[(<size_t> <PyObject*> label >> 4) % N_RECENT]
        return recent.id if recent.label == <PyObject*> label else self.look_up(label, recent)

    cdef inline int32_t read(self, int32_t test, int32_t id) except -2:
        cdef int32_t result = self.results[id * self.n_tests + test]
        return self.run(test, id) if result == UNKNOWN else result
