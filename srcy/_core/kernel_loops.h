/* The vector loops. kernel_table.h includes this once for each instruction set, with
   NAME(x) and TARGET defined, and the compiler vectorises each copy for its target. */

TARGET static void NAME(sum_rows)(float *RESTRICT out, const float **rows, int count, int width)
{
    int start = 0;
    /* A block's sums stay in registers while every row passes through. */
    for (; start + SUM_BLOCK <= width; start += SUM_BLOCK) {
        float sums[SUM_BLOCK];
        for (int i = 0; i < SUM_BLOCK; i++) sums[i] = rows[0][start + i];
        for (int r = 1; r < count; r++) {
            const float *row = rows[r] + start;
            for (int i = 0; i < SUM_BLOCK; i++) sums[i] += row[i];
        }
        for (int i = 0; i < SUM_BLOCK; i++) out[start + i] = sums[i];
    }
    if (start == width) return;
    for (int i = start; i < width; i++) out[i] = rows[0][i];
    for (int r = 1; r < count; r++) {
        const float *row = rows[r];
        for (int i = start; i < width; i++) out[i] += row[i];
    }
}

TARGET static void NAME(add_row)(float *RESTRICT out, const float *RESTRICT row, int width)
{
    for (int i = 0; i < width; i++) out[i] += row[i];
}

TARGET static void NAME(relu)(float *x, int size)
{
    for (int i = 0; i < size; i++) x[i] = x[i] > 0.0f ? x[i] : 0.0f;
}

TARGET static void NAME(cube)(float *x, int size)
{
    for (int i = 0; i < size; i++) x[i] = x[i] * x[i] * x[i];
}

TARGET static void NAME(tanh)(float *x, int size)
{
    for (int i = 0; i < size; i++) x[i] = quick_tanh(x[i]);
}

TARGET static void NAME(lstm_cell)(const float *RESTRICT gates, const float *RESTRICT peepholes,
                                   float *RESTRICT cell, float *RESTRICT hidden, int width)
{
    const float *input = gates, *forget = gates + width;
    const float *candidate = gates + 2 * width, *output = gates + 3 * width;
    if (peepholes == NULL) {
        for (int i = 0; i < width; i++)
            cell[i] = quick_sigmoid(forget[i]) * cell[i]
                      + quick_sigmoid(input[i]) * quick_tanh(candidate[i]);
        for (int i = 0; i < width; i++)
            hidden[i] = quick_sigmoid(output[i]) * quick_tanh(cell[i]);
        return;
    }
    for (int i = 0; i < width; i++)
        cell[i] = quick_sigmoid(forget[i] + peepholes[width + i] * cell[i]) * cell[i]
                  + quick_sigmoid(input[i] + peepholes[i] * cell[i]) * quick_tanh(candidate[i]);
    for (int i = 0; i < width; i++)
        hidden[i] = quick_sigmoid(output[i] + peepholes[2 * width + i] * cell[i])
                    * quick_tanh(cell[i]);
}

static const Kernels NAME(kernels) = {
    NAME(sum_rows), NAME(add_row), NAME(relu), NAME(cube), NAME(tanh), NAME(lstm_cell),
};
