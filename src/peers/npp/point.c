/* Operators that look at one pixel at a time. */
#include "pieces.h"

#include <math.h>

static const int reversed[4] = {2, 1, 0, 3}, unchanged[4] = {0, 1, 2, 3};
static const npp_matrix to_ycrcb = {
    {{0.299f, 0.587f, 0.114f}, {0.5f, -0.4185f, -0.0815f}, {-0.1685f, -0.3315f, 0.5f}}};
static const npp_matrix from_ycrcb = {{{1, 1.403f, 0}, {1, -0.714f, -0.344f}, {1, 0, 1.773f}}};

/* For each of R, G, B and A, where it is stored. */
static const int *storage(tw_image image) {
    return tw_is_blue_first(image.shape.channels) ? reversed : unchanged;
}

static void gray(npp_step *step, tw_image in, tw_image *out) {
    Npp32f weights[4] = {0};
    for (int c = 0; c < 3; ++c)
        weights[storage(in)[c]] = to_ycrcb.rows[0][c];
    if (in.shape.channels == TW_GRAY)
        *out = in;
    else
        NPP(step, "nppicc", in, nppiColorToGray_8u_C3C1R, ROWS(in), AREA(*out), weights);
}

static void channel(npp_step *step, tw_image in, tw_image *out) {
    const tw_image picked = npp_from_channel(in, storage(in)[(int)npp_number(step, "index")]);
    if (in.shape.channels == TW_GRAY)
        *out = in;
    else
        NPP(step, "nppidei", in, nppiCopy_8u_C3C1R, ROWS(picked), AREA(*out));
}

static float chroma_centre(tw_image image) {
    return image.shape.type == TW_F32 ? 0.5f : (float)(tw_type_full_scale(image.shape.type) + 1) / 2;
}

/* NPP's hue runs to 255 and ours to 180. */
static void scale_hue(npp_step *step, tw_image in, tw_image out, float factor) {
    npp_twist(step, in, out, &(npp_matrix){{{factor}, {0, 1}, {0, 0, 1}}});
}

static void to_rgb(npp_step *step, tw_image in, tw_image out) {
    if (in.shape.channels == TW_GRAY) {
        NPP(step, "nppidei", in, nppiDup_8u_C1C3R, ROWS(in), AREA(out));
    } else if (in.shape.channels == TW_HSV) {
        scale_hue(step, in, out, 255.0f / 180);
        NPP(step, "nppicc", in, nppiHSVToRGB_8u_C3R, ROWS(out), AREA(out));
    } else if (in.shape.channels == TW_YCRCB) {
        npp_matrix matrix = from_ycrcb;
        for (int c = 0; c < 3; ++c)
            matrix.rows[c][3] = -(matrix.rows[c][1] + matrix.rows[c][2]) * chroma_centre(in);
        npp_twist(step, in, out, &matrix);
    } else if (npp_channels(in) == 4) {
        NPP(step, "nppidei", in, nppiSwapChannels_8u_C4C3R, ROWS(in), AREA(out), storage(in));
    } else {
        NPP(step, "nppidei", in, nppiSwapChannels_8u_C3R, ROWS(in), AREA(out), storage(in));
    }
}

static void color(npp_step *step, tw_image in, tw_image *out) {
    if (in.shape.channels == out->shape.channels) {
        *out = in;
        return;
    }
    if (in.shape.channels != TW_RGB) {
        to_rgb(step, in, *out);
        in = *out;
    }
    if (out->shape.channels == TW_HSV) {
        NPP(step, "nppicc", in, nppiRGBToHSV_8u_C3R, ROWS(in), AREA(*out));
        scale_hue(step, *out, *out, 179.0f / 255);
    } else if (out->shape.channels == TW_YCRCB) {
        npp_matrix matrix = to_ycrcb;
        matrix.rows[1][3] = matrix.rows[2][3] = chroma_centre(in);
        npp_twist(step, in, *out, &matrix);
    }
}

static void convert(npp_step *step, tw_image in, tw_image *out) {
    npp_convert(step, in, *out, npp_number(step, "scale"), npp_number(step, "offset"));
}

static void fill_levels(const npp_step *step, void *table, const void *user) {
    const tw_type type = *(const tw_type *)user;
    const double full = tw_type_full_scale(type), black = npp_number(step, "black");
    const double range = npp_number_or(step, "white", full) - black, power = 1 / npp_number(step, "gamma");
    for (int level = 0; level <= full; ++level)
        npp_store_level(type, table, level, full * pow(fmin(fmax((level - black) / range, 0), 1), power));
}

static void float_levels(npp_step *step, tw_image in, tw_image out) {
    const double black = npp_number(step, "black"), range = npp_number_or(step, "white", 1) - black;
    const double gamma = npp_number(step, "gamma");
    npp_convert(step, in, out, 1 / range, -black / range);
    out = npp_flat(out);
    NPP(step, "nppitc", out, nppiThreshold_LTValGTVal_32f_C1IR, AREA(out), 0, 0, 1, 1);
    if (gamma != 1) {
        NPP(step, "nppial", out, nppiLn_32f_C1IR, AREA(out));
        NPP(step, "nppial", out, nppiMulC_32f_C1IR, 1 / gamma, AREA(out));
        NPP(step, "nppial", out, nppiExp_32f_C1IR, AREA(out));
    }
}

static void levels(npp_step *step, tw_image in, tw_image *out) {
    const tw_type type = in.shape.type;
    if (type == TW_F32)
        float_levels(step, in, *out);
    else
        npp_look_up(step, in, *out, npp_constant(step, type == TW_U8 ? 256 : 2 * 65536, fill_levels, &type));
    npp_keep_alpha(step, in, *out);
}

static void invert(npp_step *step, tw_image in, tw_image *out) {
    const float full = (float)tw_type_full_scale(in.shape.type);
    if (npp_channels(in) == 4 && in.shape.type == TW_F32) {
        npp_twist(step, in, *out, &(npp_matrix){{{-1, 0, 0, full}, {0, -1, 0, full}, {0, 0, -1, full}}});
    } else if (npp_channels(in) == 4) {
        const npp_pixel white = npp_pixel_of(in.shape.type, (double[4]){full, full, full, 0});
        NPP(step, "nppial", in, nppiXorC_8u_C4R, ROWS(in), white.u8, AREA(*out));
    } else if (in.shape.type == TW_U8) {
        NPP(step, "nppial", npp_flat(in), nppiNot_8u_C1R, ROWS(in), AREA(npp_flat(*out)));
    } else {
        npp_convert(step, in, *out, -1, full);
    }
}

static void color_matrix(npp_step *step, tw_image in, tw_image *out) {
    const tw_argument *given = tw_stage_argument(step->stage, "m");
    const int columns = given->count / 3;
    npp_matrix matrix = {0};
    for (int i = 0; i < given->count; ++i)
        matrix.rows[storage(in)[i / columns]][storage(in)[i % columns]] = (float)given->list[i];
    npp_twist(step, in, *out, &matrix);
}

static void compare(npp_step *step, tw_image in, tw_image out, const double bounds[4], NppCmpOp test) {
    const npp_pixel pixel = npp_pixel_of(in.shape.type, bounds);
    if (npp_channels(in) > 1)
        NPP(step, "nppitc", in, nppiCompareC_8u_C3R, ROWS(in), pixel.u8, AREA(out), test);
    else
        NPP_TYPED(step, "nppitc", in, nppiCompareC, C1R, ROWS(in), npp_saturate(in.shape.type, bounds[0]),
                  AREA(out), test);
}

static void in_range(npp_step *step, tw_image in, tw_image *out) {
    const double full = tw_type_full_scale(in.shape.type);
    double low[4] = {0, 0, 0, -INFINITY}, high[4] = {full, full, full, INFINITY};
    npp_per_channel(step, "low", in.shape.channels, low);
    npp_per_channel(step, "high", in.shape.channels, high);
    const tw_image below = npp_scratch(step, out->shape);
    compare(step, in, *out, low, NPP_CMP_GREATER_EQ);
    compare(step, in, below, high, NPP_CMP_LESS_EQ);
    NPP(step, "nppial", below, nppiAnd_8u_C1IR, ROWS(below), AREA(*out));
}

/* The image `with`, in the channel order of `in`. */
static tw_image second(npp_step *step, tw_image in) {
    const tw_image with = npp_operand(step, "with");
    if (storage(with) == storage(in))
        return with;
    const tw_image swapped = npp_scratch(step, in.shape);
    NPP(step, "nppidei", in, nppiSwapChannels_8u_C3R, ROWS(with), AREA(swapped), reversed);
    return swapped;
}

static void add(npp_step *step, tw_image in, tw_image *out) {
    npp_add(step, in, second(step, in), *out);
}

static void subtract(npp_step *step, tw_image in, tw_image *out) {
    npp_subtract(step, in, second(step, in), *out);
}

static void absdiff(npp_step *step, tw_image in, tw_image *out) {
    const tw_image with = second(step, in), flat = npp_flat(*out);
    NPP(step, "nppial", flat, nppiAbsDiff_8u_C1R, ROWS(in), ROWS(with), AREA(flat));
}

static void blend(npp_step *step, tw_image in, tw_image *out) {
    const tw_image with = second(step, in), flat = npp_flat(*out);
    const double full = tw_type_full_scale(in.shape.type), alpha = npp_number(step, "alpha");
    const double weight = npp_saturate(in.shape.type, alpha * full);
    if (npp_require(step, alpha >= 0 && alpha <= 1, "with alpha from 0 to 1"))
        NPP_TYPED(step, "nppial", flat, nppiAlphaCompC, C1R, ROWS(in), full - weight, ROWS(with), weight,
                  AREA(flat), NPPI_OP_ALPHA_PLUS);
}

static tw_image as_mask(npp_step *step, tw_image image) {
    return image.shape.type == TW_U8 ? image : npp_non_zero(step, image);
}

static void mask(npp_step *step, tw_image in, tw_image *out) {
    const tw_image kept = as_mask(step, npp_operand(step, "with"));
    npp_clear(step, *out);
    NPP(step, "nppidei", in, nppiCopy_8u_C1MR, ROWS(in), AREA(*out), ROWS(kept));
}

static void overlay(npp_step *step, tw_image in, tw_image *out) {
    const tw_image on = npp_operand(step, "on"), painted = as_mask(step, in);
    const double full = tw_type_full_scale(on.shape.type);
    double paint[4] = {0, full, 0};
    npp_per_channel(step, "color", out->shape.channels, paint);
    paint[3] = full;
    if (on.shape.channels == TW_GRAY)
        to_rgb(step, on, *out);
    else
        npp_copy(step, on, *out);
    npp_fill(step, *out, paint, &painted);
}

static tw_image plane_of(tw_image planar, int index) {
    planar.data = tw_image_row(&planar, index * planar.shape.height);
    planar.shape = npp_shape_as(planar, planar.shape.type, TW_GRAY);
    return planar;
}

static tw_image split(npp_step *step, tw_image in) {
    tw_shape shape = in.shape;
    shape.planar = true;
    const tw_image planar = npp_scratch(step, shape);
    Npp8u *planes[4] = {nullptr};
    for (int c = 0; c < npp_channels(in); ++c)
        planes[c] = plane_of(planar, c).data;
    if (npp_channels(in) == 3)
        NPP(step, "nppidei", in, nppiCopy_8u_C3P3R, ROWS(in), planes, (int)planar.stride, npp_size(in));
    else
        NPP(step, "nppidei", in, nppiCopy_8u_C4P4R, ROWS(in), planes, (int)planar.stride, npp_size(in));
    return planar;
}

static void tensor(npp_step *step, tw_image in, tw_image *out) {
    const int count = npp_channels(in);
    const bool has_order = count > 1 && in.shape.channels != TW_HSV && in.shape.channels != TW_YCRCB;
    const int *order = has_order && npp_chose(step, "order", "bgr") ? reversed : unchanged;
    double mean[4] = {0}, deviation[4] = {1, 1, 1};
    npp_per_channel(step, "mean", TW_RGB, mean);
    npp_per_channel(step, "std", TW_RGB, deviation);
    mean[3] = 0;
    deviation[3] = 1;
    const double asked = npp_number(step, "scale"),
                 scale = asked != 0 ? asked : 1 / tw_type_full_scale(in.shape.type);
    const tw_image planar = count == 1 ? in : split(step, in);
    for (int c = 0; c < count && c < 4; ++c)
        npp_convert(step, plane_of(planar, storage(in)[order[c]]), plane_of(*out, c), scale / deviation[c],
                    -mean[c] / deviation[c]);
}

const npp_operator npp_point_operators[] = {
    {"gray", gray, 1, nullptr},
    {"channel", channel, 1, nullptr},
    {"color", color, 1, nullptr},
    {"convert", convert, 1, nullptr},
    {"levels", levels, 1, nullptr},
    {"invert", invert, 1, nullptr},
    {"color-matrix", color_matrix, 1, nullptr},
    {"in-range", in_range, 1, nullptr},
    {"add", add, 1, nullptr},
    {"subtract", subtract, 1, nullptr},
    {"absdiff", absdiff, 1, nullptr},
    {"blend", blend, 1, nullptr},
    {"mask", mask, 1, nullptr},
    {"overlay", overlay, 1, nullptr},
    {"tensor", tensor, 1, nullptr},
    {nullptr},
};
