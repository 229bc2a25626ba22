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

/* A few point kernels have faster loops of their own. This and own_pixel_loop return how much they made. */
TW_INLINE int own_sample_loop(tw_kernel kernel, const void *args, const sample *a, const sample *b,
                              sample *out, int count) {
    /* The curve vectorises only where the test for it stands outside the loop. */
    const tw_levels_args levels =
        kernel == TW_KERNEL_levels ? *(const tw_levels_args *)args : (tw_levels_args){.exponent = 1};
    if (levels.exponent != 1) {
        TW_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = tw_levels_sample(&levels, a[i], b[i]);
        return count;
    }
    if (kernel != TW_KERNEL_blend)
        return 0;
    const tw_blend_args *blend = args;
    weigh_samples((weighted_rows){(const void *[]){b, a}, (float[]){blend->second, blend->first}, 2, -0.0F},
                  out, count);
    return count;
}

static void apply_color_matrix(const tw_color_matrix_args *args, int channels, const sample *in, sample *out,
                               int width) {
    channel_chunk apart[4];
    _Alignas(32) float wide[3][CHUNK];
    for (int x = 0; x < width; x += CHUNK) {
        const int count = tw_min(CHUNK, width - x);
        split_channels(in + x * channels, channels, apart, count);
        for (int c = 0; c < 3; c++)
            widen_samples(apart[c], wide[c], count);
        for (int c = 0; c < 3; c++)
            weigh_floats((weighted_rows){(const void *[]){wide[0], wide[1], wide[2]}, args->rows[c], 3,
                                         args->rows[c][3]},
                         apart[c], count);
        merge_channels(apart, channels, out + x * channels, count);
    }
}

/* The order is settled outside the loop, which would otherwise not vectorise. */
static void convert_to_hsv(bool blue_first, int channels, const sample *in, sample *out, int width) {
    channel_chunk apart[4], made[4];
    const sample *red = apart[blue_first ? 2 : 0], *blue = apart[blue_first ? 0 : 2];
    for (int left = 0; left < width; left += CHUNK) {
        const int count = tw_min(CHUNK, width - left);
        split_channels(in + left * channels, channels, apart, count);
        TW_INDEPENDENT
        for (int x = 0; x < count; x++) {
            sample hsv[3];
            tw_to_hsv_pixel(&(tw_to_hsv_args){false}, 3, (sample[]){red[x], apart[1][x], blue[x]}, 0, hsv);
            for (int c = 0; c < 3; c++)
                made[c][x] = hsv[c];
        }
        merge_channels(made, 3, out + left * 3, count);
    }
}

TW_INLINE int own_pixel_loop(tw_kernel kernel, const void *args, int channels, const sample *in, void *out,
                             int width) {
    if (kernel == TW_KERNEL_color_matrix && channels > 1) {
        apply_color_matrix(args, channels, in, out, width);
        return width;
    }
    if (kernel == TW_KERNEL_to_hsv && channels > 1) {
        convert_to_hsv(((const tw_to_hsv_args *)args)->blue_first, channels, in, out, width);
        return width;
    }
#ifdef TW_HAVE_BYTE_PRODUCTS
    if (kernel == TW_KERNEL_gray && channels > 1) {
        const bool blue_first = ((const tw_gray_args *)args)->blue_first;
        const int weights[3] = {blue_first ? TW_GRAY_BLUE : TW_GRAY_RED, TW_GRAY_GREEN,
                                blue_first ? TW_GRAY_RED : TW_GRAY_BLUE};
        return weigh_channels(in, channels, weights, out, width);
    }
#endif
    return 0;
}

#define TW_SAMPLE_ROWS(name, images)                                                                         \
    static void name##_rows(tw_work *work) {                                                                 \
        const tw_##name##_args args = *(const tw_##name##_args *)work->step->args;                           \
        const int count = samples_in_row(&work->out);                                                        \
        for (int y = work->top; y < work->bottom; y++) {                                                     \
            const sample *a = tw_row(&work->in[0], y), *b = tw_row(&work->in[(images)-1], y);                \
            sample *out = tw_row(&work->out, y);                                                             \
            const int made = own_sample_loop(TW_KERNEL_##name, &args, a, b, out, count);                     \
            TW_INDEPENDENT                                                                                   \
            for (int i = made; i < count; i++)                                                               \
                out[i] = tw_##name##_sample(&args, a[i], b[i]);                                              \
            restore_alpha(work, y);                                                                          \
        }                                                                                                    \
    }
TW_SAMPLE_KERNELS(TW_SAMPLE_ROWS)

/* Compilers shuffle three narrow channels poorly, so those are split before the loop and merged after it. */
#define TW_PIXEL_ROWS(name, output, output_channels, masked)                                                 \
    TW_INLINE void name##_row(const tw_##name##_args *args, int channels, const sample *in,                  \
                              const uint8_t *mask, output out[], int width) {                                \
        const int made_channels = (output_channels) ? (output_channels) : channels;                          \
        const bool splits = channels == 3 && !TW_IS_FLOAT, merges = made_channels == 3 && !TW_IS_FLOAT;      \
        channel_chunk apart[4], made_apart[4];                                                               \
        for (int left = own_pixel_loop(TW_KERNEL_##name, args, channels, in, out, width); left < width;      \
             left += CHUNK) {                                                                                \
            const int count = tw_min(CHUNK, width - left);                                                   \
            if (splits)                                                                                      \
                split_channels(in + left * 3, 3, apart, count);                                              \
            TW_INDEPENDENT                                                                                   \
            for (int x = 0; x < count; x++) {                                                                \
                sample pixel[4];                                                                             \
                output made[4];                                                                              \
                for (int c = 0; c < channels; c++)                                                           \
                    pixel[c] = splits ? apart[c][x] : in[(left + x) * channels + c];                         \
                tw_##name##_pixel(args, channels, pixel, (masked) ? mask[left + x] : 0, made);               \
                for (int c = 0; c < made_channels; c++)                                                      \
                    if (merges)                                                                              \
                        made_apart[c][x] = made[c];                                                          \
                    else                                                                                     \
                        out[(left + x) * made_channels + c] = made[c];                                       \
            }                                                                                                \
            if (merges)                                                                                      \
                merge_channels(made_apart, 3, (sample *)out + left * 3, count);                              \
        }                                                                                                    \
    }                                                                                                        \
    static void name##_rows(tw_work *work) {                                                                 \
        const tw_##name##_args args = *(const tw_##name##_args *)work->step->args;                           \
        for (int y = work->top; y < work->bottom; y++)                                                       \
            TW_BY_CHANNELS(work->in[0].channels, name##_row(&args, channels, tw_row(&work->in[0], y),        \
                                                            tw_row(&work->in[(masked) ? 1 : 0], y),          \
                                                            tw_row(&work->out, y), work->out.width));        \
    }
TW_PIXEL_KERNELS(TW_PIXEL_ROWS)

static void lookup_rows(tw_work *work) {
    const int count = samples_in_row(&work->out);
    for (int y = work->top; y < work->bottom && !TW_IS_FLOAT; y++) {
        look_up(tw_row(&work->in[1], 0), tw_row(&work->in[0], y), tw_row(&work->out, y), count);
        restore_alpha(work, y);
    }
}
