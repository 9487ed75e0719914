# Words, each with a small class such as its usual UPOS, in four bytes a word.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from srcy._core.tokenizer.features cimport finish

cdef enum:
    CLASS_BITS = 5   # an entry is a word's hash, with its class in place of these low bits
    INDEX_BITS = 15


cdef inline uint32_t entry_of(uint64_t key) noexcept nogil:
    return finish(70, key) >> CLASS_BITS << CLASS_BITS


@cython.final
cdef class Dictionary:
    cdef const uint32_t[::1] entries  # ascending
    cdef const int32_t[::1] starts    # by an entry's top bits: the first that has them

    cdef inline uint8_t find(self, uint64_t key) noexcept nogil:
        # The word's class, or 0. Hashes are short, so there are a few false positives.
        cdef uint32_t entry = entry_of(key), top = entry >> 32 - INDEX_BITS
        cdef int32_t i
        for i in range(self.starts[top], self.starts[top + 1]):
            if (self.entries[i] ^ entry) >> CLASS_BITS == 0:
                return self.entries[i] ^ entry
        return 0
