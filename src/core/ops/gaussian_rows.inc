/* Each output row is one pass down the columns and one along a padded row of their sums. */
#include "ops/smooth.h"

#if TW_SAMPLE_BITS == 8
/* The usual 3x3 and 5x5 weights are sixteenths, so that both passes fit 16 bits. */
static bool is_in_sixteenths(const tw_gaussian_args *args) {
    return args->radius <= 2 &&
           (args->fixed[0] | args->fixed[1] | (args->radius == 2 ? args->fixed[2] : 0)) % 16 == 0;
}

static void sum_sixteenths(const uint8_t *weights, int radius, const uint16_t *columns, ptrdiff_t step,
                           uint8_t *out, int count, const uint8_t *ahead) {
    const uint16_t own = weights[0], near_by = weights[1], outer = weights[2];
#define TW_THREE_TAPS (128 + own * columns[i] + near_by * (uint16_t)(columns[i - step] + columns[i + step]))
    if (radius == 1)
        TW_SWEEP(count, ahead, out[i] = (uint8_t)((uint16_t)TW_THREE_TAPS >> 8));
    else
        TW_SWEEP(count, ahead,
                 out[i] = (uint8_t)((uint16_t)(TW_THREE_TAPS + outer * (uint16_t)(columns[i - 2 * step] +
                                                                                  columns[i + 2 * step])) >>
                                    8));
}

static void gaussian_rows(tw_work *work) {
    const tw_gaussian_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int radius = args->radius, count = samples_in_row(in),
              margin = (int)tw_align((size_t)radius * (size_t)in->channels, 32);
    uint16_t *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded); /* 255 * 256 fits */
    const bool is_coarse = is_in_sixteenths(args);
    const uint8_t sixteenths[3] = {args->fixed[0] / 16, args->fixed[1] / 16, args->fixed[2] / 16};
    byte_taps taps;
    list_byte_taps(is_coarse ? sixteenths : args->fixed, radius, &taps);
    for (int y = work->top; y < work->bottom; y++) {
        const uint8_t *rows[2 * TW_MAX_RADIUS + 1];
        for (int k = -radius; k <= radius; k++)
            rows[radius + k] = bordered_row(in, y + k, TW_REFLECT);
        uint16_t *columns = padded + margin;
        uint8_t *out = tw_row(&work->out, y);
        weigh_bytes(&taps, rows + radius, is_coarse ? 0 : WORD_BIAS, columns, count, out);
        pad_row(columns, sizeof *columns, in->channels, in->width, radius, TW_REFLECT);
        if (is_coarse)
            sum_sixteenths(sixteenths, radius, columns, in->channels, out, count, row_ahead(work, y));
        else
            weigh_words(columns, in->channels, args->fixed, radius, out, count, row_ahead(work, y));
    }
}
#else
static void gaussian_rows(tw_work *work) {
    const tw_gaussian_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int radius = args->radius, count = samples_in_row(in),
              margin = (int)tw_align((size_t)radius * (size_t)in->channels, 16);
    float *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded);
    for (int y = work->top; y < work->bottom; y++) {
        float *columns = padded + margin;
        sample *out = tw_row(&work->out, y);
        const void *taps[2 * TW_MAX_RADIUS + 1];
        weighted_rows sum = {taps + radius, args->real, radius + 1, -0.0F, out};
        for (int k = -radius; k <= radius; k++)
            taps[radius + k] = bordered_row(in, y + k, TW_REFLECT);
        weigh_rows(sum, true, TW_SAMPLE_TYPE, TW_F32, columns, count);
        pad_row(columns, sizeof *columns, in->channels, in->width, radius, TW_REFLECT);
        for (int k = -radius; k <= radius; k++)
            taps[radius + k] = columns + k * in->channels;
        sum.ahead = row_ahead(work, y);
        weigh_rows(sum, true, TW_F32, TW_SAMPLE_TYPE, out, count);
    }
}
#endif
