/* Activation functions for loops that the compiler vectorises. */
#ifndef SRCY_QUICK_MATH_H
#define SRCY_QUICK_MATH_H

#include <stdint.h>
#include <string.h>

#define RESTRICT __restrict
#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __forceinline
#endif

/* 2^k, where x is k + 1.5 * 2^23. */
INLINE float power_of_two(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits + 127u) << 23;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, to a relative error of about 3e-6. It has no
   branch and no call, so loops that use it vectorise. */
INLINE float quick_exp(float x)
{
    const float rounder = 12582912.0f; /* adding 1.5 * 2^23 leaves an integer in the low bits */
    float shifted, r, power;
    x = x < 40.0f ? x : 40.0f;
    x = x > -40.0f ? x : -40.0f;
    shifted = x * 1.44269504f + rounder;
    r = x - (shifted - rounder) * 0.693147181f;
    power = power_of_two(shifted);
    return power * (1.0f + r * (1.0f + r * (0.5f + r * (1.0f / 6 + r * (1.0f / 24
                                                                        + r * (1.0f / 120))))));
}

INLINE float quick_sigmoid(float x) { return 1.0f / (1.0f + quick_exp(-x)); }

INLINE float quick_tanh(float x) { return 2.0f * quick_sigmoid(2.0f * x) - 1.0f; }

#endif
