#ifndef TWINFRAME_HISTOGRAM_H
#define TWINFRAME_HISTOGRAM_H

#include "sample.h"

typedef enum tw_tone_rule { TW_TONE_OTSU, TW_TONE_EQUALIZE, TW_TONE_CLAHE } tw_tone_rule;

/* `tone_table` counts the levels in each tile, reflecting where tiles overhang the image, and writes one
 * look-up table a tile, as a row. `lookup` or `clahe` then applies them. */
typedef struct tw_tone_args {
    tw_tone_rule rule;
    int tiles; /* along each axis */
    int tile_width, tile_height;
    int clip; /* the most that a level may count */
} tw_tone_args;

#define TW_BINS ((int)TW_FULL + 1)

#ifndef __CUDACC__
#include <twinframe/operator.h>
tw_status tw_emit_tone_lookup(struct tw_builder *builder, tw_tone_rule rule);
#endif

/* Otsu's variance between the `below` pixels whose levels sum to `below_sum` and the rest. */
TW_INLINE double tw_otsu_score(int below, int64_t below_sum, int total, int64_t total_sum) {
    if (below == 0 || below == total)
        return 0;
    const double gap = (double)total_sum * below - (double)below_sum * total;
    return gap * gap / ((double)below * (total - below));
}

TW_INLINE bool tw_otsu_ties(double score, double best) {
    return score >= best * (1 - 1e-9);
}

/* Where two u8 splits tie, OpenCV's choice falls to the rounding in its running means. This follows it. */
TW_INLINE int tw_otsu_break_tie(const int counts[256], int total, int64_t total_sum) {
    const double share_of_one = 1.0 / total, mean = (double)total_sum * share_of_one,
                 least_share = 1.0 / (1 << 23);
    double dark_share = 0, dark_mean = 0, best = 0;
    int chosen = 0;
    for (int level = 0; level < 256; level++) {
        const double share = counts[level] * share_of_one,
                     dark_moment = dark_mean * dark_share + level * share;
        dark_share += share;
        const double light_share = 1 - dark_share;
        if (dark_share < least_share || light_share < least_share)
            continue;
        dark_mean = dark_moment / dark_share;
        const double gap = dark_mean - (mean - dark_share * dark_mean) / light_share;
        const double score = dark_share * light_share * gap * gap;
        chosen = score > best ? level : chosen;
        best = score > best ? score : best;
    }
    return chosen;
}

/* `up_to` pixels are at or below `level`, and `darkest` at the lowest level present. */
TW_TYPED sample tw_equalized(int level, int up_to, int darkest, int total) {
    if (darkest == total)
        return (sample)level;
    return TW_OF(tw_saturate)((float)(up_to - darkest) * ((float)TW_FULL / (float)(total - darkest)));
}

/* `kept` pixels are at or below `level` after clipping; the `excess` is spread evenly over the levels. */
TW_TYPED sample tw_clahe_level(int level, int kept, int excess, int total) {
    const int rest = excess % TW_BINS, spacing = TW_BINS / tw_max(rest, 1);
    /* level / spacing, in a form that vectorises. Half a level outweighs the rounding. */
    const int spaces = (int)(((float)level + 0.5F) * (1 / (float)spacing));
    const int up_to = kept + excess / TW_BINS * (level + 1) + tw_min(spaces + 1, rest);
    return TW_OF(tw_saturate)((float)up_to * ((float)TW_FULL / (float)total));
}

typedef struct tw_between_tiles {
    int before, after;
    float share; /* of `after` */
} tw_between_tiles;

TW_INLINE tw_between_tiles tw_clahe_position(int i, int tile_side, int tiles) {
    const float position = (float)i * (1.0F / (float)tile_side) - 0.5F;
    const int before = (int)floorf(position);
    const tw_between_tiles between = {tw_max(before, 0), tw_min(before + 1, tiles - 1),
                                      position - (float)before};
    return between;
}

TW_INLINE float tw_clahe_value(int top_left, int top_right, int bottom_left, int bottom_right, float right,
                               float down) {
    const float top = fmaf((float)(top_right - top_left), right, (float)top_left);
    const float bottom = fmaf((float)(bottom_right - bottom_left), right, (float)bottom_left);
    return fmaf(bottom - top, down, top);
}

TW_TYPED sample tw_clahe_mix(sample top_left, sample top_right, sample bottom_left, sample bottom_right,
                             float right, float down) {
    return TW_OF(tw_nearest)(
        tw_clahe_value((int)top_left, (int)top_right, (int)bottom_left, (int)bottom_right, right, down));
}

#endif
