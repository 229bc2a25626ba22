/* Operators that weigh or rank a pixel's neighbours. NPP can only repeat the edge at a border. */
#include "pieces.h"

#include <math.h>
#include <stdlib.h>

#define EDGE NPP_BORDER_REPLICATE

enum { WHOLE_WEIGHT = 1 << 14 };

/* The ways to blur. An operator that NPP has as one call adds that as a last form. */
enum {
    TWO_PASSES,
    TWO_PASSES_FLAT,
    WHOLE_PASSES,
    WHOLE_PASSES_FLAT,
    ONE_PASS,
    SQUARE_MASK,
    BUILT_IN,
    BLUR_FORMS
};

typedef struct blur {
    int size;
    double sigma; /* 0 follows the size; infinity makes a box */
} blur;

static double tap(const blur *kernel, int index) {
    static const double small[4][4] = {{1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}};
    const int distance = abs(index - kernel->size / 2);
    if (kernel->sigma == 0 && kernel->size <= 7)
        return small[kernel->size / 2][distance];
    const double sigma = kernel->sigma > 0 ? kernel->sigma : 0.15 * kernel->size + 0.35;
    return exp(-0.5 * distance * distance / (sigma * sigma));
}

static void fill_taps(const npp_step *step, void *host, const void *user) {
    const blur *kernel = user;
    const int size = kernel->size;
    double total = 0;
    for (int i = 0; i < size; ++i)
        total += tap(kernel, i);
    if (step->form == SQUARE_MASK) {
        for (int i = 0; i < size * size; ++i)
            ((Npp32f *)host)[i] = (Npp32f)(tap(kernel, i / size) * tap(kernel, i % size) / (total * total));
    } else if (step->form == WHOLE_PASSES || step->form == WHOLE_PASSES_FLAT) {
        /* Rounding the running sum keeps the total exact. */
        double before = 0;
        for (int i = 0; i < size; ++i) {
            const double after = before + tap(kernel, i) * WHOLE_WEIGHT / total;
            ((Npp32s *)host)[i] = (Npp32s)(lround(after) - lround(before));
            before = after;
        }
    } else {
        for (int i = 0; i < size; ++i)
            ((Npp32f *)host)[i] = (Npp32f)(tap(kernel, i) / total);
    }
}

static NppiSize square(int size) {
    return (NppiSize){size, size};
}

static NppiPoint centre(int size) {
    return (NppiPoint){size / 2, size / 2};
}

static void mask_filter(npp_step *step, tw_image in, tw_image out, const Npp32f *weights, int size) {
    if (in.shape.type == TW_F32)
        NPP(step, "nppif", in, nppiFilterBorder_32f_C1R, BORDERED(in), AREA(out), weights, square(size),
            centre(size), EDGE);
    else
        NPP(step, "nppif", in, nppiFilterBorder32f_8u_C1R, BORDERED(in), AREA(out), weights, square(size),
            centre(size), EDGE);
}

static void two_passes(npp_step *step, tw_image in, tw_image out, const void *taps, int size) {
    const bool whole = step->form == WHOLE_PASSES || step->form == WHOLE_PASSES_FLAT;
    const bool flat = step->form == TWO_PASSES_FLAT || step->form == WHOLE_PASSES_FLAT;
    npp_require(step, (!flat || npp_channels(in) > 1) && (!whole || in.shape.type != TW_F32),
                "in another form");
    const tw_image across = npp_scratch(step, in.shape), from = flat ? npp_flat(across) : across;
    out = flat ? npp_flat(out) : out;
    if (whole) {
        NPP(step, "nppif", in, nppiFilterRowBorder_8u_C1R, BORDERED(in), AREA(across), taps, size, size / 2,
            WHOLE_WEIGHT, EDGE);
        NPP(step, "nppif", out, nppiFilterColumnBorder_8u_C1R, BORDERED(from), AREA(out), taps, size,
            size / 2, WHOLE_WEIGHT, EDGE);
    } else if (in.shape.type == TW_F32) {
        NPP(step, "nppif", in, nppiFilterRowBorder_32f_C1R, BORDERED(in), AREA(across), taps, size, size / 2,
            EDGE);
        NPP(step, "nppif", out, nppiFilterColumnBorder_32f_C1R, BORDERED(from), AREA(out), taps, size,
            size / 2, EDGE);
    } else {
        NPP(step, "nppif", in, nppiFilterRowBorder32f_8u_C1R, BORDERED(in), AREA(across), taps, size,
            size / 2, EDGE);
        NPP(step, "nppif", out, nppiFilterColumnBorder32f_8u_C1R, BORDERED(from), AREA(out), taps, size,
            size / 2, EDGE);
    }
}

static void built_in_blur(npp_step *step, tw_image in, tw_image out, blur kernel) {
    const int size = kernel.size;
    if (!isinf(kernel.sigma)) {
        /* The larger fixed masks are wider curves than the one asked for. */
        npp_require(step, kernel.sigma == 0 && (size == 3 || size == 5), "in another form");
        NPP(step, "nppif", in, nppiFilterGaussBorder_8u_C1R, BORDERED(in), AREA(out),
            size == 3 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5, EDGE);
    } else if (size <= 7) {
        NPP(step, "nppif", in, nppiFilterBoxBorder_8u_C1R, BORDERED(in), AREA(out), square(size),
            centre(size), EDGE);
    } else {
        int bytes = 0;
        if (step->preparing)
            NPP_HOST(step, "nppif", in, nppiFilterBoxBorderAdvancedGetDeviceBufferSize, npp_size(in),
                     npp_channels(in), &bytes);
        Npp8u *scratch = npp_bytes(step, bytes, TW_DEVICE);
        NPP(step, "nppif", in, nppiFilterBoxBorderAdvanced_8u_C1R, BORDERED(in), AREA(out), square(size),
            centre(size), EDGE, scratch);
    }
}

static void smooth(npp_step *step, tw_image in, tw_image out, blur kernel) {
    const int size = kernel.size, count = step->form == SQUARE_MASK ? size * size : size;
    npp_require(step, size <= 7 || (step->form != ONE_PASS && step->form != SQUARE_MASK), "in another form");
    const Npp32f *taps = npp_constant(step, count * sizeof(Npp32f), fill_taps, &kernel);
    if (size == 1)
        npp_copy(step, in, out);
    else if (step->form == BUILT_IN)
        built_in_blur(step, in, out, kernel);
    else if (step->form == SQUARE_MASK)
        mask_filter(step, in, out, taps, size);
    else if (step->form == ONE_PASS)
        NPP(step, "nppif", in, nppiFilterGaussAdvancedBorder_8u_C1R, BORDERED(in), AREA(out), size, taps,
            EDGE);
    else
        two_passes(step, in, out, taps, size);
}

static void gaussian(npp_step *step, tw_image in, tw_image *out) {
    smooth(step, in, *out, (blur){(int)npp_number(step, "size"), npp_number(step, "sigma")});
}

static void box(npp_step *step, tw_image in, tw_image *out) {
    smooth(step, in, *out, (blur){(int)npp_number(step, "size"), INFINITY});
}

/* out = amount * (a - b), which integers cut off at 0. */
static void scaled_difference(npp_step *step, tw_image a, tw_image b, tw_image out, double amount) {
    npp_subtract(step, a, b, out);
    if (amount != 1)
        npp_convert(step, out, out, amount, 0);
}

/* NPP's own unsharp filter takes three times as long as these calls. */
static void unsharp(npp_step *step, tw_image in, tw_image *out) {
    const double sigma = npp_number(step, "sigma"), amount = npp_number(step, "amount");
    const tw_image blurred = npp_scratch(step, in.shape);
    npp_require(step, amount >= 0, "with a positive amount");
    smooth(step, in, blurred, (blur){(int)lrint(sigma * (in.shape.type == TW_U8 ? 6 : 8) + 1) | 1, sigma});
    scaled_difference(step, in, blurred, *out, amount);
    npp_add(step, in, *out, *out);
    if (in.shape.type != TW_F32) {
        scaled_difference(step, blurred, in, blurred, amount);
        npp_subtract(step, *out, blurred, *out);
    }
}

static void adaptive_threshold(npp_step *step, tw_image in, tw_image *out) {
    const int size = (int)npp_number(step, "size");
    const double offset = npp_number(step, "offset");
    if (step->form == BLUR_FORMS) {
        npp_require(step, size <= 7 && in.shape.type == TW_U8, "in another form");
        NPP(step, "nppif", in, nppiFilterThresholdAdaptiveBoxBorder_8u_C1R, BORDERED(in), AREA(*out),
            square(size), offset, 255, 0, EDGE);
        return;
    }
    /* A limit cut off at 0 must still let 0 pass, so integers compare with >= against the next level. */
    const bool inclusive = in.shape.type != TW_F32 && offset > 0;
    const tw_image limit = npp_scratch(step, in.shape), flat = npp_flat(in);
    const tw_image mask =
        in.shape.type == TW_U8 ? npp_flat(*out) : npp_scratch(step, npp_shape_as(flat, TW_U8, TW_GRAY));
    smooth(step, in, limit, (blur){size, INFINITY});
    npp_convert(step, limit, limit, 1, inclusive ? 1 - ceil(offset) : -offset);
    NPP(step, "nppitc", flat, nppiCompare_8u_C1R, ROWS(in), ROWS(limit), AREA(mask),
        inclusive ? NPP_CMP_GREATER_EQ : NPP_CMP_GREATER);
    if (in.shape.type != TW_U8)
        npp_convert(step, mask, *out, tw_type_full_scale(in.shape.type) / 255, 0);
}

/* Past 5, NPP's median with a border takes twice as long as padding the image first. Sizes that need scratch
 * are refused: they are the likely cause of an illegal access in NPP 13.0, which would end the cuda engine's
 * work too. */
static void median(npp_step *step, tw_image in, tw_image *out) {
    const int size = (int)npp_number(step, "size"), radius = size / 2;
    if (size == 1) {
        *out = in;
        return;
    }
    Npp32u bytes = 0;
    if (step->preparing)
        NPP(step, "nppif", in, nppiFilterMedianGetBufferSize_8u_C1R, npp_size(in), square(size), &bytes);
    npp_require(step, bytes == 0, "in smaller sizes for this format");
    Npp8u *unused = npp_bytes(step, 0, TW_DEVICE);
    if (size <= 5) {
        NPP(step, "nppif", in, nppiFilterMedianBorder_8u_C1R, BORDERED(in), AREA(*out), square(size),
            centre(size), unused, EDGE);
        return;
    }
    tw_shape shape = in.shape;
    shape.width += size - 1;
    shape.height += size - 1;
    const tw_image padded = npp_scratch(step, shape);
    const tw_image inner = tw_image_region(&padded, radius, radius, in.shape.width, in.shape.height);
    NPP(step, "nppidei", in, nppiCopyReplicateBorder_8u_C1R, AREA(in), AREA(padded), radius, radius);
    NPP(step, "nppif", in, nppiFilterMedian_8u_C1R, ROWS(inner), AREA(*out), square(size), centre(size),
        unused);
}

static void bilateral(npp_step *step, tw_image in, tw_image *out) {
    const double color = npp_number(step, "color"), space = npp_number(step, "space");
    NPP(step, "nppif", in, nppiFilterBilateralGaussBorder_8u_C1R, BORDERED(in), AREA(*out),
        (int)fmax(1, floor(npp_number(step, "size") / 2)), 1, color * color, space * space, EDGE);
}

typedef struct weights {
    const double *values;
    int size;
    double sign;
} weights;

/* NPP convolves, so it takes the weights back to front. */
static void fill_weights(const npp_step *step, void *host, const void *user) {
    const weights *mask = user;
    const int count = mask->size * mask->size;
    (void)step;
    for (int i = 0; i < count; ++i)
        ((Npp32f *)host)[i] = (Npp32f)(mask->sign * mask->values[count - 1 - i]);
}

static void weigh(npp_step *step, tw_image in, tw_image out, weights mask) {
    mask_filter(step, in, out,
                npp_constant(step, sizeof(Npp32f) * mask.size * mask.size, fill_weights, &mask), mask.size);
}

static void convolve(npp_step *step, tw_image in, tw_image *out) {
    const tw_argument *kernel = tw_stage_argument(step->stage, "kernel");
    weigh(step, in, *out, (weights){kernel->list, (int)lround(sqrt(kernel->count)), 1});
}

/* For integers, adding the two saturated halves is quicker than going through a signed image. */
static void absolute(npp_step *step, tw_image in, tw_image out, const double values[9]) {
    weigh(step, in, out, (weights){values, 3, 1});
    if (in.shape.type == TW_F32) {
        NPP(step, "nppial", npp_flat(out), nppiAbs_32f_C1IR, AREA(npp_flat(out)));
        return;
    }
    const tw_image negative = npp_scratch(step, in.shape);
    weigh(step, in, negative, (weights){values, 3, -1});
    npp_add(step, out, negative, out);
}

static void gradient_magnitude(npp_step *step, tw_image in, tw_image out) {
    const tw_type type = in.shape.type;
    const tw_image wide =
        type == TW_F32 ? out : npp_scratch(step, npp_shape_as(in, type == TW_U8 ? TW_U16 : TW_F32, TW_GRAY));
#define MAGNITUDE_ONLY                                                                                       \
    BORDERED(in), nullptr, 0, nullptr, 0, ROWS(wide), nullptr, 0, npp_size(in), NPP_MASK_SIZE_3_X_3,         \
        nppiNormL1, EDGE
    if (type == TW_U8)
        NPP(step, "nppif", in, nppiGradientVectorSobelBorder_8u16s_C1R, MAGNITUDE_ONLY);
    else if (type == TW_U16)
        NPP(step, "nppif", in, nppiGradientVectorSobelBorder_16u32f_C1R, MAGNITUDE_ONLY);
    else
        NPP(step, "nppif", in, nppiGradientVectorSobelBorder_32f_C1R, MAGNITUDE_ONLY);
#undef MAGNITUDE_ONLY
    if (type != TW_F32)
        npp_convert(step, wide, out, 1, 0);
}

static void sobel(npp_step *step, tw_image in, tw_image *out) {
    static const double across[9] = {-1, 0, 1, -2, 0, 2, -1, 0, 1}, down[9] = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
    const bool magnitude = npp_chose(step, "direction", "magnitude");
    if (step->form == 1) {
        npp_require(step, magnitude && npp_channels(in) == 1, "in another form");
        gradient_magnitude(step, in, *out);
        return;
    }
    absolute(step, in, *out, npp_chose(step, "direction", "y") ? down : across);
    if (magnitude) {
        const tw_image other = npp_scratch(step, in.shape);
        absolute(step, in, other, down);
        npp_add(step, *out, other, *out);
    }
}

static void laplacian(npp_step *step, tw_image in, tw_image *out) {
    absolute(step, in, *out, (const double[9]){0, 1, 0, 1, -4, 1, 0, 1, 0});
}

#if NPP_VER_MAJOR < 13
/* Older headers lack it. Where the library does too, the lookup says so. */
extern __typeof__(nppiFilterCannyBorder_8u_C1R_Ctx) nppiFilterCannyBorder_8u_C3C1R_Ctx;
#endif

static void canny(npp_step *step, tw_image in, tw_image *out) {
    const Npp16s low = (Npp16s)fmin(npp_number(step, "low"), NPP_MAX_16S),
                 high = (Npp16s)fmin(npp_number(step, "high"), NPP_MAX_16S);
    int bytes = 0;
    npp_require(step, in.shape.type == TW_U8 && npp_channels(in) < 4, "on u8 without alpha");
    if (step->preparing)
        NPP_HOST(step, "nppif", in, nppiFilterCannyBorderGetBufferSize, npp_size(in), &bytes);
    Npp8u *scratch = npp_bytes(step, bytes, TW_DEVICE);
#define CANNY                                                                                                \
    BORDERED(in), AREA(*out), NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, low, high, nppiNormL1, EDGE, scratch
    if (npp_channels(in) == 1)
        NPP(step, "nppif", in, nppiFilterCannyBorder_8u_C1R, CANNY);
    else
        NPP(step, "nppif", in, nppiFilterCannyBorder_8u_C3C1R, CANNY);
#undef CANNY
}

const npp_operator npp_filter_operators[] = {
    {"gaussian", gaussian, BLUR_FORMS, nullptr},
    {"box", box, BLUR_FORMS, nullptr},
    {"unsharp", unsharp, BLUR_FORMS, nullptr},
    {"adaptive-threshold", adaptive_threshold, BLUR_FORMS + 1, nullptr},
    {"median", median, 1, nullptr},
    {"bilateral", bilateral, 1, "a square window, and weights for each channel on its own"},
    {"convolve", convolve, 1, nullptr},
    {"sobel", sobel, 2, nullptr},
    {"laplacian", laplacian, 1, nullptr},
    {"canny", canny, 1, "hysteresis looks only at a pixel's neighbours and follows no edge"},
    {nullptr},
};
