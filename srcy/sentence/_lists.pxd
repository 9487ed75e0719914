cimport cython


@cython.final
@cython.no_gc
cdef class Packed:
    # Holds a sentence's tags and arcs as ids. Each column becomes a list when it is first read.
    cdef list strings    # the model's, by column
    cdef bytes cells     # int32 [column from UPOS to DEPREL, word]
