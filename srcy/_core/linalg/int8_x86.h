/* SSSE3, AVX2, AVX-VNNI and AVX-512 VNNI. int8_table.h says what each operation means. */

#if defined(SRCY_EMULATED) || _MSC_VER >= 1930 || __has_include(<avxvnniintrin.h>)
#define COMPILES_AVX_VNNI 1
#endif

/* Without this, GCC regroups a tile's sums, runs out of registers, and takes half as long again. */
#if defined(__GNUC__) && !defined(SRCY_EMULATED)
#define PIN(x) __asm__("" : "+v"(x))
#else
#define PIN(x)
#endif

#define WIDTH 4
#include "vectors.h"
#define LARGEST largest_of_4
#define KEEP keep_of_4
#define STORE_PANEL store_four_of_4
#define SUM_ROWS NAME(sum_rows)
#define BYTE_SUMS __m128i /* eight, of 16 bits */
#define NO_BYTES _mm_setzero_si128()
#define ADD_BYTES(sums, place) \
    _mm_add_epi16(sums, _mm_unpacklo_epi8(_mm_loadl_epi64((const __m128i *) (place)), NO_BYTES))
#define HALF_OF(sums, high) \
    ((high) ? _mm_unpackhi_epi16(sums, NO_BYTES) : _mm_unpacklo_epi16(sums, NO_BYTES))

INLINE float largest_of_4(__m128 x)
{
    x = _mm_max_ps(x, _mm_movehl_ps(x, x));
    return _mm_cvtss_f32(_mm_max_ss(x, _mm_shuffle_ps(x, x, 1)));
}

INLINE __m128 choose_of_4(__m128 mask, __m128 then, __m128 other)
{
    return _mm_or_ps(_mm_and_ps(mask, then), _mm_andnot_ps(mask, other));
}

INLINE __m128 keep_of_4(uint32_t bits, __m128 x)
{
    __m128i lane_bits = _mm_setr_epi32(1, 2, 4, 8);
    __m128i kept = _mm_cmpeq_epi32(_mm_and_si128(SPLAT_INT((int) bits), lane_bits), lane_bits);
    return choose_of_4(_mm_castsi128_ps(kept), x, SPLAT(-INFINITY));
}

INLINE void store_four_of_4(uint8_t *out, const __m128 *x)
{
    __m128i low = _mm_packs_epi32(_mm_cvtps_epi32(x[0]), _mm_cvtps_epi32(x[1]));
    __m128i high = _mm_packs_epi32(_mm_cvtps_epi32(x[2]), _mm_cvtps_epi32(x[3]));
    _mm_storeu_si128((__m128i *) out, _mm_packus_epi16(low, high));
}

/* SSSE3 and AVX2 sum a panel's products in 16 bits before they widen them.
   srcy.model.quantization scales the weights so that those sums cannot overflow. */
#define NAME(x) int8_ssse3_##x
#define TITLE "ssse3"
#define TARGET FOR_SET("ssse3")
#define TILE_ROWS 3
#define TILE_VECTORS 2
#define FIRST_DOT(sum, x, w) _mm_maddubs_epi16(x, w)
#define DOT(partial, x, w) _mm_add_epi16(partial, _mm_maddubs_epi16(x, w))
#define END_DOTS(sum, partial) _mm_add_epi32(sum, _mm_madd_epi16(partial, _mm_set1_epi16(1)))
#include "int8_loops.h"

#define WIDTH 8
#include "vectors.h"
#define LARGEST largest_of_8
#define KEEP keep_of_8
#define STORE_PANEL store_two_of_8
#define SUM_ROWS int8_avx2_sum_rows

FOR_SET("avx2") INLINE float largest_of_8(__m256 x)
{
    return largest_of_4(_mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1)));
}

FOR_SET("avx2") INLINE __m256 keep_of_8(uint32_t bits, __m256 x)
{
    __m256i to_sign = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    __m256i signs = _mm256_sllv_epi32(SPLAT_INT((int) bits), to_sign);
    return _mm256_blendv_ps(SPLAT(-INFINITY), x, _mm256_castsi256_ps(signs));
}

FOR_SET("avx2") INLINE void store_two_of_8(uint8_t *out, const __m256 *x)
{
    __m256i shorts = _mm256_packs_epi32(_mm256_cvtps_epi32(x[0]), _mm256_cvtps_epi32(x[1]));
    __m128i bytes = _mm_packus_epi16(_mm256_castsi256_si128(shorts),
                                     _mm256_extracti128_si256(shorts, 1));
    _mm_storeu_si128((__m128i *) out, _mm_shuffle_epi32(bytes, 0xD8));
}

/* Adds the bytes two at a time, as 16-bit numbers, and the high ones apart. The low ones' sum is
   the difference, so nothing is widened until the end. */
FOR_SET("avx2") INLINE void sum_panels(const int panels, int start, float *out,
                                       const uint8_t **rows, int count, const float *scales,
                                       const float *bias, float lowest)
{
    const __m256i zero = _mm256_setzero_si256(), excess = SPLAT_INT(128 * count);
    __m256i both[4], odd[4];
    EACH(p, panels) both[p] = odd[p] = zero;
    for (int r = 0; r < count; r++)
        EACH(p, panels) {
            __m256i bytes = LOAD_INTS(rows[r] + start + p * TABLE_PANEL);
            PIN(bytes);
            both[p] = _mm256_add_epi16(both[p], bytes);
            odd[p] = _mm256_add_epi16(odd[p], _mm256_srli_epi16(bytes, 8));
        }
    EACH(p, panels) {
        __m256i even = _mm256_sub_epi16(both[p], _mm256_slli_epi16(odd[p], 8));
        __m256i low = _mm256_unpacklo_epi16(even, odd[p]);
        __m256i high = _mm256_unpackhi_epi16(even, odd[p]);
        __m128i sums[4] = {_mm256_castsi256_si128(low), _mm256_castsi256_si128(high),
                           _mm256_extracti128_si256(low, 1), _mm256_extracti128_si256(high, 1)};
        EACH(v, 4) {
            int i = start + p * TABLE_PANEL + v * LANES;
            __m256 sum = TO_FLOATS(_mm256_sub_epi32(_mm256_cvtepu16_epi32(sums[v]), excess));
            STORE(out + i, MAX(ADD(MUL(sum, LOAD(scales + i)), LOAD(bias + i)), SPLAT(lowest)));
        }
    }
}

FOR_SET("avx2") static void int8_avx2_sum_rows(float *out, const uint8_t **rows, int count,
                                          const float *scales, const float *bias, float lowest,
                                          int width)
{
    int start = 0;
    for (; start + 4 * TABLE_PANEL <= width; start += 4 * TABLE_PANEL)
        sum_panels(4, start, out, rows, count, scales, bias, lowest);
    for (; start < width; start += TABLE_PANEL)
        sum_panels(1, start, out, rows, count, scales, bias, lowest);
}

#define NAME(x) int8_avx2_##x
#define TITLE "avx2"
#define TARGET FOR_SET("avx2")
#define TILE_ROWS 3
#define TILE_VECTORS 2
#define FIRST_DOT(sum, x, w) _mm256_maddubs_epi16(x, w)
#define DOT(partial, x, w) _mm256_add_epi16(partial, _mm256_maddubs_epi16(x, w))
#define END_DOTS(sum, partial) \
    _mm256_add_epi32(sum, _mm256_madd_epi16(partial, _mm256_set1_epi16(1)))
#include "int8_loops.h"

#if COMPILES_AVX_VNNI
#define NAME(x) int8_avx_vnni_##x
#define TITLE "avx-vnni"
#define TARGET FOR_SET("avx2,avxvnni")
#define TILE_ROWS 6
#define TILE_VECTORS 2
#define FIRST_DOT _mm256_dpbusd_avx_epi32
#define DOT _mm256_dpbusd_avx_epi32
#define END_DOTS(sum, partial) partial
#include "int8_loops.h"
#endif

#define WIDTH 16
#include "vectors.h"
#define LARGEST(x) \
    largest_of_8(_mm256_max_ps(_mm512_castps512_ps256(x), _mm512_extractf32x8_ps(x, 1)))
#define KEEP(bits, x) _mm512_mask_blend_ps((__mmask16) (bits), SPLAT(-INFINITY), x)
#define STORE_PANEL(out, x) \
    _mm_storeu_si128((__m128i *) (out), _mm512_cvtepi32_epi8(_mm512_cvtps_epi32(x[0])))
#define SUM_ROWS int8_avx2_sum_rows /* it waits on memory */

#define NAME(x) int8_avx512_vnni_##x
#define TITLE "avx512-vnni"
#define TARGET FOR_SET("avx2,avx512f,avx512bw,avx512dq,avx512vnni")
#define TILE_ROWS 6
#define TILE_VECTORS 4
#define FIRST_DOT _mm512_dpbusd_epi32
#define DOT _mm512_dpbusd_epi32
#define END_DOTS(sum, partial) partial
#include "int8_loops.h"
