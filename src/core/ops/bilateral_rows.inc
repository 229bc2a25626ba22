#include "ops/denoise.h"

enum { BILATERAL_WIDTH = 256, BILATERAL_HEIGHT = 32 };

/* `centre` is the row's first pixel in the first of the planes, which lie `plane_size` apart. */
TW_INLINE void bilateral_row(const tw_work *work, int channels, const float *centre, int pitch,
                             int plane_size, sample *out, int width) {
    const tw_bilateral_args *args = work->step->args;
    const float *space_weights = (const float *)work->in[1].data,
                *color_weights = (const float *)work->in[2].data;
    const int radius = args->radius;
    const float exponent = args->color_exponent;
    float totals[BILATERAL_WIDTH] = {0}, sums[4][BILATERAL_WIDTH];
    memset(sums, 0, sizeof sums[0] * (size_t)channels);
    for (int dx = -radius; dx <= radius; dx++) {
        const int half = args->half_widths[dx < 0 ? -dx : dx];
        for (int dy = -half; dy <= half; dy++) {
            const float *other = centre + dy * pitch + dx,
                        space = space_weights[(dy + radius) * (2 * radius + 1) + dx + radius];
            TW_INDEPENDENT
            for (int x = 0; x < width; x++) {
                float distance = fabsf(other[x] - centre[x]);
                for (int c = 1; c < channels; c++)
                    distance += fabsf(other[c * plane_size + x] - centre[c * plane_size + x]);
                const float weight = tw_bilateral_weight(space, distance, exponent, color_weights);
                totals[x] += weight;
                for (int c = 0; c < channels; c++)
                    sums[c][x] = fmaf(other[c * plane_size + x], weight, sums[c][x]);
            }
        }
    }
    channel_chunk apart[4];
    for (int x = 0; x < width; x++)
        for (int c = 0; c < channels; c++)
            sums[c][x] *= 1 / totals[x];
    for (int c = 0; c < channels; c++)
        saturate_floats(sums[c], channels == 1 ? out : apart[c], width);
    merge_channels(apart, channels, out, width);
}

static void bilateral_rows(tw_work *work) {
    const tw_plane *in = &work->in[0];
    const int radius = work->step->halo, pitch = BILATERAL_WIDTH + 2 * radius,
              plane_size = pitch * (BILATERAL_HEIGHT + 2 * radius);
    float *planes = tw_take(work, (size_t)plane_size * (size_t)in->channels, sizeof *planes);
    for (tile at = {0}; next_tile(work, BILATERAL_WIDTH, BILATERAL_HEIGHT, &at);) {
        for (int c = 0; c < in->channels; c++)
            load_float_tile(in, c, at, radius, TW_REFLECT, planes + c * plane_size, pitch);
        for (int y = 0; y < at.height; y++) {
            sample *out = (sample *)tw_row(&work->out, at.y + y) + at.x * in->channels;
            TW_BY_CHANNELS(in->channels, bilateral_row(work, channels, planes + (y + radius) * pitch + radius,
                                                       pitch, plane_size, out, at.width));
        }
    }
}
