/* classify, detect and segment on the CPU. */
#include "arithmetic.h"
#include "cpu/kernels.h"

#include <stdlib.h>

static uint64_t best_below(const float *scores, int count, uint64_t limit) {
    uint64_t best = 0;
    for (int i = 0; i < count; i++) {
        const uint64_t rank = tw_rank_of(scores[i], i);
        best = rank < limit && rank > best ? rank : best;
    }
    return best;
}

void tw_classify_frame(tw_work *work) {
    if (tw_is_sizing(work))
        return;
    const tw_classify_args *args = work->step->args;
    const float *scores = tw_floats_of(&work->in[0], 0);
    const int count = work->in[0].width;
    uint64_t rank = best_below(scores, count, UINT64_MAX);
    const float highest = scores[tw_ranked_index(rank)];
    tw_score_sums sums = {0};
    for (int i = 0; i < count; i++)
        tw_add_score(&sums, scores[i], highest);
    for (int place = 0; place < args->top; place++, rank = best_below(scores, count, rank))
        tw_class_cells(args, scores, highest, sums, place, tw_ranked_index(rank),
                       (double *)(work->outcome + 1));
    work->outcome->rows = args->top;
}

static int best_first(const void *first, const void *second) {
    const tw_box *a = first, *b = second;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

/* Moves the boxes that stay to the front, and counts them, up to one past the limit. */
static int suppress(tw_box *boxes, int count, float overlap) {
    qsort(boxes, (size_t)count, sizeof *boxes, best_first);
    int kept = 0;
    for (int i = 0; i < count && kept <= TW_MAX_DETECTIONS; i++) {
        int better = 0;
        while (better < kept && !tw_suppresses(&boxes[better], &boxes[i], overlap))
            better++;
        if (better == kept)
            boxes[kept++] = boxes[i];
    }
    return kept;
}

void tw_detect_frame(tw_work *work) {
    const tw_detect_args *args = work->step->args;
    tw_box *boxes = tw_take(work, (size_t)args->count, sizeof *boxes);
    if (!boxes)
        return;
    int count = 0;
    for (int i = 0; i < args->count; i++)
        count += tw_read_box(args, &work->in[0], i, &boxes[count]);
    count = suppress(boxes, count, args->overlap);
    if (count > TW_MAX_DETECTIONS) {
        work->outcome->crowded = 1 + work->step->first_stage;
        count = 0;
    }
    for (int y = 0; y < work->out.height; y++)
        memset(tw_row(&work->out, y), 0, (size_t)work->out.width);
    for (int i = 0; i < count; i++)
        tw_outline_box(args, &boxes[i], &work->out, 0, 1);
    if (!work->step->tabulates)
        return;
    work->outcome->rows = count;
    for (int i = 0; i < count; i++)
        tw_box_cells(&args->place, &boxes[i], (double *)(work->outcome + 1) + (size_t)i * TW_BOX_COLUMNS);
}

static void segment_rows(void *context, tw_part rows) {
    const tw_work *work = context;
    const tw_segment_args args = *(const tw_segment_args *)work->step->args;
    const tw_plane scores = work->in[0], out = work->out;
    for (int y = rows.first; y < rows.end; y++)
        for (int x = 0; x < out.width; x++)
            ((uint8_t *)tw_row(&out, y))[x] = tw_segment_pixel(&args, &scores, &out, x, y);
}

void tw_segment_frame(tw_work *work) {
    if (!tw_is_sizing(work))
        tw_share(work, work->out.height, segment_rows, work);
}
