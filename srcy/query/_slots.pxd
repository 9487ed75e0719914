# Reads `Tree` objects in place. A treebank in memory is far larger than the processor's caches, so
# a search spends most of its time waiting for nodes, and these functions touch little else.

from cpython.object cimport PyObject


cdef extern from *:
    """
    #ifdef __GNUC__
    #define srcy_prefetch(address) __builtin_prefetch(address)
    #else
    #define srcy_prefetch(address) ((void) 0)
    #endif
    """
    void prefetch "srcy_prefetch"(const void* address)


# Where a `Tree` keeps these attributes, in pointers from its start.
cdef struct Slots:
    Py_ssize_t label, word, children


cdef inline Py_ssize_t slot_of(sample, value) except -1:
    cdef Py_ssize_t slot
    for slot in range(type(sample).__basicsize__ // sizeof(PyObject*)):
        if (<PyObject**> <PyObject*> sample)[slot] == <PyObject*> value:
            return slot
    raise TypeError("Tree does not keep its attributes in slots")


cdef inline PyObject* in_slot(PyObject* tree, Py_ssize_t slot) noexcept:
    return (<PyObject**> tree)[slot]


cdef inline void prefetch_tree(tree, type kind, Slots slots) noexcept:
    # Prefetches breadth first, so that many nodes' cache misses overlap.
    cdef PyObject* queue[512]
    cdef PyObject* item
    cdef Py_ssize_t done = 0, size = 1, i
    queue[0] = <PyObject*> tree
    while done < size < 512:
        item = queue[done]
        done += 1
        if item == NULL:
            continue
        if type(<object> item) is kind:
            queue[size] = in_slot(item, slots.children)
            prefetch(queue[size])
            size += in_slot(item, slots.word) == <PyObject*> None
        elif type(<object> item) is tuple:
            for i in range(min(len(<tuple> item), 512 - size)):
                queue[size] = <PyObject*> (<tuple> item)[i]
                prefetch(queue[size])
                prefetch(<PyObject**> queue[size] + slots.word)
                size += 1
