/* What both engines do around a network: convert its tensors, and read classes and boxes from them. */
#ifndef TWINFRAME_INFER_ARITHMETIC_H
#define TWINFRAME_INFER_ARITHMETIC_H

#include "ops/sample.h"
#include "pipeline/plane.h"

#include <twinframe/network.h>

TW_INLINE float tw_half_value(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexpf((float)fraction, -24)
                                       : ldexpf((float)(1024 + fraction), exponent - 25);
    return half >> 15 ? -size : size;
}

/* To the nearest, ties to even. A fraction that rounds up to 2048 carries into the exponent. */
TW_INLINE uint16_t tw_half_of(float value) {
    const float size = fabsf(value);
    const int exponent = tw_max((int)(tw_bits_of(size) >> 23) - 127, -14);
    const int bits = isnan(size)     ? 0x7E00
                     : size >= 65520 ? 0x7C00
                                     : ((exponent + 14) << 10) + (int)rintf(ldexpf(size, 10 - exponent));
    return (uint16_t)(tw_bits_of(value) >> 31 << 15 | (uint32_t)bits);
}

/* Between a plane's rows and a model's tensor, which has no gaps. */
typedef struct tw_packing {
    tw_plane plane;
    void *tensor;
    tw_element element;
    int reordered; /* the channels, where one side has them as planes and the other interleaved; or 0 */
} tw_packing;

TW_INLINE float *tw_floats_of(const tw_plane *plane, int y) {
    return (float *)(plane->data + (size_t)y * plane->stride);
}

/* Of sample `x` in the plane's row `y`. */
TW_INLINE size_t tw_packed_index(const tw_packing *p, int x, int y) {
    const int width = p->plane.width, height = p->plane.height, count = p->reordered;
    if (!count)
        return (size_t)y * (size_t)(width * p->plane.channels) + (size_t)x;
    if (p->plane.channels > 1)
        return (size_t)(x % count * height + y) * (size_t)width + (size_t)(x / count);
    return (size_t)(y % (height / count) * width + x) * (size_t)count + (size_t)(y / (height / count));
}

TW_INLINE void tw_pack_sample(const tw_packing *p, int x, int y) {
    const float value = tw_floats_of(&p->plane, y)[x];
    const size_t index = tw_packed_index(p, x, y);
    if (p->element == TW_ELEMENT_F16)
        ((uint16_t *)p->tensor)[index] = tw_half_of(value);
    else if (p->element == TW_ELEMENT_U8)
        ((uint8_t *)p->tensor)[index] = (uint8_t)rintf(fminf(fmaxf(value, 0), 255));
    else
        ((float *)p->tensor)[index] = value;
}

TW_INLINE float tw_element_value(const void *tensor, tw_element element, size_t index) {
    switch (element) {
    case TW_ELEMENT_F32:
        return ((const float *)tensor)[index];
    case TW_ELEMENT_F16:
        return tw_half_value(((const uint16_t *)tensor)[index]);
    case TW_ELEMENT_F64:
        return (float)((const double *)tensor)[index];
    case TW_ELEMENT_I32:
        return (float)((const int32_t *)tensor)[index];
    case TW_ELEMENT_I64:
        return (float)((const int64_t *)tensor)[index];
    default:
        return ((const uint8_t *)tensor)[index];
    }
}

TW_INLINE void tw_unpack_sample(const tw_packing *p, int x, int y) {
    tw_floats_of(&p->plane, y)[x] = tw_element_value(p->tensor, p->element, tw_packed_index(p, x, y));
}

/* Never 0. It is higher for a higher score, and among equals for the earlier index. NaN is the lowest. */
TW_INLINE uint64_t tw_rank_of(float score, int index) {
    const uint32_t bits = tw_bits_of(score + 0.0F);
    const uint32_t order = isnan(score) ? 0 : bits >> 31 ? ~bits : bits | 1U << 31;
    return (uint64_t)order << 32 | ~(uint32_t)index;
}

TW_INLINE int tw_ranked_index(uint64_t rank) {
    return (int)~(uint32_t)rank;
}

/* The choices of `softmax`. */
typedef enum tw_softmax { TW_SOFTMAX_AUTO, TW_SOFTMAX_YES, TW_SOFTMAX_NO } tw_softmax;

typedef struct tw_classify_args {
    int top;
    tw_softmax softmax;
} tw_classify_args;

enum { TW_CLASS_COLUMNS = 3, TW_BOX_COLUMNS = 6 };

typedef struct tw_score_sums {
    double plain, powers;
} tw_score_sums;

/* A score that is no probability makes `plain` infinite. */
TW_INLINE void tw_add_score(tw_score_sums *sums, float score, float highest) {
    sums->plain += score >= 0 && score <= 1 ? score : INFINITY;
    sums->powers += exp((double)score - highest);
}

TW_INLINE void tw_class_cells(const tw_classify_args *args, const float *scores, float highest,
                              tw_score_sums sums, int place, int index, double *cells) {
    const bool are_logits =
        args->softmax == TW_SOFTMAX_AUTO ? fabs(sums.plain - 1) > 0.01 : args->softmax == TW_SOFTMAX_YES;
    cells += (size_t)place * TW_CLASS_COLUMNS;
    cells[0] = place + 1;
    cells[1] = index;
    cells[2] = are_logits ? exp((double)scores[index] - highest) / sums.powers : scores[index];
}

/* The choices of `layout`. */
typedef enum tw_box_layout { TW_LAYOUT_AUTO, TW_YOLOV5, TW_YOLOV8, TW_YOLOV10 } tw_box_layout;

typedef struct tw_detect_args {
    tw_box_layout layout;
    bool box_a_row; /* otherwise a box is a column */
    int count, classes;
    float threshold, overlap;
    tw_placement place;
    int line_width;
} tw_detect_args;

typedef struct tw_box {
    uint64_t rank;
    float left, top, right, bottom; /* in the network's input */
    float score;
    int class_index;
} tw_box;

typedef struct tw_edges {
    double left, top, right, bottom;
} tw_edges;

TW_INLINE tw_edges tw_box_in_frame(const tw_placement *place, const tw_box *box) {
    const tw_edges edges = {fmax(place->x + box->left * place->scale_x, place->left),
                            fmax(place->y + box->top * place->scale_y, place->top),
                            fmin(place->x + box->right * place->scale_x, place->right),
                            fmin(place->y + box->bottom * place->scale_y, place->bottom)};
    return edges;
}

/* False for a box that scores too low or lies outside the frame. */
TW_INLINE bool tw_read_box(const tw_detect_args *args, const tw_plane *plane, int index, tw_box *box) {
    const float *numbers = args->box_a_row ? tw_floats_of(plane, index) : tw_floats_of(plane, 0) + index;
    const size_t step = args->box_a_row ? 1 : plane->stride / sizeof(float);
    const float presence = args->layout == TW_YOLOV8 ? 1 : numbers[4 * step];
    if (args->layout != TW_YOLOV8 && !(presence > args->threshold))
        return false;
    float best = args->layout == TW_YOLOV10 ? 1 : 0;
    box->class_index = 0;
    if (args->layout == TW_YOLOV10) {
        if (!(numbers[5 * step] >= 0 && numbers[5 * step] < (float)args->classes))
            return false;
        box->class_index = (int)numbers[5 * step];
    }
    const float *scores = numbers + (args->layout == TW_YOLOV5 ? 5 : 4) * step;
    for (int i = 0; args->layout != TW_YOLOV10 && i < args->classes; i++)
        if (scores[(size_t)i * step] > best) {
            best = scores[(size_t)i * step];
            box->class_index = i;
        }
    box->score = presence * best;
    if (!(box->score > args->threshold))
        return false;
    const float a = numbers[0], b = numbers[step], c = numbers[2 * step], d = numbers[3 * step];
    const bool has_corners = args->layout == TW_YOLOV10;
    box->rank = tw_rank_of(box->score, index);
    box->left = has_corners ? a : a - c / 2;
    box->top = has_corners ? b : b - d / 2;
    box->right = has_corners ? c : a + c / 2;
    box->bottom = has_corners ? d : b + d / 2;
    const tw_edges edges = tw_box_in_frame(&args->place, box);
    return isfinite(a + b + c + d) && edges.left < edges.right && edges.top < edges.bottom;
}

TW_INLINE bool tw_suppresses(const tw_box *a, const tw_box *b, float overlap) {
    if (a->class_index != b->class_index)
        return false;
    const float shared = fmaxf(fminf(a->right, b->right) - fmaxf(a->left, b->left), 0) *
                         fmaxf(fminf(a->bottom, b->bottom) - fmaxf(a->top, b->top), 0);
    const float areas =
        (a->right - a->left) * (a->bottom - a->top) + (b->right - b->left) * (b->bottom - b->top);
    return shared > overlap * (areas - shared);
}

TW_INLINE void tw_box_cells(const tw_placement *place, const tw_box *box, double cells[TW_BOX_COLUMNS]) {
    const tw_edges edges = tw_box_in_frame(place, box);
    cells[0] = edges.left;
    cells[1] = edges.top;
    cells[2] = edges.right - edges.left;
    cells[3] = edges.bottom - edges.top;
    cells[4] = box->score;
    cells[5] = box->class_index;
}

/* Draws every `step`-th pixel of the outline from `first`, just inside the pixels that the box touches. */
TW_INLINE void tw_outline_box(const tw_detect_args *args, const tw_box *box, const tw_plane *mask, int first,
                              int step) {
    const tw_edges edges = tw_box_in_frame(&args->place, box);
    const int left = (int)edges.left, top = (int)edges.top;
    const int width = tw_min((int)ceil(edges.right), mask->width) - left,
              height = tw_min((int)ceil(edges.bottom), mask->height) - top;
    uint8_t *corner = (uint8_t *)mask->data + (size_t)top * mask->stride + left;
    for (int line = 0; line < tw_min(args->line_width, tw_min(width, height)); line++) {
        for (int x = first; x < width; x += step)
            corner[(size_t)line * mask->stride + x] = corner[(size_t)(height - 1 - line) * mask->stride + x] =
                255;
        for (int y = first; y < height; y += step)
            corner[(size_t)y * mask->stride + line] = corner[(size_t)y * mask->stride + width - 1 - line] =
                255;
    }
}

typedef struct tw_segment_args {
    int classes;
    int chosen;       /* -1 gives the class's number */
    bool pixel_a_row; /* otherwise each class has a plane of the scores, or a channel */
} tw_segment_args;

TW_INLINE uint8_t tw_segment_pixel(const tw_segment_args *args, const tw_plane *scores, const tw_plane *out,
                                   int x, int y) {
    const float *own = args->pixel_a_row ? tw_floats_of(scores, y * out->width + x)
                                         : tw_floats_of(scores, y) + (size_t)x * scores->channels;
    const size_t step = args->pixel_a_row || scores->channels > 1
                            ? 1
                            : (size_t)out->height * (scores->stride / sizeof(float));
    float highest = -INFINITY;
    int best = 0;
    for (int i = 0; i < args->classes; i++)
        if (own[(size_t)i * step] > highest) {
            highest = own[(size_t)i * step];
            best = i;
        }
    return (uint8_t)(args->chosen < 0 ? best : best == args->chosen ? 255 : 0);
}

#endif
