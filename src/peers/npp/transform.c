/* Operators that move pixels. */
#include "pieces.h"

#include "peers/geometry.h"

#include <math.h>
#include <string.h>

#define SOURCE(image) (image).data, npp_size(image), (int)(image).stride, npp_rect(image)

/* This is the one of NPP's two resizes that has half-pixel centres, and it is as fast as the other. */
static void scale(npp_step *step, tw_image in, tw_image out, int method) {
    NPP(step, "nppig", in, nppiResizeSqrPixel_8u_C1R, SOURCE(in), ROWS(out), npp_rect(out),
        (double)out.shape.width / in.shape.width, (double)out.shape.height / in.shape.height, 0, 0, method);
}

static void resize(npp_step *step, tw_image in, tw_image *out) {
    const bool shrinks = out->shape.width < in.shape.width && out->shape.height < in.shape.height;
    scale(step, in, *out,
          npp_chose(step, "method", "nearest")           ? NPPI_INTER_NN
          : npp_chose(step, "method", "cubic")           ? NPPI_INTER_CUBIC
          : npp_chose(step, "method", "area") && shrinks ? NPPI_INTER_SUPER
                                                         : NPPI_INTER_LINEAR);
}

static void letterbox(npp_step *step, tw_image in, tw_image *out) {
    tw_peer_rect parts[TW_LETTERBOX_PARTS];
    double fill[4] = {0};
    tw_peer_letterbox(in.shape, out->shape, parts);
    npp_per_channel(step, "fill", in.shape.channels, fill);
    fill[3] = tw_type_full_scale(in.shape.type);
    for (const tw_peer_rect *part = parts; part < parts + TW_LETTERBOX_PARTS; ++part) {
        if (part->width == 0 || part->height == 0)
            continue;
        const tw_image region = tw_image_region(out, part->x, part->y, part->width, part->height);
        if (part == parts)
            scale(step, in, region, NPPI_INTER_LINEAR);
        else
            npp_fill(step, region, fill, nullptr);
    }
}

static void crop(npp_step *step, tw_image in, tw_image *out) {
    *out = tw_image_region(&in, (int)npp_number(step, "x"), (int)npp_number(step, "y"), out->shape.width,
                           out->shape.height);
}

static void mirror(npp_step *step, tw_image in, tw_image out, NppiAxis about) {
    NPP(step, "nppig", in, nppiMirror_8u_C1R, ROWS(in), AREA(out), about);
}

static void flip(npp_step *step, tw_image in, tw_image *out) {
    mirror(step, in, *out,
           npp_chose(step, "axis", "horizontal") ? NPP_VERTICAL_AXIS
           : npp_chose(step, "axis", "vertical") ? NPP_HORIZONTAL_AXIS
                                                 : NPP_BOTH_AXIS);
}

static void affine(npp_step *step, tw_image in, tw_image out, const double *matrix, int method) {
    NPP(step, "nppig", in, nppiWarpAffine_8u_C1R, SOURCE(in), ROWS(out), npp_rect(out),
        (const double (*)[3])matrix, method);
}

static void rotate(npp_step *step, tw_image in, tw_image *out) {
    const double degrees = npp_number(step, "degrees");
    const int turns = tw_peer_quarter_turns(degrees);
    double matrix[6];
    tw_peer_rotation(in.shape, out->shape, degrees, matrix);
    npp_require(step, step->form == 0 || turns == 1 || turns == 3, "in another form");
    if (turns < 0) {
        npp_clear(step, *out); /* NPP leaves alone what maps to no source pixel */
        affine(step, in, *out, matrix, NPPI_INTER_LINEAR);
    } else if (turns == 0) {
        *out = in;
    } else if (turns == 2) {
        mirror(step, in, *out, NPP_BOTH_AXIS);
    } else if (step->form == 0) {
        const tw_image transposed = npp_scratch(step, out->shape);
        NPP(step, "nppidei", in, nppiTranspose_8u_C1R, ROWS(in), ROWS(transposed), npp_size(in));
        mirror(step, transposed, *out, turns == 1 ? NPP_VERTICAL_AXIS : NPP_HORIZONTAL_AXIS);
    } else {
        for (int i = 0; i < 6; ++i)
            matrix[i] = round(matrix[i]);
        affine(step, in, *out, matrix, NPPI_INTER_NN);
    }
}

static void warp(npp_step *step, tw_image in, tw_image *out) {
    const tw_argument *matrix = tw_stage_argument(step->stage, "matrix");
    npp_clear(step, *out);
    if (matrix->count == 6)
        affine(step, in, *out, matrix->list, NPPI_INTER_LINEAR);
    else
        NPP(step, "nppig", in, nppiWarpPerspective_8u_C1R, SOURCE(in), ROWS(*out), npp_rect(*out),
            (const double (*)[3])matrix->list, NPPI_INTER_LINEAR);
}

/* Every pixel's source column, then every pixel's source row. */
static void fill_lens_maps(const npp_step *step, void *host, const void *user) {
    const tw_shape *shape = user;
    const tw_argument *given = tw_stage_argument(step->stage, "camera");
    const tw_argument *distortion = tw_stage_argument(step->stage, "distortion");
    const tw_peer_camera camera = tw_peer_camera_of(*shape, given->list, given->count);
    double k[8] = {0}; /* k1, k2, p1, p2, k3, k4, k5, k6 */
    memcpy(k, distortion->list, distortion->count * sizeof *k);
    Npp32f *columns = host, *rows = columns + (size_t)shape->width * shape->height;
    for (int row = 0; row < shape->height; ++row)
        for (int column = 0; column < shape->width; ++column) {
            const double y = (row - camera.cy) / camera.fy;
            const double x = (column - camera.cx - camera.skew * y) / camera.fx, r2 = x * x + y * y;
            const double radial =
                (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
            *columns++ =
                (Npp32f)(camera.cx + camera.fx * (x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x)));
            *rows++ =
                (Npp32f)(camera.cy + camera.fy * (y * radial + 2 * k[3] * x * y + k[2] * (r2 + 2 * y * y)));
        }
}

static void undistort(npp_step *step, tw_image in, tw_image *out) {
    const size_t pixels = (size_t)in.shape.width * in.shape.height;
    const int stride = in.shape.width * (int)sizeof(Npp32f);
    const Npp32f *maps = npp_constant(step, 2 * pixels * sizeof *maps, fill_lens_maps, &in.shape);
    npp_clear(step, *out);
    NPP(step, "nppig", in, nppiRemap_8u_C1R, SOURCE(in), maps, stride, maps + pixels, stride, AREA(*out),
        NPPI_INTER_LINEAR);
}

static void demosaic(npp_step *step, tw_image in, tw_image *out) {
    const NppiBayerGridPosition grid = npp_chose(step, "pattern", "rggb")   ? NPPI_BAYER_RGGB
                                       : npp_chose(step, "pattern", "bggr") ? NPPI_BAYER_BGGR
                                       : npp_chose(step, "pattern", "grbg") ? NPPI_BAYER_GRBG
                                                                            : NPPI_BAYER_GBRG;
    npp_require(step, in.shape.width % 2 == 0 && in.shape.height % 2 == 0, "for even sides");
    NPP(step, "nppicc", in, nppiCFAToRGB_8u_C1C3R, AREA(in), npp_rect(in), ROWS(*out), grid,
        NPPI_INTER_UNDEFINED);
}

const npp_operator npp_transform_operators[] = {
    {"resize", resize, 1, nullptr},
    {"letterbox", letterbox, 1, nullptr},
    {"crop", crop, 1, nullptr},
    {"flip", flip, 1, nullptr},
    {"rotate", rotate, 2, nullptr},
    {"warp", warp, 1, nullptr},
    {"undistort", undistort, 1, nullptr},
    {"demosaic", demosaic, 1, "green follows the other colours' gradients"},
    {nullptr},
};
