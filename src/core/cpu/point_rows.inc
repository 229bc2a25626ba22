/* The loops around every point kernel. */
#include "ops/point.h"

static void restore_alpha(const tw_work *work, int y) {
    if (!work->step->keeps_alpha || work->out.channels != 4)
        return;
    const sample *in = tw_row(&work->in[0], y);
    sample *out = tw_row(&work->out, y);
    const int count = samples_in_row(&work->out);
    TW_INDEPENDENT
    for (int i = 0; i < count; i += 4)
        for (int c = 0; c < 4; c++)
            out[i + c] = c == 3 ? in[i + c] : out[i + c];
}

#define TW_SAMPLE_ROWS(name, images)                                                                         \
    static void name##_rows(tw_work *work) {                                                                 \
        const tw_##name##_args args = *(const tw_##name##_args *)work->step->args;                           \
        const int count = samples_in_row(&work->out);                                                        \
        for (int y = work->top; y < work->bottom; y++) {                                                     \
            const sample *a = tw_row(&work->in[0], y), *b = tw_row(&work->in[(images)-1], y);                \
            sample *out = tw_row(&work->out, y);                                                             \
            TW_INDEPENDENT                                                                                   \
            for (int i = 0; i < count; i++)                                                                  \
                out[i] = tw_##name##_sample(&args, a[i], b[i]);                                              \
            restore_alpha(work, y);                                                                          \
        }                                                                                                    \
    }
TW_SAMPLE_KERNELS(TW_SAMPLE_ROWS)

#define TW_PIXEL_ROWS(name, output, output_channels, masked)                                                 \
    static void name##_rows(tw_work *work) {                                                                 \
        typedef output result;                                                                               \
        const tw_##name##_args args = *(const tw_##name##_args *)work->step->args;                           \
        const int width = work->out.width;                                                                   \
        for (int y = work->top; y < work->bottom; y++) {                                                     \
            const sample *in = tw_row(&work->in[0], y);                                                      \
            const uint8_t *mask = tw_row(&work->in[(masked) ? 1 : 0], y);                                    \
            result *out = tw_row(&work->out, y);                                                             \
            TW_BY_CHANNELS(work->in[0].channels,                                                             \
                           TW_INDEPENDENT for (int x = 0; x < width; x++) tw_##name##_pixel(                 \
                               &args, channels, in + x * channels, mask[x],                                  \
                               out + x * ((output_channels) ? (output_channels) : channels)));               \
        }                                                                                                    \
    }
TW_PIXEL_KERNELS(TW_PIXEL_ROWS)

static void lookup_rows(tw_work *work) {
    const int count = samples_in_row(&work->out);
    for (int y = work->top; y < work->bottom && !TW_IS_FLOAT; y++) {
        const sample *in = tw_row(&work->in[0], y), *table = tw_row(&work->in[1], 0);
        sample *out = tw_row(&work->out, y);
        for (int i = 0; i < count; i++)
            out[i] = table[(int)in[i]];
        restore_alpha(work, y);
    }
}
