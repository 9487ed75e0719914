/* The int8 kernels, written once over a few vector operations that each instruction set defines.

   Every set gives the same bits. Integer sums are exact, and each float passes through the same
   IEEE basic operations in the same order, so this must be compiled with no contraction. */

#ifndef PARTIAL /* what holds the sums of a panel's products */
#define PARTIAL INTS
#endif

/* One tile of a product: `rows` inputs by `vectors` vectors of units. Both are constants. */
TARGET INLINE void NAME(tile)(const int rows, const int vectors, const Packed *layer, int unit,
                              Inputs x, float *out, size_t stride, int add)
{
    const size_t inner = layer->inner;
    const int8_t *weights = layer->weights + unit * inner;
    const uint8_t *bytes = (const uint8_t *) x.data + x.skip;
    INTS sums[TILE_ROWS][WIDEST_TILE];
    EACH(r, rows) EACH(v, vectors) sums[r][v] = LOAD_INTS(layer->offsets + unit + v * LANES);
#if LANES == 1
    EACH(r, rows) for (size_t k = 0; k < inner; k++)
        EACH(v, vectors) sums[r][v] += (int16_t) bytes[r * x.stride + k] * weights[v * inner + k];
#else
    for (size_t k = 0; k < inner; k += PANEL) {
        PARTIAL partial[TILE_ROWS][WIDEST_TILE];
        EACH(quad, 4) EACH(r, rows) {
            int32_t four;
            memcpy(&four, bytes + r * x.stride + k + 4 * quad, 4);
            EACH(v, vectors) {
                INTS w = LOAD_INTS(weights + (v * inner + k + 4 * quad) * LANES);
                partial[r][v] = quad ? DOT(partial[r][v], SPLAT_INT(four), w)
                                     : FIRST_DOT(sums[r][v], SPLAT_INT(four), w);
                PIN(partial[r][v]);
            }
        }
        EACH(r, rows) EACH(v, vectors) sums[r][v] = END_DOTS(sums[r][v], partial[r][v]);
    }
#endif
    EACH(r, rows) {
        FLOATS scale = SPLAT(*(const float *) (x.data + r * x.stride));
        EACH(v, vectors) {
            float *place = out + r * stride + v * LANES;
            FLOATS y = MUL(TO_FLOATS(sums[r][v]), LOAD(layer->scales + unit + v * LANES));
            y = MUL(y, scale);
            STORE(place, add ? ADD(LOAD(place), y) : y);
        }
    }
}

/* The units from `first` to `end`. A tile's weights stay in the cache while the rows pass. */
TARGET INLINE void NAME(tiles)(const int height, const int vectors, const Packed *layer, int first,
                               int end, Inputs x, int rows, float *out, size_t stride, int add)
{
    for (int unit = first, wide; unit < end; unit += (wide ? vectors : 1) * LANES) {
        Inputs block = x;
        wide = unit + vectors * LANES <= end;
        for (int row = 0; row < rows; row += height, block.data += height * x.stride) {
            float *place = out + row * stride + unit - first;
            if (wide) NAME(tile)(height, vectors, layer, unit, block, place, stride, add);
            else NAME(tile)(height, 1, layer, unit, block, place, stride, add);
        }
    }
}

TARGET static void NAME(product)(const Packed *layer, int first, int end, Inputs x, int rows,
                                 float *out, size_t stride, int add)
{
    int tall = rows - rows % TILE_ROWS, pairs = (rows - tall) & ~1;
    if (tall) NAME(tiles)(TILE_ROWS, TILE_VECTORS, layer, first, end, x, tall, out, stride, add);
    x.data += tall * x.stride, out += tall * stride;
    if (pairs) NAME(tiles)(2, TILE_VECTORS, layer, first, end, x, pairs, out, stride, add);
    x.data += pairs * x.stride, out += pairs * stride;
    if (tall + pairs < rows) NAME(tiles)(1, WIDEST_TILE, layer, first, end, x, 1, out, stride, add);
}

TARGET static void NAME(multiply)(const Packed *layer, Inputs x, int rows, float *out,
                                  size_t stride, int add)
{
    NAME(product)(layer, 0, layer->width, x, rows, out, stride, add);
}

TARGET static void NAME(quantize)(const float *x, int rows, int width, int zero, char *out,
                                  size_t stride)
{
    const float levels = zero ? SIGNED_LEVELS : 127;
    const int whole = width - width % PANEL;
    for (; rows > 0; rows--, x += width, out += stride) {
        float tail[PANEL] = {0}, top;
        FLOATS high = SPLAT(1e-30f), low = high, factor;
        uint8_t *bytes = (uint8_t *) out + ROW_HEADER;
        if (whole < width) memcpy(tail, x + whole, (width - whole) * sizeof(float));
        for (int i = 0; i < width; i += PANEL)
            EACH(v, PANEL / LANES) {
                FLOATS value = LOAD((i < whole ? x + i : tail) + v * LANES);
                high = MAX(high, value), low = MIN(low, value);
            }
        top = LARGEST(MAX(high, MUL(low, SPLAT(-1))));
        *(float *) out = top / levels;
        factor = SPLAT(levels / top);
        for (int i = 0; i < width; i += PANEL) {
            FLOATS values[PANEL / LANES];
            EACH(v, PANEL / LANES)
                values[v] = ADD(MUL(LOAD((i < whole ? x + i : tail) + v * LANES), factor),
                                SPLAT((float) zero));
            STORE_PANEL(bytes + i, values);
        }
    }
}

TARGET static void NAME(best)(const Packed *layer, const float *scores, int rows, int n_classes,
                              const uint32_t *legal, int32_t *best)
{
    static const float places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const int width = layer->width;
    for (int row = 0; row < rows; row++, scores += width) {
        const uint32_t allowed = legal ? legal[row] : ~0u;
        FLOATS top = SPLAT(-INFINITY), place = LOAD(places), first = SPLAT((float) -width);
        int winner;
#define SCORE(c) KEEP(allowed >> (c) % 32, ADD(LOAD(scores + (c)), LOAD(layer->bias + (c))))
        for (int c = 0; c < width; c += LANES) top = MAX(top, SCORE(c));
        top = SPLAT(LARGEST(top));
        for (int c = 0; c < width; c += LANES, place = ADD(place, SPLAT(LANES)))
            first = MAX(first, IF_EQUAL(SCORE(c), top, MUL(place, SPLAT(-1)), first));
#undef SCORE
        winner = (int) -LARGEST(first);
        /* Only scores that have overflowed come this way. */
        if (winner >= n_classes || !(allowed >> winner % 32 & 1))
            for (winner = 0; !(allowed >> winner & 1);) winner++;
        best[row] = winner;
    }
}

/* The [5/4] Pade approximant, clamped where it reaches 1. Its error is under 0.0014. */
TARGET INLINE FLOATS NAME(tanh)(FLOATS x)
{
    FLOATS square;
    x = MAX(MIN(x, SPLAT(3.6467f)), SPLAT(-3.6467f));
    square = MUL(x, x);
    return DIV(MUL(x, ADD(SPLAT(945), MUL(square, ADD(SPLAT(105), square)))),
               ADD(SPLAT(945), MUL(square, ADD(SPLAT(420), MUL(square, SPLAT(15))))));
}

TARGET INLINE FLOATS NAME(sigmoid)(FLOATS x)
{
    return ADD(MUL(NAME(tanh)(MUL(x, SPLAT(0.5f))), SPLAT(0.5f)), SPLAT(0.5f));
}

TARGET static void NAME(lstm_step)(const Packed *inputs, Inputs x, const float **products,
                                   const Packed *recurrent, Inputs before, int rows, int width,
                                   float *cells, uint8_t *out, size_t stride)
{
    enum { BLOCK = 12, GATES = 4 * PANEL };
    float gates[BLOCK][GATES];
    for (int unit = 0; unit < width; unit += PANEL)
        for (int row = 0; row < rows; row += BLOCK) {
            const int count = rows - row < BLOCK ? rows - row : BLOCK, first = 4 * unit;
            float *cell = cells + (size_t) row * (inputs->width / 4) + unit;
            Inputs block = x;
            if (products)
                for (int r = 0; r < count; r++) {
                    const float *known = products[row + r] + first;
                    /* The next panel's are on their way while the other rows pass. */
                    EACH(g, 4) prefetch(known + GATES + g * PANEL);
                    EACH(v, GATES / LANES) STORE(gates[r] + v * LANES, LOAD(known + v * LANES));
                }
            else {
                block.data += row * x.stride;
                NAME(product)(inputs, first, first + GATES, block, count, gates[0], GATES, 0);
            }
            if (before.data) {
                block = before, block.data += row * before.stride;
                NAME(product)(recurrent, first, first + GATES, block, count, gates[0], GATES, 1);
            }
#define GATE(g) ADD(LOAD(gates[r] + g * PANEL + i), LOAD(inputs->bias + first + g * PANEL + i))
            for (int r = 0; r < count; r++)
                for (int i = 0; i < PANEL; i += LANES) {
                    float *place = cell + r * (inputs->width / 4) + i;
                    STORE(place, ADD(MUL(NAME(sigmoid)(GATE(1)), LOAD(place)),
                                     MUL(NAME(sigmoid)(GATE(0)), NAME(tanh)(GATE(2)))));
                }
            for (int r = 0; r < count; r++, cell += inputs->width / 4) {
                uint8_t tail[PANEL], *place = out + (row + r) * stride + unit;
                FLOATS hidden[PANEL / LANES];
                for (int i = 0; i < PANEL; i += LANES) {
                    FLOATS h = MUL(NAME(sigmoid)(GATE(3)), NAME(tanh)(LOAD(cell + i)));
                    hidden[i / LANES] = ADD(MUL(h, SPLAT(SIGNED_LEVELS)), SPLAT(SIGNED_ZERO));
                }
                STORE_PANEL(unit + PANEL <= width ? place : tail, hidden);
                if (unit + PANEL > width) memcpy(place, tail, width - unit);
            }
#undef GATE
        }
}

TARGET static void NAME(round_row)(uint8_t *out, const float *row, const float *per_scale,
                                   int width)
{
    for (int i = 0; i < width; i += PANEL) {
        FLOATS values[PANEL / LANES];
        EACH(v, PANEL / LANES) {
            FLOATS x = MUL(LOAD(row + i + v * LANES), LOAD(per_scale + i + v * LANES));
            values[v] = ADD(MAX(MIN(x, SPLAT(127)), SPLAT(-127)), SPLAT(128));
        }
        STORE_PANEL(out + i, values);
    }
}

#if LANES == 4 /* Compilers do not vectorise the portable loop. */
TARGET static void NAME(sum_rows)(float *out, const uint8_t **rows, int count, const float *scales,
                                  const float *bias, float lowest, int width)
{
    for (int start = 0; start < width; start += TABLE_PANEL) {
        BYTE_SUMS sums[TABLE_PANEL / 8];
        EACH(v, TABLE_PANEL / 8) sums[v] = NO_BYTES;
        for (int r = 0; r < count; r++)
            EACH(v, TABLE_PANEL / 8) sums[v] = ADD_BYTES(sums[v], rows[r] + start + 8 * v);
        EACH(v, TABLE_PANEL / LANES) {
            int i = start + v * LANES;
            FLOATS sum = SUB(TO_FLOATS(HALF_OF(sums[v / 2], v % 2)), SPLAT(128.0f * count));
            STORE(out + i, MAX(ADD(MUL(sum, LOAD(scales + i)), LOAD(bias + i)), SPLAT(lowest)));
        }
    }
}
#endif

static const Int8Kernels NAME(kernels) = {
    TITLE, LANES, NAME(quantize), NAME(multiply), NAME(best), NAME(lstm_step), NAME(round_row),
    SUM_ROWS,
};

/* What differs even between two sets that share their vectors. */
#undef NAME
#undef TITLE
#undef TARGET
#undef TILE_ROWS
#undef TILE_VECTORS
#undef PARTIAL
#undef FIRST_DOT
#undef DOT
#undef END_DOTS
