cimport cython


@cython.final
@cython.no_gc
cdef class Packed:
    # Stands in for the lists of a sentence's tags and arcs, until each is read.
    cdef list strings    # the model's, by column
    cdef bytes cells     # int32 [column from UPOS to DEPREL, word]
