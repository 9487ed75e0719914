# Chooses the lemma of a contraction such as `'s` by a linear model of the words after it.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from srcy._core.text.hash_table cimport HashTable
from srcy._runtime.vector cimport Text


@cython.final
cdef class Contexts:
    # By tag, from 1: hashes of the tag and of its UPOS, and its Role.
    cdef uint64_t[::1] tag_keys, upos_keys
    cdef uint8_t[::1] roles

    # Writes the features of the word at `place`, in a sentence of `count` words.
    cdef void describe(
        self, const Text* words, const int32_t* tags, Py_ssize_t count, Py_ssize_t place,
        uint32_t* features,
    ) noexcept nogil


@cython.final
cdef class Contractions:
    cdef Contexts contexts
    # Lemmas are numbered across all contractions. Those of contraction c start at firsts[c].
    cdef int32_t[::1] firsts
    cdef HashTable table    # of a lemma's number joined with a feature
    cdef int32_t[::1] weights

    cdef int32_t choose(
        self, int32_t contraction, const Text* words, const int32_t* tags, Py_ssize_t count,
        Py_ssize_t place,
    ) noexcept nogil
