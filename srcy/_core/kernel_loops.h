/* The vector loops. kernel_table.h includes this once for each instruction set, with
   NAME(x), TARGET and LANES (floats in a vector) defined, and each copy is vectorised. */

TARGET static void NAME(sum_rows)(float *RESTRICT out, const float **rows, int count, int width)
{
    int start = 0;
#if defined(__GNUC__)
    /* Spelled out in vectors, so that a block's sums stay in registers while every row passes
       through. Left to itself, GCC jams the loops together and keeps them in memory. */
    typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
    for (; start + 8 * LANES <= width; start += 8 * LANES) {
        const Vector *row = (const Vector *) (rows[0] + start);
        Vector a = row[0], b = row[1], c = row[2], d = row[3];
        Vector e = row[4], f = row[5], g = row[6], h = row[7];
        Vector *sums = (Vector *) (out + start);
        for (int r = 1; r < count; r++) {
            row = (const Vector *) (rows[r] + start);
            a += row[0], b += row[1], c += row[2], d += row[3];
            e += row[4], f += row[5], g += row[6], h += row[7];
        }
        sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
        sums[4] = e, sums[5] = f, sums[6] = g, sums[7] = h;
    }
    for (; start + LANES <= width; start += LANES) {
        Vector sum = *(const Vector *) (rows[0] + start);
        for (int r = 1; r < count; r++) sum += *(const Vector *) (rows[r] + start);
        *(Vector *) (out + start) = sum;
    }
#endif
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
