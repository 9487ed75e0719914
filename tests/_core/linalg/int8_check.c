/* Prints a digest of what each set of int8 kernels makes of the same random inputs. All the digests
   must be one, whatever the compiler or the processor. tools/check_kernels.py runs it. */
#include <stdio.h>

#ifdef SRCY_EMULATED
#include "emulated_avx512.h"
#endif
#include "int8_table.h"

enum { WIDEST = 160, ROWS = 30, SIZE = ROW_HEADER + WIDEST };

static const Int8Kernels *set;
static uint32_t seed;
static uint64_t digest;

static uint32_t draw(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }
static int padded(int n, int panel) { return (n + panel - 1) / panel * panel; }

static void fill(float *x, int size, float low, float high)
{
    for (int i = 0; i < size; i++) x[i] = low + (high - low) * ((float) draw() / (1 << 24));
}

static void note(const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const uint8_t *) data)[i]) * 1099511628211u;
}

typedef struct {
    int8_t weights[4 * WIDEST * WIDEST];
    int32_t offsets[4 * WIDEST];
    float scales[4 * WIDEST], bias[4 * WIDEST];
} Room;

/* Weights up to the most that a group of eight may sum to, and some of 127. */
static Packed layer(Room *room, int inner, int width, int zero)
{
    Packed packed = {room->weights, room->offsets, room->scales, room->bias,
                     padded(inner, PANEL), padded(width, PANEL)};
    memset(room, 0, sizeof *room);
    for (int unit = 0, lanes = set->lanes; unit < width; unit++)
        for (int k = 0; k < inner; k++) {
            int w = unit % 3 ? (int) (draw() % 65) - 32 : k % 8 ? 0 : unit % 2 ? 127 : -127;
            int quad = unit / lanes * (packed.inner / 4) + k / 4;
            room->weights[(quad * lanes + unit % lanes) * 4 + k % 4] = (int8_t) w;
            room->offsets[unit] -= zero * w;
        }
    fill(room->scales, width, 0.001f, 0.02f), fill(room->bias, width, -1, 1);
    for (int unit = width; unit < packed.width; unit++) room->bias[unit] = -3e38f;
    return packed;
}

static Inputs inputs(int rows, int width, int zero)
{
    static float x[ROWS * WIDEST];
    static int32_t quantized[ROWS * SIZE / 4];
    fill(x, rows * width, zero ? -3.0f : 0.0f, 3);
    memset(quantized, 0, sizeof quantized);
    set->quantize(x, rows, width, zero, (char *) quantized, SIZE);
    note(quantized, (size_t) rows * SIZE);
    return (Inputs) {(const char *) quantized, SIZE, ROW_HEADER};
}

static void check(int rows, int inner, int width)
{
    static Room first, second;
    static float out[ROWS * WIDEST], scales[WIDEST], bias[WIDEST];
    static uint8_t bytes[ROWS][WIDEST];
    const uint8_t *pointers[ROWS];
    uint32_t legal[ROWS];
    int32_t best[ROWS];
    const int zero = width % 2 ? SIGNED_ZERO : 0;
    Packed one = layer(&first, inner, width, zero), two;
    Inputs x = inputs(rows, inner, zero);
    for (int add = 0; add < 2; add++) set->multiply(&one, x, rows, out, one.width, add);
    note(out, sizeof(float) * rows * one.width);

    for (int i = 0; i < rows * one.width; i++) out[i] = (float) (draw() % 4); /* with ties */
    memset(first.bias, 0, sizeof(float) * width);
    for (int r = 0; r < rows; r++) legal[r] = 1 + draw() % ((1u << (width < 20 ? width : 20)) - 1);
    set->best(&one, out, rows, width, width < 20 ? legal : NULL, best);
    note(best, sizeof(int32_t) * rows);

    fill(scales, WIDEST, 1, 90), fill(bias, WIDEST, -9, 9);
    memset(bytes, 0, sizeof bytes);
    for (int r = 0; r < rows; r++) {
        fill(out, WIDEST, -2, 2);
        set->round_row(bytes[r], out, scales, width), pointers[r] = bytes[r];
    }
    set->sum_rows(out, pointers, rows, scales, bias, zero ? -1e30f : 0, padded(width, TABLE_PANEL));
    note(bytes, sizeof bytes), note(out, sizeof(float) * width);

    one = layer(&first, inner, 4 * padded(width, PANEL), SIGNED_ZERO);
    two = layer(&second, inner, one.width, SIGNED_ZERO);
    fill(out, rows * padded(width, PANEL), -4, 4);
    for (int step = 0; step < 2; step++) {
        Inputs before = {step ? x.data : NULL, x.stride, x.skip};
        set->lstm_step(&one, x, NULL, &two, before, rows, width, out, bytes[0], WIDEST);
        note(bytes, sizeof bytes), note(out, sizeof(float) * rows * padded(width, PANEL));
    }
}

int main(void)
{
    const Int8Kernels *sets[MOST_INT8_SETS];
#ifdef SRCY_EMULATED
    int count = supported_int8_kernels(~0, sets);
#else
    int count = supported_int8_kernels(processor_features(), sets);
#endif
    for (int i = 0; i < count; i++) {
        set = sets[i], seed = 1, digest = 0;
        for (int width = 1; width <= WIDEST; width += 3)
            check(1 + width * 7 % ROWS, 1 + width * 37 % WIDEST, width);
        printf("%s gives %08x%08x\n", set->name, (unsigned) (digest >> 32), (unsigned) digest);
    }
    return 0;
}
