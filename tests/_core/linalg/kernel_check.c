/* Compares every set of kernels that this processor can run with the portable one.
   Compile with -I srcy/_core/linalg and -lm. It names each set, and exits with 1 on a difference. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef SRCY_EMULATED
#include "emulated_avx512.h"
#endif
#include "kernel_table.h"

enum { WIDEST = 300, ROWS = 40, ROOM = 4 * WIDEST, CLASSES = 50 };

static const Kernels *base, *set;
static int faults;
static uint32_t seed = 1;

static uint32_t draw(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }

static void fill(float *x, int size, float reach)
{
    for (int i = 0; i < size; i++) x[i] = reach * ((float) draw() / (1 << 23) - 1);
}

static void expect(int holds, const char *kernel, int size)
{
    if (!holds && faults++ < 20) printf("%s: %s differs at size %d\n", set->name, kernel, size);
}

/* The whole of both arrays, so that a write past the size shows too. */
static int agree(const float *a, const float *b, float tolerance)
{
    for (int i = 0; i < ROOM; i++)
        if (!(fabsf(a[i] - b[i]) <= tolerance * (1 + fabsf(a[i])))) return 0;
    return 1;
}

static float a[ROOM], b[ROOM];

static void start(float reach)
{
    fill(a, ROOM, reach);
    memcpy(b, a, sizeof a);
}

static void check_rows(int width)
{
    static float wide[ROWS][WIDEST], scales[WIDEST], per_scale[WIDEST], limits[WIDEST];
    static uint16_t narrow[ROWS][WIDEST], other[WIDEST];
    const float *wide_rows[ROWS];
    const uint16_t *narrow_rows[ROWS];
    int count = 1 + width % ROWS;
    for (int i = 0; i < width; i++) {
        /* A power of two, so that a fused multiply-add rounds as the two steps do. */
        per_scale[i] = (float) (1 << (6 + i % 9));
        scales[i] = 1 / per_scale[i];
        limits[i] = 30000;
    }
    for (int r = 0; r < count; r++) {
        fill(wide[r], width, 3);
        wide_rows[r] = wide[r], narrow_rows[r] = narrow[r];
    }
    start(1);
    base->sum_rows(a, wide_rows, count, width), set->sum_rows(b, wide_rows, count, width);
    expect(agree(a, b, 0), "sum_rows", width);
    base->add_row(a, wide[0], width), set->add_row(b, wide[0], width);
    expect(agree(a, b, 0), "add_row", width);

    wide[0][0] = NAN, wide[0][width / 2] = -INFINITY;
    for (int r = 0; r < count; r++) {
        base->quantize(narrow[r], wide[r], per_scale, limits, width);
        set->quantize(other, wide[r], per_scale, limits, width);
        expect(memcmp(narrow[r], other, width * sizeof *other) == 0, "narrow", width);
    }
    base->relu_of_sum(a, narrow_rows, count, scales, width);
    set->relu_of_sum(b, narrow_rows, count, scales, width);
    expect(agree(a, b, 0), "relu_of_sum", width);
}

static void check_best(int count)
{
    static float scores[CLASSES * WIDEST + OVERRUN], bias[CLASSES];
    static uint32_t legal[WIDEST + OVERRUN];
    static int32_t expected[WIDEST + OVERRUN], found[WIDEST + OVERRUN];
    for (int masked = 0; masked < 2; masked++) {
        int classes = 1 + count % (masked ? 7 : CLASSES);
        /* Few values, so that there are ties. */
        for (int i = 0; i < classes * count; i++) scores[i] = draw() % 30 ? draw() % 9 - 4.0f : NAN;
        for (int c = 0; c < classes; c++) bias[c] = (float) (draw() % 3);
        for (int i = 0; i < count; i++) legal[i] = masked ? 1 + draw() % ((1 << classes) - 1) : 0;
        base->best_classes(scores, bias, classes, count, masked ? legal : NULL, expected);
        set->best_classes(scores, bias, classes, count, masked ? legal : NULL, found);
        expect(memcmp(expected, found, count * sizeof *found) == 0, "best_classes", count);
    }
}

static void check_activations(int width)
{
    static float gates[ROOM], peepholes[ROOM];
    start(5), base->relu(a, width), set->relu(b, width), expect(agree(a, b, 0), "relu", width);
    start(5), base->cube(a, width), set->cube(b, width), expect(agree(a, b, 0), "cube", width);
    start(50), base->tanh(a, width), set->tanh(b, width), expect(agree(a, b, 1e-5f), "tanh", width);
    fill(gates, ROOM, 6), fill(peepholes, ROOM, 1);
    for (int peep = 0; peep < 2; peep++) {
        start(2);
        base->lstm_cell(gates, peep ? peepholes : NULL, a, a + WIDEST, width);
        set->lstm_cell(gates, peep ? peepholes : NULL, b, b + WIDEST, width);
        expect(agree(a, b, 1e-5f), "lstm_cell", width);
    }
}

int main(void)
{
    const Kernels *sets[MOST_KERNEL_SETS];
#ifdef SRCY_EMULATED
    int count = supported_kernels(HAS_AVX2 | HAS_AVX512, sets);
#else
    int count = supported_kernels(processor_features(), sets);
#endif
    base = sets[0];
    for (int i = 1; i < count; i++) {
        set = sets[i];
        for (int size = 1; size <= WIDEST; size++)
            check_rows(size), check_best(size), check_activations(size);
        printf("compared %s with %s\n", set->name, base->name);
    }
    return faults > 0;
}
