cimport cython

from .decoder cimport Decoder
from .embedder cimport Embedder
from .encoder cimport EncoderLayer
from .tagger cimport Morphologizer, Tagger
from .workspace cimport Workspace


@cython.final
cdef class Engine:
    # The stages in order. All but the embedder and the tagger may be None.
    cdef Embedder embedder
    cdef EncoderLayer encoder
    cdef Tagger tagger
    cdef Morphologizer morphologizer
    cdef Embedder parser_embedder    # where the parsers do not share the tagger's vectors
    cdef Decoder dependencies
    cdef Decoder constituents

    # Fills the workspace's results for the batch that it holds.
    cdef int run(self, Workspace work) except -1 nogil
