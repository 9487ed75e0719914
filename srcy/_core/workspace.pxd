# Everything that one thread writes while it parses a batch. The model itself is only read.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from srcy._runtime.memory cimport Buffer
from srcy._core.transitions.unbinarize cimport Phrases
from srcy._core.transitions.constraints cimport Constraints
from srcy._core.transitions.state cimport States
from srcy._runtime.vector cimport Text

cdef enum:
    LANES = 256    # states or tokens scored together: sgemm is near its peak from here
    # A batch ends with the sentence that reaches either limit.
    BATCH_SENTENCES = 512
    BATCH_WORDS = 8192

cdef enum Scratch:
    STARTS
    WORDS
    TAGS
    FEATS
    LEMMAS
    ENTITIES
    ENTITY_TOTALS
    ENTITY_PATHS
    ORDER
    ENTRIES
    KEYS
    SEEN
    VECTORS
    ENCODER_OUTPUT
    ENCODER_INPUTS
    ENCODER_PRODUCTS
    ENCODER_STEPS
    SUMS
    TOKEN_BLOCKS
    TOKEN_ROWS
    PRODUCTS
    FEATURES
    INPUTS
    GATES
    CELLS
    HIDDEN
    GROUPED
    MEMBERS
    SCORES
    CANDIDATES
    BEAMS
    ITEMS
    MEMORIES
    LOG_PROBABILITIES
    N_SCRATCH


# The stage that has just finished, as reported to the observer.
cpdef enum Stage:
    EMBEDDED
    ENCODED
    PROJECTED    # slot rows for the words outside the tables
    MOVED        # actions applied and features extracted
    SUMMED
    CHOSEN
    TAGGED
    MORPHOLOGIZED
    PARSED


cdef struct SentenceRange:
    int32_t sentence
    int32_t start     # tokens before it
    int32_t length


@cython.final
cdef class Workspace:
    cdef Buffer scratch[<int> N_SCRATCH]

    # The batch. Arrays over tokens have n_tokens + 1 places, as token 0 is "nothing".
    cdef Py_ssize_t n_sentences
    cdef int32_t n_tokens
    cdef int32_t* starts               # [n_sentences + 1] tokens before each sentence
    cdef Text* words
    cdef list spellings                # owns their text, if it came from Python
    cdef SentenceRange* order                   # [n_sentences] the longest first
    cdef const int32_t* tag_sets       # [n_tokens] rows of allowed_tags, or -1; or NULL
    cdef const uint8_t* allowed_tags   # [sets, tags] what the caller's own tags leave open
    cdef Constraints arc_constraints, span_constraints    # or None

    # Token vectors. An entry under n_tabled is a row of the tables; from there on it is
    # n_tabled + a row of vectors, which tokens of one spelling may share.
    cdef int32_t* entries
    cdef int32_t n_tabled
    cdef char* vectors                 # [n_vectors] in the form that the layers take
    cdef int32_t n_vectors
    cdef bint projected                # whether the scorer at work has rows for them

    # Results.
    cdef int32_t* tags                 # the tagger's choice + 1; 0 for token 0
    cdef int32_t* feats
    cdef int32_t* lemmas
    cdef int32_t* entities
    cdef readonly States dependencies
    cdef readonly States constituents
    cdef Phrases phrases
    cdef States hypotheses             # a beam's states
    cdef readonly States alternatives  # the k best of a batch of one, in no order

    # If set, it is called under the GIL with a Stage and a count of rows, whenever `interval` rows
    # have been worked on. It may time the stages, or raise to stop the run.
    cdef public object observer
    cdef public Py_ssize_t interval
    cdef Py_ssize_t unreported

    # Makes room for a batch. The caller then fills starts and words.
    cdef int open(self, Py_ssize_t n_sentences, int32_t n_tokens) except -1 nogil
    cdef int sort(self) except -1 nogil
    cdef void* room(self, Scratch name, size_t size) except NULL nogil
    cdef float* floats(self, Scratch name, size_t rows, size_t width) except NULL nogil
    cdef int32_t* integers(self, Scratch name, size_t count) except NULL nogil
    cdef int tell(self, Stage stage, Py_ssize_t rows) except -1 nogil

    cdef inline int report(self, Stage stage, Py_ssize_t rows) except -1 nogil:
        return 0 if self.observer is None else self.tell(stage, rows)
