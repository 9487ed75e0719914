# Rules propose each arc that Universal Dependencies' enhanced graph may add to the basic tree, and
# a linear classifier accepts or refuses it. Labels get their case marker or conjunction from a
# table. A model holds the weights and the table, and the rules know no language.

cimport cython
from libc.stdint cimport int8_t, int32_t, uint32_t, uint64_t

from srcy._core.batch.batch cimport Batch, Row
from srcy._core.text.hash_table cimport HashTable
from srcy._runtime.memory cimport Buffer
from srcy._runtime.vector cimport Text, Vector

from .graph cimport Arc, Graph, Kind

cdef enum:
    N_FEATURES = 20
    # The weights for each kind of arc. The first two are biases, for when the rule says no and yes.
    KIND_WEIGHTS = 8192


@cython.final
cdef class Enhancer:
    # Not thread-safe: each thread needs an instance.
    cdef const int8_t[::1] weights    # [kinds * KIND_WEIGHTS]
    cdef HashTable keys               # of a relation with its markers' lemmas
    cdef Vector labels                # Text, for each of those keys
    cdef list keep
    cdef object teacher               # in training, it decides and is shown the features

    cdef void* batch
    cdef uint32_t columns             # a bit for each that the row has
    cdef Py_ssize_t offset            # of word 0 in the batch
    cdef Py_ssize_t budget            # steps that are left, so that time is linear
    cdef Graph graph
    cdef Buffer memory
    cdef Vector out

    # Fills DEPS from the row's HEAD, DEPREL, LEMMA, UPOS and any XPOS.
    cdef int run(self, Batch batch, Row* row) except -1 nogil

    cdef Text cell(self, int column, int32_t word) noexcept nogil
    cdef uint64_t key(self, int column, int32_t word) noexcept nogil
    cdef bint may_go_on(self) noexcept nogil
    cdef int link(self, int32_t size) except -1 nogil
    cdef int label(self, Arc* arc, int32_t word) except -1 nogil
    cdef int show_markers(
        self, int32_t word, uint64_t key, const int32_t* markers, int count
    ) except -1 with gil
    cdef int propose(self, Arc arc, Kind kind, int32_t other, bint by_rule) except -1 nogil
    cdef int ask(self, const Arc* arc, const int32_t* features) except -1 with gil
    cdef int share_arguments(self, int32_t word) except -1 nogil
    cdef int share_subject(self, Arc arc, int32_t first) except -1 nogil
    cdef int control(self, int32_t word) except -1 nogil
    cdef int relativize(self, int32_t clause, int32_t noun) except -1 nogil
    cdef int fill_gap(self, int32_t clause, int32_t noun) except -1 nogil
    cdef int share_heads(self, int32_t word) except -1 nogil
