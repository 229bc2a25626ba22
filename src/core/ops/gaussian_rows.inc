#include "ops/smooth.h"

/* A pass sums `taps`: rows of the image, or one padded row at steps of a pixel. taps[0] is the centre, and
 * taps[-k] and taps[k] share a weight. Each sweep over the row takes up to three such pairs. */
enum { PAIRS_A_SWEEP = 3 };

#if TW_SAMPLE_BITS == 8
typedef uint16_t gaussian_column; /* 255 * 256 fits */
typedef uint32_t gaussian_total;
#define TW_GAUSSIAN_WEIGHT(args, k) ((uint16_t)(args)->fixed[k])
#define TW_GAUSSIAN_TAP(sum, weight, before, after) ((sum) + (weight) * ((before) + (after)))
#define TW_GAUSSIAN_RESULT tw_gaussian_fixed_result
#else
typedef float gaussian_column;
typedef float gaussian_total;
#define TW_GAUSSIAN_WEIGHT(args, k) ((args)->real[k])
#define TW_GAUSSIAN_TAP tw_gaussian_tap
#define TW_GAUSSIAN_RESULT tw_saturate
#endif

/* Defines a sweep over pairs `first` to `first + pairs - 1`. The one from pair 1 starts the sums, and one
 * that is given `out` finishes them. */
#define TW_GAUSSIAN_SWEEP(name, input, total)                                                                \
    TW_INLINE void name(const tw_gaussian_args *args, const input *const *taps, int first, int pairs,        \
                        bool starts, total sums[], sample *out, int count) {                                 \
        const input *centre = taps[0], *before[PAIRS_A_SWEEP], *after[PAIRS_A_SWEEP];                        \
        gaussian_column weights[PAIRS_A_SWEEP + 1] = {TW_GAUSSIAN_WEIGHT(args, 0)};                          \
        for (int k = 0; k < pairs; k++) {                                                                    \
            before[k] = taps[-first - k];                                                                    \
            after[k] = taps[first + k];                                                                      \
            weights[k + 1] = TW_GAUSSIAN_WEIGHT(args, first + k);                                            \
        }                                                                                                    \
        TW_INDEPENDENT                                                                                       \
        for (int i = 0; i < count; i++) {                                                                    \
            total sum = starts ? (total)((total)centre[i] * weights[0]) : sums[i];                           \
            for (int k = 0; k < pairs; k++)                                                                  \
                sum = (total)TW_GAUSSIAN_TAP(sum, weights[k + 1], (total)before[k][i], (total)after[k][i]);  \
            if (out)                                                                                         \
                out[i] = TW_GAUSSIAN_RESULT(sum);                                                            \
            else                                                                                             \
                sums[i] = sum;                                                                               \
        }                                                                                                    \
    }                                                                                                        \
    static void name##s(const tw_gaussian_args *args, const input *const *taps, total sums[], sample *out,   \
                        int count) {                                                                         \
        const int head = (args->radius - 1) % PAIRS_A_SWEEP + 1;                                             \
        sample *head_out = head == args->radius ? out : NULL;                                                \
        if (head == 1)                                                                                       \
            name(args, taps, 1, 1, true, sums, head_out, count);                                             \
        else if (head == 2)                                                                                  \
            name(args, taps, 1, 2, true, sums, head_out, count);                                             \
        else                                                                                                 \
            name(args, taps, 1, 3, true, sums, head_out, count);                                             \
        for (int first = head + 1; first <= args->radius; first += PAIRS_A_SWEEP)                            \
            name(args, taps, first, PAIRS_A_SWEEP, false, sums,                                              \
                 first + PAIRS_A_SWEEP > args->radius ? out : NULL, count);                                  \
    }

TW_GAUSSIAN_SWEEP(gaussian_down_sweep, sample, gaussian_column)
TW_GAUSSIAN_SWEEP(gaussian_across_sweep, gaussian_column, gaussian_total)

#if TW_SAMPLE_BITS == 8
/* The usual 3x3 and 5x5 weights are sixteenths, so that both passes fit 16 bits. */
static bool is_in_sixteenths(const tw_gaussian_args *args) {
    return args->radius <= 2 &&
           (args->fixed[0] | args->fixed[1] | (args->radius == 2 ? args->fixed[2] : 0)) % 16 == 0;
}

TW_INLINE void sum_sixteenths(const tw_gaussian_args *args, int radius, const uint16_t *const *taps,
                              uint8_t *out, int count) {
    const uint16_t *centre = taps[0], *before = taps[-1], *after = taps[1], *first = taps[-radius],
                   *last = taps[radius];
    const uint16_t own = args->fixed[0], near_by = args->fixed[1], outer = radius == 2 ? args->fixed[2] : 0;
    TW_INDEPENDENT
    for (int i = 0; i < count; i++) {
        const uint16_t sum = (uint16_t)(128 + own * centre[i] + near_by * (uint16_t)(before[i] + after[i]) +
                                        outer * (uint16_t)(first[i] + last[i]));
        out[i] = (uint8_t)(sum >> 8);
    }
}
#endif

static void gaussian_rows(tw_work *work) {
    const tw_gaussian_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int radius = args->radius, count = samples_in_row(in),
              margin = (int)tw_align((size_t)radius * (size_t)in->channels, 32);
    gaussian_column *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded);
    gaussian_total *totals = tw_take(work, (size_t)count, sizeof *totals);
#if TW_SAMPLE_BITS == 8
    const bool is_coarse = is_in_sixteenths(args);
    const tw_gaussian_args coarse = {radius, {args->fixed[0] / 16, args->fixed[1] / 16, args->fixed[2] / 16}};
    args = is_coarse ? &coarse : args;
#endif
    for (int y = work->top; y < work->bottom; y++) {
        const sample *rows[2 * TW_MAX_RADIUS + 1];
        const gaussian_column *shifted[2 * TW_MAX_RADIUS + 1];
        for (int k = -radius; k <= radius; k++) {
            rows[radius + k] = bordered_row(in, y + k, TW_REFLECT);
            shifted[radius + k] = padded + margin + k * in->channels;
        }
        gaussian_down_sweeps(args, rows + radius, padded + margin, NULL, count);
        pad_row(padded + margin, sizeof *padded * (size_t)in->channels, in->width, radius, TW_REFLECT);
        sample *out = tw_row(&work->out, y);
#if TW_SAMPLE_BITS == 8
        if (is_coarse) {
            if (radius == 1)
                sum_sixteenths(args, 1, shifted + radius, out, count);
            else
                sum_sixteenths(args, 2, shifted + radius, out, count);
            continue;
        }
#endif
#ifdef TW_HAVE_BYTE_PRODUCTS
        if (weigh_words(padded + margin, in->channels, args->fixed, radius, out, count))
            continue;
#endif
        gaussian_across_sweeps(args, shifted + radius, totals, out, count);
    }
}
