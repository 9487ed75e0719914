/* Matrix products of floats by way of 8-bit integers, for AVX2 without VNNI.
 *
 * A factor is a set of lines, and the product holds the dot product of each pair of lines. Lines
 * are rounded in blocks, each with its own step. Within a block, products add up in 16 bits, which
 * is half the multiplications that 32 bits take. Two sums share the block: one has the values at
 * 0 and 1 modulo 4, and one the others. By Cauchy-Schwarz neither overflows, as the steps keep
 * the product of the two halves' norms under 2^15.
 */
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK = 128, QUADS = BLOCK / 4, ROWS = 6, COLUMNS = 16, CACHED_BYTES = 200000 };

/* One block of neighbouring lines. Four values of a line fill each int32. */
typedef struct { int32_t quads[QUADS][ROWS]; float steps[8]; } Left;
typedef struct { int32_t quads[QUADS][COLUMNS], start[COLUMNS]; float steps[COLUMNS]; } Right;

static long ceiling(long a, long b) { return (a + b - 1) / b; }

/* The left factor has 8 bits and the right 7, so that a pair of products does not saturate. */
static void round_block(__m256 values[BLOCK], int is_right, __m256i quads[QUADS], __m256 *step) {
    __m256 largest = _mm256_set1_ps(1e-20f), squares[4] = {0};
    for (int i = 0; i < BLOCK; i += 4) {
        __m256 sizes[4];
        for (int j = 0; j < 4; j++) {
            sizes[j] = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), values[i + j]);
            squares[j] += sizes[j] * sizes[j];
        }
        __m256 pairs = _mm256_max_ps(sizes[0], sizes[1]);
        largest = _mm256_max_ps(largest, _mm256_max_ps(pairs, _mm256_max_ps(sizes[2], sizes[3])));
    }
    __m256 norm = _mm256_sqrt_ps(_mm256_max_ps(squares[0] + squares[1], squares[2] + squares[3]));
    /* Rounding adds at most 4 to a norm, and 254 * 128 < 2^15. */
    *step = _mm256_max_ps(largest / (is_right ? 63.f : 127.f), norm / (is_right ? 124.f : 250.f));
    __m256 scale = 1 / *step;
    __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    for (int i = 0; i < QUADS; i++) {
        __m256i q[4];
        for (int j = 0; j < 4; j++) q[j] = _mm256_cvtps_epi32(values[4 * i + j] * scale);
        q[0] = _mm256_packs_epi16(_mm256_packs_epi32(q[0], q[1]), _mm256_packs_epi32(q[2], q[3]));
        quads[i] = _mm256_shuffle_epi8(q[0], order);
    }
}

/* One block of up to 8 lines, with a line in each lane. One of the two strides is 1. */
static void gather(const float *first, long n_lines, long n_values, long line_stride,
                   long value_stride, __m256 values[BLOCK]) {
    if (n_lines >= 8 && line_stride == 1) {
        for (long i = 0; i < BLOCK; i++)
            values[i] = i < n_values ? _mm256_loadu_ps(first + i * value_stride) : (__m256){0};
    } else if (n_lines >= 8 && n_values >= BLOCK) {
        for (int i = 0; i < BLOCK; i += 4) {
            __m256 r[4];
            for (int j = 0; j < 4; j++)
                r[j] = _mm256_loadu2_m128(first + (j + 4) * line_stride + i,
                                          first + j * line_stride + i);
            __m256 low = _mm256_unpacklo_ps(r[0], r[1]), high = _mm256_unpackhi_ps(r[0], r[1]);
            __m256 low2 = _mm256_unpacklo_ps(r[2], r[3]), high2 = _mm256_unpackhi_ps(r[2], r[3]);
            values[i] = _mm256_shuffle_ps(low, low2, 0x44);
            values[i + 1] = _mm256_shuffle_ps(low, low2, 0xee);
            values[i + 2] = _mm256_shuffle_ps(high, high2, 0x44);
            values[i + 3] = _mm256_shuffle_ps(high, high2, 0xee);
        }
    } else {
        memset(values, 0, BLOCK * sizeof *values);
        for (long j = 0; j < n_lines && j < 8; j++)
            for (long i = 0; i < n_values && i < BLOCK; i++)
                values[i][j] = first[j * line_stride + i * value_stride];
    }
}

long packed_bytes(long n_lines, long length, long is_right) {
    long blocks = ceiling(length, BLOCK);
    return is_right ? ceiling(n_lines, COLUMNS) * blocks * sizeof(Right)
                    : ceiling(n_lines, ROWS) * blocks * sizeof(Left);
}

/* Round a factor. Each line is first multiplied by `weights`, if there are any. */
void pack(const float *lines, long n_lines, long length, long line_stride, long value_stride,
          const float *weights, long is_right, void *packed) {
    long blocks = ceiling(length, BLOCK), width = is_right ? 8 : ROWS;
    long groups = is_right ? 2 * ceiling(n_lines, COLUMNS) : ceiling(n_lines, ROWS);
#pragma omp parallel for
    for (long task = 0; task < groups * blocks; task++) {
        /* In the order in which the values lie in memory. */
        long group = line_stride == 1 ? task % groups : task / blocks;
        long block = line_stride == 1 ? task / groups : task % blocks;
        long line = group * width, at = block * BLOCK;
        __m256 values[BLOCK], step;
        __m256i quads[QUADS];
        gather(lines + line * line_stride + at * value_stride, n_lines - line, length - at,
               line_stride, value_stride, values);
        for (long i = 0; weights && i < BLOCK && at + i < length; i++) values[i] *= weights[at + i];
        round_block(values, is_right, quads, &step);
        /* The left factor is made unsigned by adding 128, and each sum starts by undoing that. */
        __m256i offset = _mm256_set1_epi8(-128), start = {0};
        if (is_right) {
            Right *out = (Right *)packed + group / 2 * blocks + block;
            for (int i = 0; i < QUADS; i++) {
                memcpy(out->quads[i] + group % 2 * 8, quads + i, 32);
                start = _mm256_sub_epi16(start, _mm256_maddubs_epi16(offset, quads[i]));
            }
            memcpy(out->start + group % 2 * 8, &start, 32);
            memcpy(out->steps + group % 2 * 8, &step, 32);
        } else {
            Left *out = (Left *)packed + group * blocks + block;
            /* The two spare lanes of each store are overwritten by the next. */
            for (int i = 0; i < QUADS; i++)
                _mm256_storeu_si256((void *)((int32_t *)out + i * ROWS), quads[i] ^ offset);
            memcpy(out->steps, &step, 32);
        }
    }
}

/* In assembly, as the twelve sums and four operands need every register. */
#define ROW(i, low, high)                                                                         \
    __asm__("vbroadcastss %2, %%ymm15\n"                                                          \
            "vpmaddubsw %3, %%ymm15, %%ymm14\n vpmaddubsw %4, %%ymm15, %%ymm15\n"                 \
            "vpaddw %%ymm14, %0, %0\n vpaddw %%ymm15, %1, %1"                                     \
            : "+x"(low), "+x"(high)                                                               \
            : "m"(left->quads[quad][i]), "x"(first), "x"(second)                                  \
            : "xmm14", "xmm15");
#define ADD(i, half, sum)                                                                         \
    totals[i][half] += _mm256_cvtepi32_ps(_mm256_madd_epi16(sum, _mm256_set1_epi16(1))) *         \
                       _mm256_loadu_ps(right->steps + 8 * half) * left->steps[i];
#define ADD_ROW(i, low, high) ADD(i, 0, low) ADD(i, 1, high)
#define EACH_ROW(f) f(0, a0, b0) f(1, a1, b1) f(2, a2, b2) f(3, a3, b3) f(4, a4, b4) f(5, a5, b5)

static inline void add_block(const Left *left, const Right *right, __m256 (*restrict totals)[2]) {
    __m256i a0 = _mm256_loadu_si256((void *)right->start), a1 = a0, a2 = a0, a3 = a0, a4 = a0;
    __m256i b0 = _mm256_loadu_si256((void *)(right->start + 8)), b1 = b0, b2 = b0, b3 = b0;
    __m256i a5 = a0, b4 = b0, b5 = b0;
#pragma GCC unroll 4
    for (int quad = 0; quad < QUADS; quad++) {
        __m256i first = _mm256_loadu_si256((void *)right->quads[quad]);
        __m256i second = _mm256_loadu_si256((void *)(right->quads[quad] + 8));
        EACH_ROW(ROW)
    }
    EACH_ROW(ADD_ROW)
}

/* `product` is [n_rows, n_columns], and the latter a multiple of COLUMNS. */
void multiply(const Left *left, const Right *right, long n_rows, long n_columns, long length,
              const float *bias, float *product) {
    long blocks = ceiling(length, BLOCK), groups = ceiling(n_rows, ROWS);
    long cached = ceiling(groups, ceiling(groups * blocks * sizeof(Left), CACHED_BYTES));
#pragma omp parallel for collapse(2)
    for (long first = 0; first < groups; first += cached)
        for (long column = 0; column < n_columns; column += COLUMNS)
            for (long group = first; group < first + cached && group < groups; group++) {
                __m256 totals[ROWS][2] = {0};
                float *out = product + group * ROWS * n_columns + column;
                for (int i = 0; i < ROWS; i++) {
                    __builtin_prefetch(out + i * n_columns);
                    if (bias) memcpy(totals[i], bias + column, sizeof totals[i]);
                }
                for (long block = 0; block < blocks; block++)
                    add_block(left + group * blocks + block,
                              right + column / COLUMNS * blocks + block, totals);
                for (long i = 0; i < ROWS && group * ROWS + i < n_rows; i++)
                    memcpy(out + i * n_columns, totals[i], sizeof totals[i]);
            }
}
