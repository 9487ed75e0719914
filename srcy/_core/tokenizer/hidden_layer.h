/* The sentence network's matrix product. Each sum takes its terms one at a time, in order, and
   nothing is fused, so vectors of any width give the same bits. BLAS would not. */
#include <string.h>

#define HIDDEN_UNITS 48 /* a constant, so that the sums stay in registers */

#define DEFINE_ADD_PRODUCTS(name)                                                           \
    static void name(float *sums, const float *inputs, const float *weights, int count)     \
    {                                                                                       \
        float sum[HIDDEN_UNITS];                                                            \
        int i, j;                                                                           \
        memcpy(sum, sums, sizeof sum);                                                      \
        for (i = 0; i < count; i++, weights += HIDDEN_UNITS)                                \
            for (j = 0; j < HIDDEN_UNITS; j++) sum[j] += inputs[i] * weights[j];            \
        memcpy(sums, sum, sizeof sum);                                                      \
    }

DEFINE_ADD_PRODUCTS(add_products_portable)

#if defined(__GNUC__) && defined(__x86_64__)
__attribute__((target("avx"))) DEFINE_ADD_PRODUCTS(add_products_avx)
#define add_products (__builtin_cpu_supports("avx") ? add_products_avx : add_products_portable)
#else
#define add_products add_products_portable
#endif
