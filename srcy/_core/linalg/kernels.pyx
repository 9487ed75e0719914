"""Chooses the float32 kernels, by the processor's instruction sets and by SRCY_KERNELS."""

import os

from srcy.errors import SettingError


cdef extern from "processor.h":
    enum:
        HAS_AVX2, HAS_AVX_VNNI, HAS_AVX512, HAS_AVX512_VNNI, HAS_NEON, HAS_NEON_DOT, HAS_SSSE3
    int processor_features()


_NEEDS = {
    "portable": 0,
    "ssse3": HAS_SSSE3,
    "avx2": HAS_AVX2,
    "avx-vnni": HAS_AVX2 | HAS_AVX_VNNI,
    "avx512-vnni": HAS_AVX2 | HAS_AVX512 | HAS_AVX512_VNNI,
    "neon-baseline": HAS_NEON,
    "neon": HAS_NEON | HAS_NEON_DOT,
}
AVAILABLE = tuple([name for name, needs in _NEEDS.items() if not needs & ~processor_features()])


def allowed_features():
    name = os.environ.get("SRCY_KERNELS")
    if name and name not in AVAILABLE:
        raise SettingError(
            f"SRCY_KERNELS is {name!r}, and this processor runs {', '.join(AVAILABLE)}: "
            "set it to one of those, or unset it"
        )
    return _NEEDS[name] if name else processor_features()


cdef extern from "kernel_table.h":
    enum: MOST_KERNEL_SETS
    int supported_kernels(int features, const Kernels** sets)


cdef const Kernels* sets[MOST_KERNEL_SETS]
cdef int count = supported_kernels(allowed_features(), sets)
kernels = sets[count - 1][0]
INSTRUCTIONS = kernels.name.decode("ascii")
