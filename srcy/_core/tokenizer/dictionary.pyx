import numpy as np

cimport cython

CLASSES = 1 << CLASS_BITS


@cython.final
cdef class Dictionary:
    def __cinit__(self, entries=()):
        entries = np.sort(np.asarray(entries, np.int32).view(np.uint32))
        tops = entries >> 32 - INDEX_BITS
        self.entries = entries
        self.starts = np.searchsorted(tops, np.arange((1 << INDEX_BITS) + 1)).astype(np.int32)


def blank_entries(const uint64_t[::1] keys):
    """The entry for each key, with a class of 0."""
    return np.array([entry_of(keys[i]) for i in range(keys.shape[0])], np.uint32).view(np.int32)
