cimport cython
from libc.stdint cimport int32_t, uint32_t

from .features cimport FeatureExtractor
from .output cimport Output
from .scorer cimport Scorer
from .state cimport State, States
from .transitions cimport TransitionSystem
from .workspace cimport Workspace


@cython.final
cdef class Decoder:
    cdef TransitionSystem system
    cdef FeatureExtractor extractor
    cdef Scorer scorer
    cdef Output output
    cdef bint doubting    # whether the states keep their Doubts
    # For each set of legal types, the action if it leaves only one, or else -1.
    cdef int32_t forced[256]

    # Parses the workspace's batch, which is tagged already, into states.
    cdef int decode(self, Workspace work, States states) except -1 nogil
    # Applies forced actions, and returns the types then legal, or 0 if the state has finished.
    cdef uint32_t advance(self, State* state) noexcept nogil
