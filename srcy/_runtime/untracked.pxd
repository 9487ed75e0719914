# A layer's list holds only strings or numbers, and a tree's nodes point only downwards. They make
# no cycle, so they are hidden from the garbage collector, which would take a fifth of a parser's
# time.

from cpython.object cimport PyObject


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(PyObject* instance)


cdef inline object untracked(instance):
    PyObject_GC_UnTrack(<PyObject*> instance)
    return instance
