/* Elementwise loops of training, which the compiler vectorises. */
#ifndef SRCY_TRAINING_LOOPS_H
#define SRCY_TRAINING_LOOPS_H

#include <math.h>
#include <stddef.h>

#include "quick_math.h"

/* KERNEL(name, parameters, arguments) { body } compiles the body for the baseline and for AVX2. */
#if defined(__GNUC__) && defined(__x86_64__)
static int use_avx2;
#define choose_loops(portable) \
    (use_avx2 = !(portable) && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define KERNEL(name, parameters, arguments)                                                       \
    INLINE void name##_body parameters;                                                           \
    __attribute__((target("avx2,fma"), unused)) static void name##_avx2 parameters                \
    {                                                                                             \
        name##_body arguments;                                                                    \
    }                                                                                             \
    static inline void name parameters                                                            \
    {                                                                                             \
        if (use_avx2) name##_avx2 arguments;                                                      \
        else name##_body arguments;                                                               \
    }                                                                                             \
    INLINE void name##_body parameters
#else
#define choose_loops(portable) ((void) (portable))
#define KERNEL(name, parameters, arguments) static inline void name parameters
#endif

#define IN const float *RESTRICT
#define INOUT float *RESTRICT
#define NOISE const uint8_t *RESTRICT
#define EACH(i, n) for (ptrdiff_t i = 0; i < (n); i++)

/* Dropout. A value is kept if its byte of noise reaches the threshold. */

INLINE float kept(uint8_t noise, int threshold)
{
    return (float) ((int32_t) noise >= threshold) * (256.0f / (float) (256 - threshold));
}

KERNEL(copy_kept, (INOUT out, IN x, NOISE noise, int threshold, ptrdiff_t n),
       (out, x, noise, threshold, n))
{
    EACH(i, n) out[i] = x[i] * kept(noise[i], threshold);
}

KERNEL(add_kept, (INOUT out, IN x, NOISE noise, int threshold, ptrdiff_t n),
       (out, x, noise, threshold, n))
{
    EACH(i, n) out[i] += x[i] * kept(noise[i], threshold);
}

/* Two rounds of MurmurHash3's finaliser on a counter, with half of the seed going into each. */
INLINE uint32_t mixed(uint32_t x)
{
    x = (x ^ x >> 16) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    return x ^ x >> 16;
}

KERNEL(fill_noise, (uint32_t *out, uint32_t low, uint32_t high, ptrdiff_t n), (out, low, high, n))
{
    uint32_t counter = mixed(low);
    EACH(i, n) out[i] = mixed(mixed(counter++) ^ high);
}

/* Adds each row to the table's rows that its ids name. A block of it stays in registers. */
KERNEL(scatter_rows,
       (INOUT table, const int32_t *ids, IN rows, ptrdiff_t count, ptrdiff_t n_slots, ptrdiff_t n),
       (table, ids, rows, count, n_slots, n))
{
    for (; count--; rows += n, ids += n_slots) {
        ptrdiff_t start = 0;
        for (; start + 64 <= n; start += 64) EACH(slot, n_slots) {
            float *entry = table + ids[slot] * n + start;
            EACH(i, 64) entry[i] += rows[start + i];
        }
        if (start < n) EACH(slot, n_slots) {
            float *entry = table + ids[slot] * n;
            for (ptrdiff_t i = start; i < n; i++) entry[i] += rows[i];
        }
    }
}

enum { RELU, CUBE, TANH, IDENTITY };

KERNEL(activate_kept, (int kind, INOUT x, INOUT slope, NOISE noise, int threshold, ptrdiff_t n),
       (kind, x, slope, noise, threshold, n))
{
    if (kind == RELU) EACH(i, n) {
        slope[i] = (x[i] > 0.0f ? 1.0f : 0.0f) * kept(noise[i], threshold);
        x[i] *= slope[i];
    }
    else if (kind == CUBE) EACH(i, n) {
        float square = x[i] * x[i] * kept(noise[i], threshold);
        slope[i] = 3.0f * square;
        x[i] *= square;
    }
    else if (kind == TANH) EACH(i, n) {
        float y = quick_tanh(x[i]), scale = kept(noise[i], threshold);
        slope[i] = (1.0f - y * y) * scale;
        x[i] = y * scale;
    }
    else EACH(i, n) {
        slope[i] = kept(noise[i], threshold);
        x[i] *= slope[i];
    }
}

/* One time step of one sequence. `peep` is the peepholes of the input, forget and output gates. */

KERNEL(cell_forward,
       (INOUT input, INOUT forget, INOUT candidate, INOUT output, IN bias, IN peep, IN old,
        INOUT cell, INOUT tanh_cell, INOUT hidden, ptrdiff_t n),
       (input, forget, candidate, output, bias, peep, old, cell, tanh_cell, hidden, n))
{
    /* Short loops let the processor overlap the long chains of the exponentials. */
    EACH(i, n) input[i] = quick_sigmoid(input[i] + bias[i] + peep[i] * old[i]);
    EACH(i, n) forget[i] = quick_sigmoid(forget[i] + bias[n + i] + peep[n + i] * old[i]);
    EACH(i, n) candidate[i] = quick_tanh(candidate[i] + bias[2 * n + i]);
    EACH(i, n) cell[i] = forget[i] * old[i] + input[i] * candidate[i];
    EACH(i, n) output[i] = quick_sigmoid(output[i] + bias[3 * n + i] + peep[2 * n + i] * cell[i]);
    EACH(i, n) tanh_cell[i] = quick_tanh(cell[i]);
    EACH(i, n) hidden[i] = output[i] * tanh_cell[i];
}

/* The gates become their gradients, and d_cell that of the old cell. */
KERNEL(cell_backward,
       (INOUT input, INOUT forget, INOUT candidate, INOUT output, IN peep, IN old, IN tanh_cell,
        IN d_hidden, INOUT d_cell, ptrdiff_t n),
       (input, forget, candidate, output, peep, old, tanh_cell, d_hidden, d_cell, n))
{
    EACH(i, n) {
        float d_tanh = d_hidden[i] * output[i];
        float d_output = d_tanh * tanh_cell[i] * (1.0f - output[i]);
        float d_new = d_cell[i] + d_tanh * (1.0f - tanh_cell[i] * tanh_cell[i])
                      + peep[2 * n + i] * d_output;
        float gated = d_new * input[i], d_old = d_new * forget[i];
        float d_input = gated * candidate[i] * (1.0f - input[i]);
        float d_forget = d_old * old[i] * (1.0f - forget[i]);
        candidate[i] = gated * (1.0f - candidate[i] * candidate[i]);
        input[i] = d_input, forget[i] = d_forget, output[i] = d_output;
        d_cell[i] = d_old + peep[i] * d_input + peep[n + i] * d_forget;
    }
}

/* x = scale * softmax(x). The probabilities stop at exp(-40), so none turns subnormal. */
KERNEL(softmax, (INOUT x, float scale, INOUT log_total, ptrdiff_t n), (x, scale, log_total, n))
{
    float top = x[0], total = 0.0f;
    EACH(i, n) top = x[i] > top ? x[i] : top;
    EACH(i, n) x[i] = quick_exp(x[i] - top);
    EACH(i, n) total += x[i];
    EACH(i, n) x[i] *= scale / total;
    *log_total = top + logf(total);
}

/* Optimisers. The gradient is scale * g + l2 * w. */

/* sqrtf may set errno, which stops a loop from vectorising. This is Newton's method on 1 / root. */
INLINE float root(float x)
{
    float y, half = 0.5f * x;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x5F375A86u - (bits >> 1);
    memcpy(&y, &bits, sizeof y);
    y *= 1.5f - half * y * y;
    y *= 1.5f - half * y * y;
    return x * y;
}

KERNEL(adamw_loop,
       (INOUT w, INOUT mean, INOUT square, IN g, float scale, float l2, float rate, float shrink,
        float momentum, float decay, ptrdiff_t n),
       (w, mean, square, g, scale, l2, rate, shrink, momentum, decay, n))
{
    EACH(i, n) {
        float gradient = scale * g[i] + l2 * w[i];
        mean[i] = momentum * mean[i] + gradient;
        square[i] = decay * square[i] + gradient * gradient;
        w[i] = shrink * w[i] - rate * mean[i] / (root(square[i]) + 1e-7f);
    }
}

KERNEL(adagrad_loop, (INOUT w, INOUT square, IN g, float scale, float l2, float rate, ptrdiff_t n),
       (w, square, g, scale, l2, rate, n))
{
    EACH(i, n) {
        float gradient = scale * g[i] + l2 * w[i];
        square[i] += gradient * gradient;
        w[i] -= rate * gradient / (root(square[i]) + 1e-8f);
    }
}

/* Decay 0.95 and epsilon 1e-6. `missed` is the decay of the steps that left these weights out. */
KERNEL(adadelta_loop,
       (INOUT w, INOUT moved, INOUT square, IN g, float scale, float l2, float missed, ptrdiff_t n),
       (w, moved, square, g, scale, l2, missed, n))
{
    EACH(i, n) {
        float gradient = scale * g[i] + l2 * w[i], before = missed * moved[i], change;
        square[i] = 0.95f * missed * square[i] + 0.05f * gradient * gradient;
        change = root((before + 1e-6f) / (square[i] + 1e-6f)) * gradient;
        moved[i] = 0.95f * before + 0.05f * change * change;
        w[i] -= change;
    }
}

#endif
