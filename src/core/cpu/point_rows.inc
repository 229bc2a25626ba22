/* The loops around every point kernel. */
#include "cpu/x86/channel_sums.h"
#include "ops/point.h"

static void restore_alpha(const tw_work *work, int y) {
    if (!work->step->keeps_alpha || work->out.channels != 4)
        return;
    const sample *in = tw_row(&work->in[0], y);
    sample *out = tw_row(&work->out, y), is_alpha[BLOCK];
    for (int k = 0; k < BLOCK; k++)
        is_alpha[k] = k % 4 == 3;
    const int count = samples_in_row(&work->out);
    int i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        TW_INDEPENDENT
        for (ptrdiff_t k = 0; k < BLOCK; k++) {
            const sample alpha = (in + i)[k], made = (out + i)[k];
            (out + i)[k] = is_alpha[k] != 0 ? alpha : made;
        }
    }
    for (; i < count; i += 4)
        out[i + 3] = in[i + 3];
}

/* A few point kernels have faster loops of their own. This says whether it made the row. */
TW_INLINE bool own_sample_loop(tw_kernel kernel, const void *args, const sample *a, const sample *b,
                               sample *out, int count) {
    /* Levels vectorise only where the test for a curve stands outside the loop. */
    if (kernel == TW_KERNEL_levels) {
        const tw_levels_args curved = *(const tw_levels_args *)args,
                             straight = {curved.black, curved.inverse_range, 1};
        if (curved.exponent != 1)
            TW_SWEEP(count, a + count, out[i] = tw_levels_sample(&curved, a[i], b[i]));
        else
            TW_SWEEP(count, a + count, out[i] = tw_levels_sample(&straight, a[i], b[i]));
        return true;
    }
    if (kernel == TW_KERNEL_exceeds && TW_IS_U8) {
        /* Restated in 16 bits. */
        const int16_t margin = (int16_t)tw_clamp_float(((const tw_exceeds_args *)args)->margin, -256, 256);
        TW_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = (sample)(uint8_t)((int16_t)(margin + b[i] - a[i]) >> 15);
        return true;
    }
    if (kernel != TW_KERNEL_blend)
        return false;
    const tw_blend_args *blend = args;
    weigh_samples((weighted_rows){(const void *[]){b, a}, (float[]){blend->second, blend->first}, 2, -0.0F},
                  out, count);
    return true;
}

/* The work on one chunk fetches the next, and the place where its own results go. */
TW_INLINE void fetch_chunks(const sample *in, int channels, const void *out, int made_bytes, ptrdiff_t x) {
    fetch_samples((const void *)((uintptr_t)in + sizeof *in * CHUNK * (size_t)channels), x * channels,
                  BLOCK * channels);
    fetch_samples((const char *)out + x * made_bytes, 0, BLOCK * made_bytes / (int)sizeof *in);
}

/* The order is settled outside the loop, which would otherwise not vectorise. */
TW_INLINE void convert_to_hsv(bool blue_first, int channels, const sample *in, sample *out, int width) {
    alignas(64) channel_chunk apart[4], made[4];
    const sample *red = apart[blue_first ? 2 : 0], *blue = apart[blue_first ? 0 : 2];
    for (int left = 0; left < width; left += CHUNK, in += CHUNK * channels, out += CHUNK * 3) {
        const int count = tw_min(CHUNK, width - left);
        split_channels(in, channels, apart, count);
        TW_SWEEP_FETCHING(count, fetch_chunks(in, channels, out, 3 * sizeof *out, block), {
            sample hsv[3];
            tw_to_hsv_pixel(&(tw_to_hsv_args){false}, 3, (sample[]){red[i], apart[1][i], blue[i]}, 0, hsv);
            for (int c = 0; c < 3; c++)
                made[c][i] = hsv[c];
        });
        merge_channels(made, 3, out, count);
    }
}

TW_INLINE int own_pixel_loop(tw_kernel kernel, const void *args, int channels, const sample *in, void *out,
                             int width) {
#ifdef __AVX2__
    if (kernel == TW_KERNEL_color_matrix && channels > 1)
        return transform_pixels(((const tw_color_matrix_args *)args)->rows, channels, in, out, width);
#endif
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
            const sample *a = tw_row(&work->in[0], y), *b = tw_row(&work->in[(images) - 1], y);              \
            sample *out = tw_row(&work->out, y);                                                             \
            if (!own_sample_loop(TW_KERNEL_##name, &args, a, b, out, count))                                 \
                TW_FILL_ROW(work, out, count, tw_##name##_sample(&args, a[i], b[i]));                        \
            restore_alpha(work, y);                                                                          \
        }                                                                                                    \
        end_streaming();                                                                                     \
    }
TW_SAMPLE_KERNELS(TW_SAMPLE_ROWS)

/* Compilers shuffle narrow channels poorly, so those are split before the loop and merged after it. */
#define TW_PIXEL_ROWS(name, output, output_channels, masked)                                                 \
    TW_INLINE void name##_row(const tw_##name##_args *args, int channels, const sample *in,                  \
                              const uint8_t *mask, output out[], int width) {                                \
        const int made_channels = (output_channels) ? (output_channels) : channels;                          \
        const bool splits = channels == 3 || (!TW_IS_FLOAT && channels == 4 && made_channels < 4),           \
                   merges = !TW_IS_FLOAT && made_channels == 3;                                              \
        alignas(64) channel_chunk apart[4], made_apart[4];                                                   \
        for (int left = own_pixel_loop(TW_KERNEL_##name, args, channels, in, out, width); left < width;      \
             left += CHUNK) {                                                                                \
            const int count = tw_min(CHUNK, width - left);                                                   \
            if (splits)                                                                                      \
                split_channels(in + left * channels, channels, apart, count);                                \
            const sample *first = in + left * channels;                                                      \
            TW_SWEEP_FETCHING(                                                                               \
                count,                                                                                       \
                if (splits || merges) fetch_chunks(first, channels, out + left * made_channels,              \
                                                   made_channels * (int)sizeof *out, block),                 \
                {                                                                                            \
                    sample pixel[4];                                                                         \
                    output made[4];                                                                          \
                    for (int c = 0; c < channels; c++)                                                       \
                        pixel[c] = splits ? apart[c][i] : first[i * channels + c];                           \
                    tw_##name##_pixel(args, channels, pixel, (masked) ? mask[left + i] : 0, made);           \
                    for (int c = 0; c < made_channels; c++)                                                  \
                        if (merges)                                                                          \
                            made_apart[c][i] = made[c];                                                      \
                        else                                                                                 \
                            out[(left + i) * made_channels + c] = made[c];                                   \
                });                                                                                          \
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

/* The last level that gives the table's first entry, if all later ones give its last; otherwise -1. */
static int step_in_table(const sample *table) {
    int dark = 0, light = 0;
    for (int level = 0; level < 256; level++) {
        dark += table[level] == table[0];
        light += table[level] == table[255];
    }
    for (int level = 0; level < dark && dark + light == 256; level++)
        if (table[level] != table[0])
            return -1;
    return dark + light == 256 ? dark - 1 : -1;
}

static void lookup_rows(tw_work *work) {
    if (TW_IS_FLOAT || tw_is_sizing(work))
        return;
    const int count = samples_in_row(&work->out);
    const sample *table = tw_row(&work->in[1], 0), dark = table[0], light = table[255];
    /* Otsu's table, or any that ends in a threshold, is only a comparison. */
    const int step = TW_IS_U8 ? step_in_table(table) : -1;
    const sample last_dark = (sample)step;
    for (int y = work->top; y < work->bottom; y++) {
        const sample *in = tw_row(&work->in[0], y);
        sample *out = tw_row(&work->out, y);
        if (step >= 0)
            TW_FILL_ROW(work, out, count, in[i] > last_dark ? light : dark);
        else
            look_up(table, in, out, count);
        restore_alpha(work, y);
    }
    end_streaming();
}
