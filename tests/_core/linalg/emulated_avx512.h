/* The AVX-512 and VNNI intrinsics in plain C, from SIMDe, for a processor that lacks them. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define FOR_SET(features)
typedef simde__mmask16 __mmask16;
#define _mm256_dpbusd_avx_epi32 simde_mm256_dpbusd_epi32

/* Older releases lack these. */
#define HALF(x, i) simde_mm512_extracti64x4_epi64(x, i)
#define HALF_PS(x, i) simde_mm256_castsi256_ps(HALF(simde_mm512_castps_si512(x), i))
#define JOIN(a, b) simde_mm512_inserti64x4(simde_mm512_castsi256_si512(a), b, 1)
#undef _mm512_extractf32x8_ps
#undef _mm512_cvtps_epi32
#undef _mm512_cvtepi32_ps
#undef _mm512_cvtepi32_epi8
#undef _mm512_cvtepi16_epi32
#define _mm512_extractf32x8_ps HALF_PS
#define _mm512_cvtps_epi32(x) \
    JOIN(simde_mm256_cvtps_epi32(HALF_PS(x, 0)), simde_mm256_cvtps_epi32(HALF_PS(x, 1)))
#define WIDEN_HALF(x, i) simde_mm256_cvtepi16_epi32(simde_mm256_extracti128_si256(x, i))
#define _mm512_cvtepi16_epi32(x) JOIN(WIDEN_HALF(x, 0), WIDEN_HALF(x, 1))
#undef _mm512_sllv_epi32
#define SHIFT_HALF(x, by, i) simde_mm256_sllv_epi32(HALF(x, i), HALF(by, i))
#define _mm512_sllv_epi32(x, by) JOIN(SHIFT_HALF(x, by, 0), SHIFT_HALF(x, by, 1))
#define HALF_TO_PS(x, i) simde_mm256_castps_si256(simde_mm256_cvtepi32_ps(HALF(x, i)))
#define _mm512_cvtepi32_ps(x) simde_mm512_castsi512_ps(JOIN(HALF_TO_PS(x, 0), HALF_TO_PS(x, 1)))

static inline simde__m128i _mm512_cvtepi32_epi8(simde__m512i x)
{
    int32_t wide[16];
    int8_t bytes[16];
    simde_mm512_storeu_si512(wide, x);
    for (int i = 0; i < 16; i++) bytes[i] = (int8_t) wide[i];
    return simde_mm_loadu_si128((const simde__m128i *) bytes);
}
