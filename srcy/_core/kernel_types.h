/* One instruction set's kernels. kernels.pxd says what each does. */
#ifndef SRCY_KERNEL_TYPES_H
#define SRCY_KERNEL_TYPES_H

typedef struct {
    void (*sum_rows)(float *out, const float **rows, int count, int width);
    void (*add_row)(float *out, const float *row, int width);
    void (*relu)(float *x, int size);
    void (*cube)(float *x, int size);
    void (*tanh)(float *x, int size);
    void (*lstm_cell)(const float *gates, const float *peepholes, float *cell, float *hidden,
                      int width);
} Kernels;

#endif
