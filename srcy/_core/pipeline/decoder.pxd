from libc.stdint cimport int32_t, uint32_t

from srcy._core.network.output cimport Candidate, Output
from srcy._core.network.scorer cimport Scorer
from srcy._core.transitions.constraints cimport Constraints
from srcy._core.transitions.features cimport FeatureExtractor
from srcy._core.transitions.restrictions cimport ActionRestrictions
from srcy._core.transitions.state cimport State, States
from srcy._core.transitions.system cimport TransitionSystem
from srcy._core.workspace cimport Workspace


cdef class Decoder:
    cdef TransitionSystem system
    cdef FeatureExtractor extractor
    cdef Scorer scorer
    cdef Output output
    cdef ActionRestrictions restrictions    # or None
    cdef bint recording                     # whether the states keep their Surprisals
    # For each set of legal types, the action if it leaves only one, or else -1.
    cdef int32_t forced[256]

    # Parses the workspace's batch, which is tagged already, into states. Only a beam takes
    # constraints: here `given` is None.
    cdef int decode(self, Workspace work, States states, Constraints given) except -1 nogil
    cdef int start(self, Workspace work, States states) except -1 nogil
    # Parses the first `count` sentences of work.order.
    cdef int greedily(self, Workspace work, States states, Py_ssize_t count) except -1 nogil
    # Applies forced actions, and returns the types then legal, or 0 if the state has finished.
    cdef uint32_t advance(self, State* state) noexcept nogil
    cdef bint permits(self, Workspace work, const State* state, int32_t action) noexcept nogil
    # Returns the action with its surprisals. If it is barred, returns the best that is not, if any.
    cdef Candidate reconsider(
        self, Workspace work, const State* state, const char* hidden, uint32_t legal,
        int32_t action, bint permitted,
    ) noexcept nogil
    cdef void apply(self, Workspace work, State* state, Candidate action) noexcept nogil
