/* kernels SET KERNEL REPEATS: runs one int8 kernel on rows of 128 values, and prints the seconds.
   With no arguments it lists the sets. The work does not depend on the values, so all are 0. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "int8_table.h"

enum { ROWS = 12, UNITS = 128, GATES = 4 * UNITS, STRIDE = ROW_HEADER + UNITS, SLOTS = 32 };

#define ALIGNED static __attribute__((aligned(64)))
ALIGNED int8_t weights[UNITS * GATES];
ALIGNED int32_t offsets[GATES];
ALIGNED float scales[GATES], bias[GATES], out[ROWS * UNITS];
ALIGNED char quantized[ROWS * STRIDE];
ALIGNED uint8_t bytes[SLOTS][UNITS];

static void run(const Int8Kernels *set, const char *kernel, int repeats)
{
    const Packed layer = {weights, offsets, scales, bias, UNITS, UNITS};
    const Packed gates = {weights, offsets, scales, bias, UNITS, GATES};
    const Inputs x = {quantized, STRIDE, ROW_HEADER};
    const uint8_t *rows[SLOTS];
    for (int i = 0; i < SLOTS; i++) rows[i] = bytes[i];
    if (!strcmp(kernel, "multiply"))
        while (repeats--) set->multiply(&layer, x, ROWS, out, UNITS, 0);
    else if (!strcmp(kernel, "lstm_step"))
        while (repeats--)
            set->lstm_step(&gates, x, NULL, &gates, x, ROWS, UNITS, out, *bytes, UNITS);
    else if (!strcmp(kernel, "quantize"))
        while (repeats--) set->quantize(out, ROWS, UNITS, SIGNED_ZERO, quantized, STRIDE);
    else
        while (repeats--) set->sum_rows(out, rows, SLOTS, scales, bias, 0, UNITS);
}

int main(int argc, char **argv)
{
    const Int8Kernels *sets[MOST_INT8_SETS];
    int count = supported_int8_kernels(processor_features(), sets);
    for (int i = 0; i < count; i++) {
        clock_t start = clock();
        if (argc < 4) puts(sets[i]->name);
        else if (!strcmp(sets[i]->name, argv[1])) {
            run(sets[i], argv[2], atoi(argv[3]));
            printf("%.6f\n", (double) (clock() - start) / CLOCKS_PER_SEC);
        }
    }
    return 0;
}
