/* Compiles the int8 kernels for each instruction set, and says which this processor can run. */
#include <math.h>

#include "int8_types.h"
#include "kernel_types.h"

#define WIDEST_TILE 4

/* The operations that only these kernels need. The other sets follow these definitions. */
#define WIDTH 1
#include "vectors.h"
#define LARGEST(x) (x)                               /* of a vector's lanes */
#define KEEP(bits, x) ((bits) & 1 ? (x) : -INFINITY) /* lane i goes by bit i */
#define STORE_PANEL store_panel                      /* floats in [0, 255] as nearest bytes */
#define SUM_ROWS int8_portable_sum_rows

INLINE void store_panel(uint8_t *out, const float *values)
{
    for (int i = 0; i < PANEL; i++) {
        float shifted = values[i] + 12582912.0f; /* 1.5 * 2^23 leaves an integer in the low bits */
        uint32_t bits;
        memcpy(&bits, &shifted, sizeof bits);
        out[i] = (uint8_t) bits;
    }
}

static void int8_portable_sum_rows(float *out, const uint8_t **rows, int count, const float *scales,
                              const float *bias, float lowest, int width)
{
    for (int start = 0; start < width; start += TABLE_PANEL) {
        uint16_t sums[TABLE_PANEL] = {0};
        for (int r = 0; r < count; r++)
            for (int i = 0; i < TABLE_PANEL; i++) sums[i] += rows[r][start + i];
        for (int i = 0; i < TABLE_PANEL; i++) {
            float sum = (float) (sums[i] - 128 * count);
            out[start + i] = larger(sum * scales[start + i] + bias[start + i], lowest);
        }
    }
}

#define NAME(x) int8_portable_##x
#define TITLE "portable"
#define TARGET
#define TILE_ROWS 2
#define TILE_VECTORS 4
#include "int8_loops.h"

#if SRCY_X86
#include "int8_x86.h"
#elif SRCY_NEON
#include "int8_neon.h"
#endif

#define MOST_INT8_SETS 5

/* Fills in the sets that need no more than `features`, the portable first and the quickest last. */
static int supported_int8_kernels(int features, const Int8Kernels **sets)
{
    int count = 0;
    sets[count++] = &int8_portable_kernels;
#if SRCY_X86
    if (features & HAS_SSSE3) sets[count++] = &int8_ssse3_kernels;
    if (features & HAS_AVX2) sets[count++] = &int8_avx2_kernels;
#if COMPILES_AVX_VNNI
    if (features & HAS_AVX_VNNI) sets[count++] = &int8_avx_vnni_kernels;
#endif
    if (features & HAS_AVX512_VNNI) sets[count++] = &int8_avx512_vnni_kernels;
#elif SRCY_NEON
    if (features & HAS_NEON) sets[count++] = &int8_neon_baseline_kernels;
    if (features & HAS_NEON_DOT) sets[count++] = &int8_neon_kernels;
#endif
    return count;
}
