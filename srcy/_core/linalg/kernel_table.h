/* Compiles the float32 kernels for each instruction set, and says which this processor can run.
   Target attributes and function pointers work on musl, where target_clones does not. */
#include <stddef.h>

#include "kernel_types.h"

/* Runs the statement for each vector from `from` to `end`, which is the `n` floats at `i`. */
#define EACH_VECTOR(from, end, ...)                                             \
    {                                                                           \
        int i = from;                                                           \
        for (const int n = LANES; i + LANES <= (end); i += LANES) __VA_ARGS__;  \
        if (LANES > 1 && i < (end)) {                                           \
            const int n = (end) - i;                                            \
            __VA_ARGS__;                                                        \
        }                                                                       \
    }
#define GET(row) NAME(load)((row) + i, n)
#define PUT(row, x) NAME(store)((row) + i, n, x)

#define WIDTH 1
#include "vectors.h"
#define NAME(x) portable_##x
#define TITLE "portable"
#define TARGET
#include "kernel_loops.h"

#ifndef ONLY_PORTABLE
#if SRCY_X86
#define WIDTH 8
#include "vectors.h"
#define NAME(x) avx2_##x
#define TITLE "AVX2"
#define TARGET FOR_SET("avx2,fma")
#include "kernel_loops.h"

#define WIDTH 16
#include "vectors.h"
#define NAME(x) avx512_##x
#define TITLE "AVX-512"
#define TARGET FOR_SET("avx512f,avx512bw,avx512dq,avx2,fma")
#include "kernel_loops.h"
#elif SRCY_NEON
#define WIDTH 4
#include "vectors.h"
#define NAME(x) neon_##x
#define TITLE "NEON"
#define TARGET
#include "kernel_loops.h"
#endif

#define MOST_KERNEL_SETS 3

/* Fills in the sets that need no more than `features`, the portable first and the quickest last. */
static int supported_kernels(int features, const Kernels **sets)
{
    int count = 0;
    sets[count++] = &portable_kernels;
#if SRCY_X86
    if (features & HAS_AVX2) sets[count++] = &avx2_kernels;
    if (features & HAS_AVX512) sets[count++] = &avx512_kernels;
#elif SRCY_NEON
    if (features & HAS_NEON) sets[count++] = &neon_kernels;
#endif
    return count;
}
#endif
