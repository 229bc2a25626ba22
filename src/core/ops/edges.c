#include "edges.h"

#include "lowering.h"

static tw_status emit_gradient(tw_builder *b, tw_gradient kind) {
    const tw_gradient_args args = {kind};
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_gradient, .halo = 1, TW_ARGS(args)});
}

static tw_status prepare_sobel(tw_builder *b) {
    return emit_gradient(b, (tw_gradient)tw_choice(b, "direction"));
}
static tw_status prepare_laplacian(tw_builder *b) {
    return emit_gradient(b, TW_LAPLACIAN);
}

const tw_operator tw_sobel_operator = {
    .name = "sobel",
    .help = "Takes the absolute 3x3 Sobel derivative. Integers saturate.",
    .parameters = {{"direction", "magnitude is |x| + |y|.", TW_CHOICE, "magnitude",
                    TW_CHOICES("x", "y", "magnitude")}},
    .opencv = "Sobel",
    .prepare = prepare_sobel,
};

const tw_operator tw_laplacian_operator = {
    .name = "laplacian",
    .help = "Takes the absolute Laplacian of the four nearest neighbours. Integers saturate.",
    .opencv = "Laplacian",
    .prepare = prepare_laplacian,
};

static tw_status prepare_canny(tw_builder *b) {
    const tw_shape output = tw_with_format(b->shape, TW_U8, TW_GRAY);
    const double low = fmin(tw_real(b, "low"), tw_real(b, "high")),
                 high = fmax(tw_real(b, "low"), tw_real(b, "high"));
    const bool whole = b->shape.type != TW_F32;
    const tw_ridges_args args = {(float)(whole ? floor(low) : low), (float)(whole ? floor(high) : high),
                                 output.width};
    TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_ridges, .halo = 2, TW_ARGS(args)},
                      tw_with_size(output, 2 * TW_BIT_ROW_BYTES(output.width), output.height)));
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_hysteresis}, output);
}

const tw_operator tw_canny_operator = {
    .name = "canny",
    .help = "Finds thin edges, as a gray u8 mask. The gradient is Sobel's |x| + |y| in the channel where it "
            "is steepest.",
    .parameters = {{"low", "An edge continues while its gradient is above this.", TW_REAL, "50", 0, 1e9,
                    .unit = "levels"},
                   {"high", "An edge starts where its gradient is above this.", TW_REAL, "150", 0, 1e9,
                    .unit = "levels"}},
    .opencv = "Canny",
    .prepare = prepare_canny,
};

static tw_status prepare_convolve(tw_builder *b) {
    const tw_argument *kernel = tw_stage_argument(b->stage, "kernel");
    tw_convolve_args args = {.radius = (int)sqrt(kernel->count) / 2};
    for (int i = 0; args.radius <= 2 && i < kernel->count; i++)
        args.small_kernel[i] = (float)kernel->list[i];
    tw_step step = {.kernel = TW_KERNEL_convolve, .halo = args.radius, .whole = TW_BIT(1), TW_ARGS(args)};
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, kernel->count, 1, &step.inputs[1], &table, b->error));
    for (int i = 0; i < kernel->count; i++)
        ((float *)table.data)[i] = (float)kernel->list[i];
    return tw_emit(b, step);
}

const tw_operator tw_convolve_operator = {
    .name = "convolve",
    .help = "Sums a square window with your weights. The kernel is neither flipped nor normalised.",
    .parameters = {{"kernel", "n x n weights, row by row, with n odd and at most 63.", TW_LIST,
                    "0,-1,0,-1,5,-1,0,-1,0", TW_ANY_NUMBER,
                    TW_LENGTHS(1, 9, 25, 49, 81, 121, 169, 225, 289, 361, 441, 529, 625, 729, 841, 961, 1089,
                               1225, 1369, 1521, 1681, 1849, 2025, 2209, 2401, 2601, 2809, 3025, 3249, 3481,
                               3721, 3969)}},
    .opencv = "filter2D",
    .tolerance = {1},
    .prepare = prepare_convolve,
};
