#include "geometry.h"
#include "lowering.h"

#define TW_WARP_TOLERANCE .tolerance = {1, 0.001}

static tw_status add_affine_parts(tw_builder *b, int count, const double slopes[2], const double offsets[2],
                                  int *buffer) {
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, 2 * count, 1, buffer, &table, b->error));
    for (int i = 0; i < count; i++)
        ((tw_position *)table.data)[i] = (tw_position){tw_coordinate((slopes[0] * i + offsets[0]) * 1024),
                                                       tw_coordinate((slopes[1] * i + offsets[1]) * 1024)};
    return TW_OK;
}

static tw_status emit_warp(tw_builder *b, tw_warp_args args, tw_shape output) {
    TW_TRY(tw_require_fit(b, output));
    const double *m = args.m;
    /* Parts too large for an int go the general way. */
    for (int i = 0; i < 6 && args.kind == TW_AFFINE; i += 3)
        if (fabs(m[i]) * output.width + fabs(m[i + 1]) * output.height + fabs(m[i + 2]) > 1.9e6)
            args.kind = TW_PERSPECTIVE;
    tw_step step = {.kernel = TW_KERNEL_warp, .whole = TW_BIT(0) | TW_BIT(1) | TW_BIT(2), TW_ARGS(args)};
    if (args.kind == TW_AFFINE) {
        TW_TRY(add_affine_parts(b, output.width, (double[]){m[0], m[3]}, (double[]){0, 0}, &step.inputs[1]));
        TW_TRY(add_affine_parts(b, output.height, (double[]){m[1], m[4]}, (double[]){m[2], m[5]},
                                &step.inputs[2]));
    }
    return tw_emit_as(b, step, output);
}

/* False when `m` is singular to within its own rounding. */
static bool invert(const double m[9], double inverse[9]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            const int r1 = (column + 1) % 3 * 3, r2 = (column + 2) % 3 * 3, c1 = (row + 1) % 3,
                      c2 = (row + 2) % 3;
            inverse[row * 3 + column] = m[r1 + c1] * m[r2 + c2] - m[r1 + c2] * m[r2 + c1];
        }
    const double terms[3] = {m[0] * inverse[0], m[1] * inverse[3], m[2] * inverse[6]};
    const double determinant = terms[0] + terms[1] + terms[2];
    if (!(fabs(determinant) > 1e-14 * (fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2]))))
        return false;
    for (int i = 0; i < 9; i++)
        inverse[i] *= 1 / determinant;
    return true;
}

static tw_status prepare_warp(tw_builder *b) {
    const tw_argument *matrix = tw_stage_argument(b->stage, "matrix");
    double forward[9] = {[8] = 1};
    memcpy(forward, matrix->list, sizeof(double) * (size_t)matrix->count);
    tw_warp_args args = {.kind = matrix->count == 6 ? TW_AFFINE : TW_PERSPECTIVE};
    if (!invert(forward, args.m))
        return tw_refuse(b, "matrix", "the matrix is singular: it flattens the image to a line or a point");
    return emit_warp(b, args, b->shape);
}

const tw_operator tw_warp_operator = {
    .name = "warp",
    .help = "Moves the image by a matrix, sampling linearly at 1/32 pixel. The size stays, and what is "
            "uncovered is 0.",
    .parameters = {{"matrix", "2x3 (affine) or 3x3 (perspective), from source to destination.", TW_LIST,
                    "1,0,0,0,1,0", TW_ANY_NUMBER, TW_LENGTHS(6, 9)}},
    .example = "matrix=0.97,0.13,-4.3,-0.11,1.02,6.7",
    .opencv = "warpAffine, warpPerspective",
    TW_WARP_TOLERANCE,
    .prepare = prepare_warp,
};

static tw_status emit_quarter_turns(tw_builder *b, int turns) {
    const int width = b->shape.width, height = b->shape.height;
    if (turns == 0)
        return TW_OK;
    if (turns == 2)
        return tw_emit_gather(b, tw_axis_along(width, true), tw_axis_along(height, true), false, nullptr);
    return tw_emit_gather(b, tw_axis_along(height, turns == 1), tw_axis_along(width, turns == 3), true,
                          nullptr);
}

static tw_status prepare_rotate(tw_builder *b) {
    const double degrees = tw_real(b, "degrees"), radians = degrees * acos(-1) / 180;
    if (fmod(degrees, 90) == 0)
        return emit_quarter_turns(b, ((int)degrees / 90 % 4 + 4) % 4);
    const double c = cos(radians), s = sin(radians), width = b->shape.width, height = b->shape.height;
    const tw_shape output = tw_with_size(b->shape, (int)ceil(fabs(width * c) + fabs(height * s) - 1e-6),
                                         (int)ceil(fabs(width * s) + fabs(height * c) - 1e-6));
    const double x = (output.width - 1) / 2.0, y = (output.height - 1) / 2.0;
    const tw_warp_args args = {
        .kind = TW_AFFINE,
        .m = {c, s, (width - 1) / 2 - c * x - s * y, -s, c, (height - 1) / 2 + s * x - c * y, 0, 0, 1}};
    return emit_warp(b, args, output);
}

const tw_operator tw_rotate_operator = {
    .name = "rotate",
    .help = "Turns the image clockwise, and grows the canvas to hold it. Right angles are exact.",
    .parameters = {{"degrees", "Negative turns anticlockwise.", TW_REAL, "90", -360, 360, .unit = "degrees"}},
    .example = "degrees=17",
    .opencv = "rotate, warpAffine",
    TW_WARP_TOLERANCE,
    .prepare = prepare_rotate,
};

static tw_status prepare_undistort(tw_builder *b) {
    const tw_argument *camera = tw_stage_argument(b->stage, "camera"),
                      *distortion = tw_stage_argument(b->stage, "distortion");
    const double focal = tw_max(b->shape.width, b->shape.height), *given = camera->list;
    double intrinsic[9] = {focal, 0, (b->shape.width - 1) / 2.0, 0, focal, (b->shape.height - 1) / 2.0, 0,
                           0,     1};
    if (camera->count == 9)
        memcpy(intrinsic, given, sizeof intrinsic);
    if (camera->count == 4)
        memcpy(intrinsic, (double[]){given[0], 0, given[2], 0, given[1], given[3]}, 6 * sizeof(double));
    double d[8] = {0};
    memcpy(d, distortion->list, sizeof(double) * (size_t)distortion->count);
    tw_warp_args args = {TW_LENS,
                         {0},
                         intrinsic[0],
                         intrinsic[4],
                         intrinsic[2],
                         intrinsic[5],
                         {d[0], d[1], d[4], d[5], d[6], d[7]},
                         {d[2], d[3]}};
    if (intrinsic[3] != 0 || intrinsic[6] != 0 || intrinsic[7] != 0 || intrinsic[8] != 1)
        return tw_refuse(b, "camera", "a camera matrix is given row by row: fx,skew,cx,0,fy,cy,0,0,1");
    if (!invert(intrinsic, args.m))
        return tw_refuse(b, "camera", "the focal lengths must not be 0");
    return emit_warp(b, args, b->shape);
}

const tw_operator tw_undistort_operator = {
    .name = "undistort",
    .help = "Removes a lens's distortion, by OpenCV's camera model.",
    .parameters = {{"camera",
                    "fx,fy,cx,cy or the 3x3 matrix. Unless given, the focal length is the longer side and "
                    "the centre is the image's.",
                    TW_LIST, TW_ANY_NUMBER, .unit = "pixels", TW_LENGTHS(4, 9)},
                   {"distortion", "k1,k2,p1,p2, then optionally k3, then k4,k5,k6.", TW_LIST, "0,0,0,0",
                    TW_ANY_NUMBER, TW_LENGTHS(4, 5, 8)}},
    .example = "distortion=-0.21,0.07,0.001,-0.002",
    .opencv = "undistort",
    TW_WARP_TOLERANCE,
    .prepare = prepare_undistort,
};
