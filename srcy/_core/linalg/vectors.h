/* The vector operations that the kernels are written in. Define WIDTH as the number of floats in a
   vector and include this file, as often as needed: it replaces the last width's operations.
   Width 1 is standard C. It says what each operation means, and the others are tested by it. */
#ifndef SRCY_VECTORS_H
#define SRCY_VECTORS_H

#include <stdint.h>
#include <string.h>

#include "processor.h"
#include "quick_math.h"

#if defined(__GNUC__) || defined(__clang__)
#ifndef FOR_SET
#define FOR_SET(features) __attribute__((target(features)))
#endif
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)
#else
#define FOR_SET(features) /* MSVC allows any intrinsic anywhere */
#define EACH(i, count) for (int i = 0; i < (count); i++)
#endif

#if SRCY_X86 && !defined(SRCY_EMULATED) /* the kernel check can supply the intrinsics in plain C */
#include <immintrin.h>
#elif SRCY_NEON
#include <arm_neon.h>
#endif

INLINE float smaller(float a, float b) { return a < b ? a : b; }
INLINE float larger(float a, float b) { return a > b ? a : b; }
#endif

#undef LANES
#undef X86
#undef FLOATS
#undef INTS
#undef SHORTS
#undef LOAD
#undef STORE
#undef SPLAT
#undef ADD
#undef SUB
#undef MUL
#undef DIV
#undef MIN
#undef MAX
#undef IF_EQUAL
#undef IF_GREATER
#undef POWER_OF_TWO
#undef LOAD_INTS
#undef SPLAT_INT
#undef TO_FLOATS
#undef STORE_AS_INTS
#undef BIT
#undef LOAD_SHORTS
#undef STORE_SHORTS
#undef ADD_SHORTS
#undef WIDEN
/* Only the int8 kernels have these, and define them next. */
#undef LARGEST
#undef KEEP
#undef STORE_PANEL
#undef SUM_ROWS

#if WIDTH == 1
#define LANES 1
#define FLOATS float
#define INTS int32_t
#define LOAD(place) (*(place))
#define STORE(place, x) (*(place) = (x))
#define SPLAT(x) ((float) (x))
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define DIV(a, b) ((a) / (b))
#define MIN smaller
#define MAX larger
#define IF_EQUAL(a, b, then, other) ((a) == (b) ? (then) : (other))
#define IF_GREATER(a, b, then, other) ((a) > (b) ? (then) : (other))
#define POWER_OF_TWO power_of_two
#define LOAD_INTS(place) (*(place))
#define TO_FLOATS(x) ((float) (x))
#define STORE_AS_INTS(place, x) (*(place) = (int32_t) (x))
#define BIT(place, n) ((float) (*(place) >> (n) & 1)) /* of each uint32, as 0 or 1 */
#define WIDEN(place) ((float) *(place))               /* from int16 */

#elif SRCY_NEON
#define LANES 4
#define FLOATS float32x4_t
#define INTS int32x4_t
#define SHORTS uint16x8_t
#define LOAD vld1q_f32
#define STORE vst1q_f32
#define SPLAT vdupq_n_f32
#define ADD vaddq_f32
#define SUB vsubq_f32
#define MUL vmulq_f32
#define DIV vdivq_f32
#define MIN vminq_f32
#define MAX vmaxq_f32
#define IF_EQUAL(a, b, then, other) vbslq_f32(vceqq_f32(a, b), then, other)
#define IF_GREATER(a, b, then, other) vbslq_f32(vcgtq_f32(a, b), then, other)
#define POWER_OF_TWO(x) \
    vreinterpretq_f32_s32(vshlq_n_s32(vaddq_s32(vreinterpretq_s32_f32(x), SPLAT_INT(127)), 23))
#define LOAD_INTS(place) vreinterpretq_s32_s8(vld1q_s8((const int8_t *) (place)))
#define SPLAT_INT vdupq_n_s32
#define TO_FLOATS vcvtq_f32_s32
#define STORE_AS_INTS(place, x) vst1q_s32(place, vcvtq_s32_f32(x))
#define BIT(place, n) \
    TO_FLOATS(vandq_s32(vshlq_s32(LOAD_INTS(place), SPLAT_INT(-(n))), SPLAT_INT(1)))
#define LOAD_SHORTS vld1q_u16
#define STORE_SHORTS(place, x) vst1q_u16((uint16_t *) (place), x)
#define ADD_SHORTS vaddq_u16
#define WIDEN(place) TO_FLOATS(vmovl_s16(vld1_s16(place)))

#else
#if WIDTH == 4 /* only the int8 kernels use it */
#define LANES 4
#define X86(name) _mm_##name
#define FLOATS __m128
#define INTS __m128i
#define IF_EQUAL(a, b, then, other) choose_of_4(_mm_cmpeq_ps(a, b), then, other)
#define LOAD_INTS(place) _mm_loadu_si128((const INTS *) (place))
#elif WIDTH == 8
#define LANES 8
#define X86(name) _mm256_##name
#define FLOATS __m256
#define INTS __m256i
#define IF_EQUAL(a, b, then, other) _mm256_blendv_ps(other, then, _mm256_cmp_ps(a, b, _CMP_EQ_OQ))
#define IF_GREATER(a, b, then, other) _mm256_blendv_ps(other, then, _mm256_cmp_ps(a, b, _CMP_GT_OQ))
#define POWER_OF_TWO(x) \
    _mm256_castsi256_ps(X86(slli_epi32)(X86(add_epi32)(_mm256_castps_si256(x), SPLAT_INT(127)), 23))
#define LOAD_INTS(place) _mm256_loadu_si256((const INTS *) (place))
#define STORE_SHORTS(place, x) _mm256_storeu_si256((INTS *) (place), x)
#define WIDEN(place) TO_FLOATS(X86(cvtepi16_epi32)(_mm_loadu_si128((const __m128i *) (place))))
#else
#define LANES 16
#define X86(name) _mm512_##name
#define FLOATS __m512
#define INTS __m512i
#define IF_EQUAL(a, b, then, other) \
    _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ), other, then)
#define IF_GREATER(a, b, then, other) \
    _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_GT_OQ), other, then)
#define POWER_OF_TWO(x) \
    _mm512_castsi512_ps(X86(slli_epi32)(X86(add_epi32)(_mm512_castps_si512(x), SPLAT_INT(127)), 23))
#define LOAD_INTS _mm512_loadu_si512
#define STORE_SHORTS _mm512_storeu_si512
#define WIDEN(place) TO_FLOATS(X86(cvtepi16_epi32)(_mm256_loadu_si256((const __m256i *) (place))))
#endif
#define SHORTS INTS
#define LOAD X86(loadu_ps)
#define STORE X86(storeu_ps)
#define SPLAT X86(set1_ps)
#define ADD X86(add_ps)
#define SUB X86(sub_ps)
#define MUL X86(mul_ps)
#define DIV X86(div_ps)
#define MIN X86(min_ps)
#define MAX X86(max_ps)
#define SPLAT_INT X86(set1_epi32)
#define TO_FLOATS X86(cvtepi32_ps)
#define STORE_AS_INTS(place, x) STORE_SHORTS(place, X86(cvtps_epi32)(x))
#define BIT(place, n) \
    TO_FLOATS(X86(srli_epi32)(X86(sllv_epi32)(LOAD_INTS(place), SPLAT_INT(31 - (n))), 31))
#define LOAD_SHORTS LOAD_INTS
#define ADD_SHORTS X86(add_epi16)
#endif

#undef WIDTH
