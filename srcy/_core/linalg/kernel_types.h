/* One instruction set's kernels. kernels.pxd says what each does. */
#ifndef SRCY_KERNEL_TYPES_H
#define SRCY_KERNEL_TYPES_H

#include <stdint.h>

#define OVERRUN 32

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#include <xmmintrin.h>
#define prefetch(address) _mm_prefetch((const char *) (address), _MM_HINT_T0)
#else
#define prefetch(address) ((void) (address))
#endif

typedef struct {
    const char *name;
    void (*sum_rows)(float *out, const float **rows, int count, int width);
    void (*add_row)(float *out, const float *row, int width);
    void (*quantize)(uint16_t *out, const float *row, const float *per_scale, const float *limits,
                   int width);
    void (*relu_of_sum)(float *out, const uint16_t **rows, int count, const float *scales,
                        int width);
    void (*best_classes)(const float *scores, const float *bias, int n_classes, int count,
                         const uint32_t *legal, int32_t *best);
    void (*relu)(float *x, int size);
    void (*cube)(float *x, int size);
    void (*tanh)(float *x, int size);
    void (*lstm_cell)(const float *gates, const float *peepholes, float *cell, float *hidden,
                      int width);
} Kernels;

#endif
