"""A sentence's lists, which are made only when they are read."""

cimport cython
from cpython.list cimport PyList_New
from libc.stdint cimport int32_t

from srcy._core.batch.batch cimport DEPREL, HEAD, UPOS
from srcy._runtime.filling cimport fill_list
from srcy._runtime.untracked cimport untracked


cdef extern from *:
    """
    #ifdef Py_LIMITED_API
    #define srcy_same_items(a, b, size) PyObject_RichCompareBool(a, b, Py_EQ)
    #else
    #define srcy_same_items(a, b, size) \\
        !memcmp(PySequence_Fast_ITEMS(a), PySequence_Fast_ITEMS(b), (size) * sizeof(PyObject*))
    #endif
    """
    int srcy_same_items(list a, list b, Py_ssize_t size) except -1


@cython.final
@cython.no_gc
cdef class Packed:
    pass


cdef list unpacked(Packed packed, int column):
    cdef Py_ssize_t count = len(packed.cells) // (4 * (<int> DEPREL + 1 - <int> UPOS)), i
    cdef const int32_t* cells = <const int32_t*> <char*> packed.cells
    cdef tuple names = packed.strings[column]
    cdef list values = PyList_New(count)
    cells += (column - <int> UPOS) * count
    for i in range(count):
        fill_list(values, i, <object> cells[i] if column == HEAD else names[cells[i]])
    return untracked(values)


@cython.final
cdef class Attribute:
    """A descriptor for one column in a sentence's `_lists`."""

    cdef int column

    def __init__(self, int column):
        self.column = column

    def __get__(self, sentence, owner):
        if sentence is None:
            return self
        cdef list layers = sentence._lists
        values = layers[self.column]
        if type(values) is Packed:
            values = layers[self.column] = unpacked(values, self.column)
        return values

    def __set__(self, sentence, values):
        (<list?> sentence._lists)[self.column] = values


def same_items(values, list copy not None):
    """Compares items by identity. The copy keeps its items alive, so no address can be reused."""
    if type(values) is not list or len(<list> values) != len(copy):
        return False
    return not copy or srcy_same_items(values, copy, len(copy)) != 0
