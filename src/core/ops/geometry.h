#ifndef TWINFRAME_GEOMETRY_H
#define TWINFRAME_GEOMETRY_H

#include "sample.h"

/* inputs[1] and inputs[2] give the source index of each output column and row, or -1 for the fill. */
typedef struct tw_gather_args {
    float fill[4];
    bool transposed;
    int run_first, run_count; /* output columns that are consecutive in the source */
    bool mirrored;            /* the columns run backward through the whole source */
} tw_gather_args;

/* inputs[1] and inputs[2] describe each output column and row: their first row holds the first source index,
 * and each further row one tap's weights. Sums run down the columns first. */
TW_TYPED float tw_resize_tap(float sum, float weight, float x) {
    /* A padding tap must not bring in a NaN. */
    return fmaf(TW_IS_FLOAT && weight == 0 ? 0 : x, weight, sum);
}

typedef enum tw_warp_kind { TW_AFFINE, TW_PERSPECTIVE, TW_LENS } tw_warp_kind;

typedef struct tw_warp_args {
    tw_warp_kind kind;
    double m[9]; /* from an output pixel to the source; for a lens, to the ideal camera's plane */
    double fx, fy, cx, cy, k[6], p[2];
} tw_warp_args;

/* In 32nds of a pixel. */
typedef struct tw_position {
    int x, y;
} tw_position;

/* An affine warp's position is the sum of its column's part, from inputs[1], and its row's, from inputs[2].
 * They are in 1024ths, each rounded by itself as in OpenCV. */
TW_INLINE tw_position tw_affine_position(tw_position column, tw_position row) {
    const tw_position at = {(column.x + row.x + 16) >> 5, (column.y + row.y + 16) >> 5};
    return at;
}

/* A CPU rounds by an addition, as in tw_round. Anything far outside, NaN included, stays far outside. */
TW_INLINE int tw_coordinate(double x) {
#ifdef __CUDA_ARCH__
    return __double2int_rn(x);
#else
    const double shifted = (fabs(x) < 2e9 ? x : -2e9) + 6755399441055744.0;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (int)(uint32_t)bits;
#endif
}

TW_INLINE double tw_project(const double row[3], double x, double y) {
    return row[0] * x + (row[1] * y + row[2]);
}

/* A lens scales the ideal camera's point by a ratio of two of these. */
TW_HOST_INLINE double tw_lens_polynomial(const double k[3], double r2) {
    return 1 + ((k[2] * r2 + k[1]) * r2 + k[0]) * r2;
}
TW_HOST_INLINE bool tw_lens_is_rational(const tw_warp_args *args) {
    return args->k[3] != 0 || args->k[4] != 0 || args->k[5] != 0;
}

/* Along axis 0 (x) or 1 (y) of that camera's plane; `cross` is twice the product of both coordinates. */
TW_INLINE double tw_lens_distort(const double p[2], int axis, double ideal, double cross, double r2,
                                 double radial) {
    return ideal * radial + p[axis] * cross + p[1 - axis] * (r2 + 2 * ideal * ideal);
}
TW_INLINE double tw_lens_32nds(double focal, double centre, double distorted) {
    return 32 * focal * distorted + 32 * centre;
}

TW_INLINE tw_position tw_lens_position(const tw_warp_args *args, double x, double y) {
    const double *m = args->m, u = tw_project(m, x, y), v = m[4] * y + m[5];
    const double r2 = u * u + v * v, cross = 2 * u * v;
    double radial = tw_lens_polynomial(args->k, r2);
    if (tw_lens_is_rational(args))
        radial /= tw_lens_polynomial(args->k + 3, r2);
    const tw_position at = {
        tw_coordinate(tw_lens_32nds(args->fx, args->cx, tw_lens_distort(args->p, 0, u, cross, r2, radial))),
        tw_coordinate(tw_lens_32nds(args->fy, args->cy, tw_lens_distort(args->p, 1, v, cross, r2, radial)))};
    return at;
}

TW_INLINE tw_position tw_perspective_position(const double m[9], double x, double y) {
    const double scale = 32 / tw_project(m + 6, x, y);
    const tw_position at = {tw_coordinate(tw_project(m, x, y) * scale),
                            tw_coordinate(tw_project(m + 3, x, y) * scale)};
    return at;
}

TW_TYPED sample tw_warp_mix(sample top_left, sample top_right, sample bottom_left, sample bottom_right,
                            tw_position at) {
    const TW_VALUE right = (TW_VALUE)(at.x & 31), down = (TW_VALUE)(at.y & 31);
    const TW_VALUE sum = (top_left * (32 - right) + top_right * right) * (32 - down) +
                         (bottom_left * (32 - right) + bottom_right * right) * down;
    return TW_IS_FLOAT ? (sample)((float)sum * (1.0F / 1024)) : (sample)(((int)sum + 512) >> 10);
}

#endif
