/* The float32 kernels, written once over a few vector operations that each instruction set defines.
   vectors.h says what each operation means. */

/* A row's last vector may have only `n` floats. */
TARGET INLINE FLOATS NAME(load)(const float *place, int n)
{
    float padded[LANES] = {0};
    if (n == LANES) return LOAD(place);
    memcpy(padded, place, n * sizeof *place);
    return LOAD(padded);
}

TARGET INLINE void NAME(store)(float *place, int n, FLOATS x)
{
    float padded[LANES];
    STORE(n == LANES ? place : padded, x);
    if (n < LANES) memcpy(place, padded, n * sizeof *place);
}

/* As in quick_math.h. */
TARGET INLINE FLOATS NAME(sigmoid_of)(FLOATS x)
{
    const FLOATS one = SPLAT(1), rounder = SPLAT(12582912.0f);
    FLOATS shifted, r, series;
    x = MAX(MIN(SUB(SPLAT(0), x), SPLAT(40)), SPLAT(-40));
    shifted = ADD(MUL(x, SPLAT(1.44269504f)), rounder);
    r = SUB(x, MUL(SUB(shifted, rounder), SPLAT(0.693147181f)));
    series = ADD(SPLAT(1.0f / 24), MUL(r, SPLAT(1.0f / 120)));
    series = ADD(SPLAT(1.0f / 6), MUL(r, series));
    series = ADD(SPLAT(0.5f), MUL(r, series));
    series = ADD(one, MUL(r, ADD(one, MUL(r, series))));
    return DIV(one, ADD(one, MUL(POWER_OF_TWO(shifted), series)));
}

TARGET INLINE FLOATS NAME(tanh_of)(FLOATS x)
{
    return SUB(MUL(SPLAT(2), NAME(sigmoid_of)(MUL(SPLAT(2), x))), SPLAT(1));
}

TARGET static void NAME(sum_rows)(float *RESTRICT out, const float **rows, int count, int width)
{
    int start = 0;
    /* A block's sums stay in registers while every row passes through. */
    for (; start + 8 * LANES <= width; start += 8 * LANES) {
        FLOATS sums[8];
        EACH(v, 8) sums[v] = LOAD(rows[0] + start + v * LANES);
        for (int r = 1; r < count; r++)
            EACH(v, 8) sums[v] = ADD(sums[v], LOAD(rows[r] + start + v * LANES));
        EACH(v, 8) STORE(out + start + v * LANES, sums[v]);
    }
    EACH_VECTOR(start, width, {
        FLOATS sum = GET(rows[0]);
        for (int r = 1; r < count; r++) sum = ADD(sum, GET(rows[r]));
        PUT(out, sum);
    })
}

TARGET static void NAME(add_row)(float *RESTRICT out, const float *RESTRICT row, int width)
{
    EACH_VECTOR(0, width, PUT(out, ADD(GET(out), GET(row))))
}

/* It runs only while tables are filled, so the compiler's own vectors will do. */
TARGET static void NAME(quantize)(uint16_t *RESTRICT out, const float *RESTRICT row,
                                  const float *RESTRICT per_scale, const float *RESTRICT limits,
                                  int width)
{
    for (int i = 0; i < width; i++) {
        float x = row[i] * per_scale[i], limit = limits[i];
        x = x < limit ? x : limit; /* NaN ends here too */
        x = x > -limit ? x : -limit;
        out[i] = (uint16_t) (int32_t) (x + (x < 0 ? -0.5f : 0.5f));
    }
}

TARGET static void NAME(relu_of_sum)(float *RESTRICT out, const uint16_t **rows, int count,
                                     const float *RESTRICT scales, int width)
{
    enum { BLOCK = LANES <= 4 ? 64 : 128, VECTORS = BLOCK / (2 * LANES) };
    for (int start = 0; start < width; start += BLOCK) {
        int size = width - start < BLOCK ? width - start : BLOCK;
        int16_t sums[BLOCK];
#if LANES > 1
        if (size == BLOCK) {
            SHORTS sum[VECTORS];
            EACH(v, VECTORS) sum[v] = LOAD_SHORTS(rows[0] + start + 2 * LANES * v);
            for (int r = 1; r < count; r++)
                EACH(v, VECTORS)
                    sum[v] = ADD_SHORTS(sum[v], LOAD_SHORTS(rows[r] + start + 2 * LANES * v));
            EACH(v, VECTORS) STORE_SHORTS(sums + 2 * LANES * v, sum[v]);
        } else
#endif
        {
            memset(sums, 0, sizeof sums);
            for (int r = 0; r < count; r++)
                for (int i = 0; i < size; i++) ((uint16_t *) sums)[i] += rows[r][start + i];
        }
        EACH_VECTOR(0, size,
                    PUT(out + start, MAX(MUL(WIDEN(sums + i), GET(scales + start)), SPLAT(0))))
    }
}

TARGET static void NAME(best_classes)(const float *RESTRICT scores, const float *RESTRICT bias,
                                      int n_classes, int count, const uint32_t *RESTRICT legal,
                                      int32_t *RESTRICT best)
{
    const FLOATS zero = SPLAT(0);
    for (int i = 0; i < count; i += LANES) {
        FLOATS top = zero, winner = SPLAT(-1);
        for (int c = 0; c < n_classes; c++) {
            FLOATS score = ADD(LOAD(scores + (size_t) c * count + i), SPLAT(bias[c]));
            /* Positive where this class is the best so far, or the first. */
            FLOATS wins = IF_GREATER(score, top, SPLAT(1), SUB(zero, winner));
            if (legal) wins = IF_GREATER(BIT(legal + i, c), zero, wins, zero);
            top = IF_GREATER(wins, zero, score, top);
            winner = IF_GREATER(wins, zero, SPLAT((float) c), winner);
        }
        STORE_AS_INTS(best + i, winner);
    }
}

TARGET static void NAME(relu)(float *x, int size)
{
    EACH_VECTOR(0, size, PUT(x, MAX(GET(x), SPLAT(0))))
}

TARGET static void NAME(cube)(float *x, int size)
{
    EACH_VECTOR(0, size, PUT(x, MUL(MUL(GET(x), GET(x)), GET(x))))
}

TARGET static void NAME(tanh)(float *x, int size)
{
    EACH_VECTOR(0, size, PUT(x, NAME(tanh_of)(GET(x))))
}

#define GATE(gate, row) \
    NAME(sigmoid_of)(peep ? ADD(GET(gate), MUL(GET(peepholes + (row) * width), GET(cell))) \
                          : GET(gate))

/* `peep` is a constant, so that the loops have no branch. */
TARGET INLINE void NAME(step)(const int peep, const float *RESTRICT gates,
                              const float *RESTRICT peepholes, float *RESTRICT cell,
                              float *RESTRICT hidden, int width)
{
    const float *input = gates, *forget = gates + width;
    const float *candidate = gates + 2 * width, *output = gates + 3 * width;
    EACH_VECTOR(0, width, {
        FLOATS kept = MUL(GATE(forget, 1), GET(cell));
        PUT(cell, ADD(kept, MUL(GATE(input, 0), NAME(tanh_of)(GET(candidate)))));
    })
    EACH_VECTOR(0, width, PUT(hidden, MUL(GATE(output, 2), NAME(tanh_of)(GET(cell)))))
}

TARGET static void NAME(lstm_cell)(const float *RESTRICT gates, const float *RESTRICT peepholes,
                                   float *RESTRICT cell, float *RESTRICT hidden, int width)
{
    if (peepholes) NAME(step)(1, gates, peepholes, cell, hidden, width);
    else NAME(step)(0, gates, peepholes, cell, hidden, width);
}

static const Kernels NAME(kernels) = {
    TITLE, NAME(sum_rows), NAME(add_row), NAME(quantize), NAME(relu_of_sum), NAME(best_classes),
    NAME(relu), NAME(cube), NAME(tanh), NAME(lstm_cell),
};

#undef GATE
#undef NAME
#undef TITLE
#undef TARGET
