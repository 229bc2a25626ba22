#include "demosaic.h"

#include "lowering.h"

static tw_status prepare_demosaic(tw_builder *b) {
    static const tw_demosaic_args patterns[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    if (b->shape.width < 3 || b->shape.height < 3)
        return tw_refuse(b, nullptr, "needs at least 3x3 pixels, not %dx%d", b->shape.width, b->shape.height);
    /* The outer ring copies the next, which reads one row further. */
    return tw_emit_as(
        b, (tw_step){.kernel = TW_KERNEL_demosaic, .halo = 2, TW_ARGS(patterns[tw_choice(b, "pattern")])},
        tw_with_format(b->shape, b->shape.type, TW_RGB));
}

const tw_operator tw_demosaic_operator = {
    .name = "demosaic",
    .help = "Turns a Bayer mosaic into RGB, bilinearly. The outer ring of pixels copies the next.",
    .parameters = {{"pattern", "The colours of the top-left 2x2, row by row.", TW_CHOICE, "rggb",
                    TW_CHOICES("rggb", "bggr", "grbg", "gbrg")}},
    .refused_channels = TW_ALL_BUT_GRAY,
    .opencv = "demosaicing",
    .prepare = prepare_demosaic,
};
