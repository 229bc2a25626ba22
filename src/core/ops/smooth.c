#include "smooth.h"

#include "arithmetic.h"
#include "lowering.h"

/* With no sigma, OpenCV takes these for sizes 1 to 9, from the centre outward and in 256ths. */
static const int small_kernels[5][5] = {{256}, {128, 64}, {96, 64, 16}, {72, 56, 28, 8}, {60, 51, 30, 13, 4}};

static void gaussian_weights(int radius, double sigma, double *weights) {
    const bool tabled = sigma == 0 && radius < 5;
    if (sigma == 0)
        sigma = 0.3 * radius + 0.5;
    double total = 0;
    for (int k = 0; k <= radius; k++) {
        weights[k] = tabled ? small_kernels[radius][k] : k == 0 ? 1 : exp(-0.5 * k * k / (sigma * sigma));
        total += k == 0 ? weights[k] : 2 * weights[k];
    }
    for (int k = 0; k <= radius; k++)
        weights[k] /= total;
}

static tw_status emit_gaussian(tw_builder *b, int size, double sigma) {
    tw_gaussian_args args = {.radius = size / 2};
    double weights[TW_MAX_RADIUS + 1] = {0}, carried = 0;
    gaussian_weights(args.radius, sigma, weights);
    /* Each rounding error is carried inward, and the centre takes what is left of 256. */
    int centre = 256;
    for (int k = args.radius; k > 0; k--) {
        const double wanted = weights[k] * 256 + carried;
        args.fixed[k] = (uint8_t)rint(wanted);
        carried = wanted - args.fixed[k];
        centre -= 2 * args.fixed[k];
    }
    args.fixed[0] = (uint8_t)centre;
    for (int k = 0; k <= args.radius; k++)
        args.real[k] = (float)weights[k];
    while (args.radius > 0 &&
           (b->shape.type == TW_U8 ? args.fixed[args.radius] == 0 : args.real[args.radius] == 0))
        args.radius--;
    return args.radius == 0
               ? TW_OK
               : tw_emit(b, (tw_step){.kernel = TW_KERNEL_gaussian, .halo = args.radius, TW_ARGS(args)});
}

static tw_status prepare_gaussian(tw_builder *b) {
    return emit_gaussian(b, tw_integer(b, "size"), tw_real(b, "sigma"));
}

const tw_operator tw_gaussian_operator = {
    .name = "gaussian",
    .help = "Blurs with a Gaussian kernel.",
    .parameters = {TW_SIZE("5", 255),
                   {"sigma", "The standard deviation; 0 derives it from the size.", TW_REAL, "0", 0, 100,
                    .unit = "pixels"}},
    .opencv = "GaussianBlur",
    .prepare = prepare_gaussian,
};

tw_status tw_emit_box(tw_builder *b, int size, tw_border border) {
    const tw_box_args args = {size / 2, border, 1.0 / (b->shape.type == TW_F32 ? size : size * size)};
    return size == 1 ? TW_OK
                     : tw_emit(b, (tw_step){.kernel = TW_KERNEL_box, .halo = args.radius, TW_ARGS(args)});
}

static tw_status prepare_box(tw_builder *b) {
    return tw_emit_box(b, tw_integer(b, "size"), TW_REFLECT);
}

const tw_operator tw_box_operator = {
    .name = "box",
    .help = "Takes the mean of a square window.",
    .parameters = {TW_SIZE("5", 255)},
    .opencv = "blur",
    .prepare = prepare_box,
};

static tw_status prepare_unsharp(tw_builder *b) {
    const int source = b->current;
    const double sigma = tw_real(b, "sigma"), amount = tw_real(b, "amount");
    TW_TRY(emit_gaussian(b, (int)rint(sigma * (b->shape.type == TW_U8 ? 6 : 8) + 1) | 1, sigma));
    const tw_blend_args args = {(float)(1 + amount), (float)-amount};
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_blend, .inputs = {source, b->current}, TW_ARGS(args)});
}

const tw_operator tw_unsharp_operator = {
    .name = "unsharp",
    .help = "Sharpens: x + amount * (x - blur), where the blur is first rounded to the image's type.",
    .parameters = {{"sigma", "Of the Gaussian blur.", TW_REAL, "1", 0.1, 31, .unit = "pixels"},
                   {"amount", "How much detail is added.", TW_REAL, "1", 0, 20}},
    .opencv = "GaussianBlur, addWeighted",
    .tolerance = {1},
    .prepare = prepare_unsharp,
};
