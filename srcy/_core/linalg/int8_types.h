/* The int8 kernels of one instruction set. int8.pxd says what each does. */
#ifndef SRCY_INT8_TYPES_H
#define SRCY_INT8_TYPES_H

#include <stddef.h>
#include <stdint.h>

enum { ROW_HEADER = 16, PANEL = 16, TABLE_PANEL = 32, SIGNED_ZERO = 64, SIGNED_LEVELS = 63 };

typedef struct {
    const int8_t *weights;
    const int32_t *offsets;
    const float *scales, *bias;
    int inner, width;
} Packed;

typedef struct {
    const char *data;
    size_t stride, skip;
} Inputs;

typedef struct {
    const char *name;
    int lanes;
    void (*quantize)(const float *x, int rows, int width, int zero, char *out, size_t stride);
    void (*multiply)(const Packed *layer, Inputs x, int rows, float *out, size_t stride, int add);
    void (*best)(const Packed *layer, const float *scores, int rows, int n_classes,
                 const uint32_t *legal, int32_t *best);
    void (*lstm_step)(const Packed *inputs, Inputs x, const float **products,
                      const Packed *recurrent, Inputs before, int rows, int width, float *cells,
                      uint8_t *out, size_t stride);
    void (*round_row)(uint8_t *out, const float *row, const float *per_scale, int width);
    void (*sum_rows)(float *out, const uint8_t **rows, int count, const float *scales,
                     const float *bias, float lowest, int width);
} Int8Kernels;

#endif
