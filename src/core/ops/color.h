#ifndef TWINFRAME_COLOR_H
#define TWINFRAME_COLOR_H

#include "sample.h"

/* A pixel function takes its args, the input's channel count, the pixel, its mask and the output. */
#define TW_PIXEL_FUNCTION(name, output)                                                                      \
    TW_TYPED void tw_##name##_pixel(const tw_##name##_args *args, int channels, const sample *in,            \
                                    uint8_t mask, output out[])

typedef struct tw_order_args {
    bool blue_first;
} tw_gray_args, tw_to_rgb_args, tw_to_hsv_args;
typedef tw_no_args tw_swap_red_blue_args, tw_from_hsv_args;

/* In 15 bits. */
enum { TW_GRAY_RED = 9798, TW_GRAY_GREEN = 19235, TW_GRAY_BLUE = 3735 };

TW_PIXEL_FUNCTION(to_rgb, sample) {
    (void)mask;
    const sample first = in[0], last = in[channels == 1 ? 0 : 2];
    out[0] = args->blue_first ? last : first;
    out[1] = in[channels == 1 ? 0 : 1];
    out[2] = args->blue_first ? first : last;
}

TW_PIXEL_FUNCTION(gray, sample) {
    sample rgb[3];
    tw_to_rgb_pixel(args, channels, in, mask, rgb);
    if (TW_IS_FLOAT)
        out[0] = (sample)fmaf((float)rgb[0], 0.299F, fmaf((float)rgb[1], 0.587F, (float)rgb[2] * 0.114F));
    else
        out[0] = (sample)(((int)rgb[0] * TW_GRAY_RED + (int)rgb[1] * TW_GRAY_GREEN +
                           (int)rgb[2] * TW_GRAY_BLUE + 16384) >>
                          15);
}

typedef struct tw_channel_args {
    int index; /* in storage order */
} tw_channel_args;

TW_PIXEL_FUNCTION(channel, sample) {
    (void)mask;
    /* Selected, not indexed, so that the pixel stays in registers. */
    sample chosen = in[0];
    for (int c = 1; c < channels; c++) {
        const sample candidate = in[c];
        chosen = c == args->index ? candidate : chosen;
    }
    out[0] = chosen;
}

TW_PIXEL_FUNCTION(swap_red_blue, sample) {
    (void)args, (void)mask;
    for (int c = 0; c < channels; c++)
        out[c] = in[channels > 1 && c < 3 ? 2 - c : c];
}

/* Once around the hue circle. */
#define TW_HUE_CIRCLE (TW_IS_U8 ? 180.0F : TW_IS_FLOAT ? 360.0F : 46080.0F)

TW_PIXEL_FUNCTION(to_hsv, sample) {
    sample rgb[3];
    tw_to_rgb_pixel(args, channels, in, mask, rgb);
    const float r = (float)rgb[0], g = (float)rgb[1], b = (float)rgb[2];
    const float upper = r > g ? r : g, lower = r > g ? g : r;
    const float value = upper > b ? upper : b, chroma = value - (lower > b ? b : lower);
    const float turn = value == r ? g - b : value == g ? fmaf(2, chroma, b - r) : fmaf(4, chroma, r - g);
    /* By reciprocals: a GPU divides 0 by anything on a slow path. */
    const float sixths = turn * TW_OF(tw_reciprocal)(chroma > 1e-30F ? chroma : 1);
    const sample hue = TW_OF(tw_nearest)((sixths < 0 ? sixths + 6 : sixths) * (TW_HUE_CIRCLE / 6));
    out[0] = hue == (sample)TW_HUE_CIRCLE ? (sample)0 : hue;
    out[1] = TW_OF(tw_nearest)(chroma * (float)TW_FULL *
                               TW_OF(tw_reciprocal)(fabsf(value) > 1e-30F ? fabsf(value) : 1));
    out[2] = TW_OF(tw_nearest)(value);
}

TW_PIXEL_FUNCTION(from_hsv, sample) {
    (void)args, (void)mask;
    const float value = (float)in[channels == 1 ? 0 : 2];
    const float chroma = value * ((float)in[channels == 1 ? 0 : 1] * (1 / (float)TW_FULL));
    const float turns = (float)in[0] * (1 / TW_HUE_CIRCLE);
    for (int c = 0; c < 3; c++) {
        /* A channel is at `value` near its own hue, and `chroma` lower opposite it. */
        const float from_own = turns - (float)c * (1.0F / 3);
        const float distance = fabsf(from_own - (float)tw_round(from_own));
        out[c] = TW_OF(tw_saturate)(fmaf(-chroma, tw_clamp_float(fmaf(6, distance, -1), 0, 1), value));
    }
}

typedef struct tw_color_matrix_args {
    float rows[3][4]; /* in storage order, the offset last */
} tw_color_matrix_args;

TW_PIXEL_FUNCTION(color_matrix, sample) {
    (void)mask;
    for (int c = 0; c < channels && c < 3; c++) {
        float sum = args->rows[c][3];
        for (int k = 0; k < channels && k < 3; k++)
            sum = fmaf((float)in[k], args->rows[c][k], sum);
        out[c] = TW_OF(tw_saturate)(sum);
    }
    if (channels == 4)
        out[channels - 1] = in[channels - 1];
}

#endif
