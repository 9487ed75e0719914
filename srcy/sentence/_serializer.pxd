from srcy._core.batch.batch cimport Batch, Row
from srcy._runtime.vector cimport Text, Vector


cdef class Serializer:
    # Serialises one batch: this class as a tree a line, and each subclass in another format.
    cdef Batch batch
    cdef Vector out, tree
    cdef Text root
    cdef list keep

    cdef int write_row(self, Py_ssize_t number) except -1 nogil
    # Writes rows from `first` until `write_row` gives 1, and returns the next row's number.
    cdef Py_ssize_t write_rows(self, Py_ssize_t first) except -1
    cdef Py_ssize_t loop(self, Py_ssize_t first) except -1 nogil
    # The row's tree in brackets, valid until the next call. `data` is NULL if the row has no tree.
    cdef int brackets(self, const Row* row, Text* brackets) except -1 nogil
    cdef int refuse(self, Py_ssize_t number) except -1 with gil
