"""Chooses the kernels for this processor. SRCY_PORTABLE=1 forces the baseline."""

import os


cdef extern from "kernel_table.h":
    const Kernels portable_kernels
    const Kernels* supported_avx2()


if supported_avx2() != NULL and os.environ.get("SRCY_PORTABLE") != "1":
    kernels = supported_avx2()[0]
    INSTRUCTIONS = "AVX2"
else:
    kernels = portable_kernels
    INSTRUCTIONS = "portable"
