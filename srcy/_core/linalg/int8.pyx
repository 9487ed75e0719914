"""Chooses the int8 kernels for this processor."""

from .kernels import allowed_features


cdef extern from *:
    """
    #define ONLY_PORTABLE
    #include "kernel_table.h"
    #include "int8_table.h"
    """
    enum: MOST_INT8_SETS
    const Kernels portable_kernels
    int supported_int8_kernels(int features, const Int8Kernels** sets)


cdef const Int8Kernels* sets[MOST_INT8_SETS]
cdef int count = supported_int8_kernels(allowed_features(), sets)
int8 = sets[count - 1][0]
exact = portable_kernels
INSTRUCTIONS = int8.name.decode("ascii")
