/* A 3x3 sharpening filter for gray pictures. No Qt here: nvcc and Qt's headers are best kept apart. */
#ifndef SHARPEN_H
#define SHARPEN_H

#include <stddef.h>

#ifdef __CUDACC__
#define ON_BOTH_SIDES static inline __host__ __device__
#else
#define ON_BOTH_SIDES static inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct layout {
    int width, height;
    size_t stride; /* bytes from one row to the next, in the input and the output alike */
} layout;

/* One pixel of the result. At an edge the pixel stands in for its missing neighbour. */
ON_BOTH_SIDES unsigned char sharpened(const unsigned char *in, layout size, int x, int y) {
    const unsigned char *row = in + (size_t)y * size.stride;
    const unsigned char *above = y > 0 ? row - size.stride : row;
    const unsigned char *below = y + 1 < size.height ? row + size.stride : row;
    const int left = x > 0 ? x - 1 : x, right = x + 1 < size.width ? x + 1 : x;
    const int value = 5 * row[x] - row[left] - row[right] - above[x] - below[x];
    return (unsigned char)(value < 0 ? 0 : value > 255 ? 255 : value);
}

void sharpen_on_cpu(const unsigned char *in, unsigned char *out, layout size);

/* The device's buffers, which are made once: allocating takes longer than the kernel. */
typedef struct gpu_sharpener gpu_sharpener;

/* These return NULL, or what went wrong. Close a sharpener even if opening it failed. */
const char *find_gpu(void);
const char *open_gpu_sharpener(layout size, gpu_sharpener **sharpener);
const char *sharpen_on_gpu(gpu_sharpener *sharpener, const unsigned char *in, unsigned char *out,
                           float *kernel_ms);
void close_gpu_sharpener(gpu_sharpener *sharpener);

#ifdef __cplusplus
}
#endif
#endif
