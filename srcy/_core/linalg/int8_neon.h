/* NEON, without and with the dot product extension. int8_table.h says what each operation means. */
#define WIDTH 4
#include "vectors.h"
#define LARGEST vmaxvq_f32
#define KEEP(bits, x) \
    vbslq_f32(vtstq_u32(vdupq_n_u32(bits), vld1q_u32(lane_bits)), x, SPLAT(-INFINITY))
#define STORE_PANEL store_four_of_4
#define SUM_ROWS NAME(sum_rows)
#define BYTE_SUMS uint16x8_t
#define NO_BYTES vdupq_n_u16(0)
#define ADD_BYTES(sums, place) vaddw_u8(sums, vld1_u8(place))
#define HALF_OF(sums, high) \
    vreinterpretq_s32_u32((high) ? vmovl_high_u16(sums) : vmovl_u16(vget_low_u16(sums)))
#define PIN(x)

static const uint32_t lane_bits[4] = {1, 2, 4, 8};

INLINE void store_four_of_4(uint8_t *out, const float32x4_t *x)
{
    uint16x4_t shorts[4];
    EACH(v, 4) shorts[v] = vqmovun_s32(vcvtnq_s32_f32(x[v]));
    vst1q_u8(out, vcombine_u8(vqmovn_u16(vcombine_u16(shorts[0], shorts[1])),
                              vqmovn_u16(vcombine_u16(shorts[2], shorts[3]))));
}

/* Inputs are under 128, so they can pass for signed. Two neighbouring lanes of 16 bits sum the
   same group as one of AVX2's, so they cannot overflow either. */
INLINE int16x8x2_t first_products(int32x4_t x, int32x4_t weights)
{
    int8x16_t a = vreinterpretq_s8_s32(x), b = vreinterpretq_s8_s32(weights);
    int16x8x2_t sums;
    sums.val[0] = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    sums.val[1] = vmull_high_s8(a, b);
    return sums;
}

INLINE int16x8x2_t add_products(int16x8x2_t sums, int32x4_t x, int32x4_t weights)
{
    int8x16_t a = vreinterpretq_s8_s32(x), b = vreinterpretq_s8_s32(weights);
    sums.val[0] = vmlal_s8(sums.val[0], vget_low_s8(a), vget_low_s8(b));
    sums.val[1] = vmlal_high_s8(sums.val[1], a, b);
    return sums;
}

#define NAME(x) int8_neon_baseline_##x
#define TITLE "neon-baseline"
#define TARGET
#define TILE_ROWS 3
#define TILE_VECTORS 2
#define PARTIAL int16x8x2_t
#define FIRST_DOT(sum, x, w) first_products(x, w)
#define DOT add_products
#define END_DOTS(sum, partial) vpadalq_s16(sum, vpaddq_s16(partial.val[0], partial.val[1]))
#include "int8_loops.h"

#if defined(__clang__)
#define TARGET FOR_SET("dotprod")
#else
#define TARGET FOR_SET("arch=armv8.2-a+dotprod")
#endif

/* Clang before 16 declares the intrinsic only where the whole file may use it. */
TARGET INLINE int32x4_t dot(int32x4_t sum, int32x4_t x, int32x4_t weights)
{
#if defined(__GNUC__) || defined(__clang__)
    __asm__("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(x), "w"(weights));
    return sum;
#else
    return vdotq_s32(sum, vreinterpretq_s8_s32(x), vreinterpretq_s8_s32(weights));
#endif
}

#define NAME(x) int8_neon_##x
#define TITLE "neon"
#define TILE_ROWS 4
#define TILE_VECTORS 4
#define FIRST_DOT dot
#define DOT dot
#define END_DOTS(sum, partial) partial
#include "int8_loops.h"
