#include "ops/histogram.h"

/* Neighbours often share a level; for u8, eight sets of counters keep them from waiting on each other. */
enum { COUNTER_SETS = TW_IS_U8 ? 8 : 1 };

static void count_levels(const tw_plane *in, int left, int right, int top, int bottom, int *counts) {
    memset(counts, 0, sizeof *counts * COUNTER_SETS * TW_BINS);
    for (int y = top; y < bottom; y++) {
        const sample *row = bordered_row(in, y, TW_REFLECT);
        int x = left;
        for (const int end = tw_min(right, in->width) - 7; x < end; x += 8) {
            /* Read first: a counter might be the next sample, for all the compiler knows. */
            sample levels[8];
            for (int k = 0; k < 8; k++)
                levels[k] = row[x + k];
            for (int k = 0; k < 8; k++)
                (counts + k % COUNTER_SETS * TW_BINS)[(size_t)levels[k]]++;
        }
        for (; x < right; x++)
            counts[(int)row[tw_border_index(x, in->width, TW_REFLECT)]]++;
    }
}

static void add_up_counts(int *counts, int sets) {
    for (int set = 1; set < sets; set++)
        for (int level = 0; level < TW_BINS; level++)
            counts[level] += counts[set * TW_BINS + level];
}

static int otsu_level(const int *counts, int total) {
    int64_t total_sum = 0;
    for (int level = 0; level < TW_BINS; level++)
        total_sum += (int64_t)level * counts[level];
    int chosen = 0, below = 0;
    int64_t below_sum = 0;
    double best = 0, second = 0;
    for (int level = 0; level < TW_BINS; level++) {
        below += counts[level];
        below_sum += (int64_t)level * counts[level];
        const double score = counts[level] ? tw_otsu_score(below, below_sum, total, total_sum) : 0;
        second = fmax(second, fmin(score, best));
        chosen = score > best ? level : chosen;
        best = fmax(best, score);
    }
    return TW_IS_U8 && tw_otsu_ties(second, best) ? tw_otsu_break_tie(counts, total, total_sum) : chosen;
}

/* Overwrites `counts`. */
static void make_table(tw_tone_args args, int *restrict counts, sample *restrict table) {
    const int total = args.tile_width * args.tile_height;
    if (args.rule == TW_TONE_OTSU) {
        const int split = otsu_level(counts, total);
        for (int level = 0; level < TW_BINS; level++)
            table[level] = level > split ? TW_FULL : (sample)0;
        return;
    }
    /* Only this loop must go level by level. */
    int kept = 0;
    for (int level = 0; level < TW_BINS; level++)
        counts[level] = kept += tw_min(counts[level], args.clip);
    if (args.rule == TW_TONE_CLAHE) {
        for (int level = 0; level < TW_BINS; level++)
            table[level] = tw_clahe_level(level, counts[level], total - kept, total);
        return;
    }
    int darkest = 0;
    for (int level = 0; darkest == 0; level++)
        darkest = counts[level];
    for (int level = 0; level < TW_BINS; level++)
        table[level] = tw_equalized(level, counts[level], darkest, total);
}

static int *counters_of(const frame_job *job, int owner) {
    return (int *)job->results + (size_t)owner * COUNTER_SETS * TW_BINS;
}

static void count_strips(void *context, tw_part strips) {
    const tw_work *work = ((const frame_job *)context)->work;
    const tw_tone_args *args = work->step->args;
    const int height = args->tile_height;
    for (int i = strips.first; i < strips.end; i++)
        count_levels(&work->in[0], 0, args->tile_width, i * height / work->threads,
                     (i + 1) * height / work->threads, counters_of(context, i));
}

static void make_tile_tables(void *context, tw_part tiles) {
    const tw_work *work = ((const frame_job *)context)->work;
    const tw_tone_args *args = work->step->args;
    int *counts = counters_of(context, tiles.thread);
    for (int i = tiles.first; i < tiles.end; i++) {
        const int left = i % args->tiles * args->tile_width, top = i / args->tiles * args->tile_height;
        count_levels(&work->in[0], left, left + args->tile_width, top, top + args->tile_height, counts);
        add_up_counts(counts, COUNTER_SETS);
        make_table(*args, counts, tw_row(&work->out, i));
    }
}

static void tone_table_frame(tw_work *work) {
    const tw_tone_args *args = work->step->args;
    frame_job job = {work, tw_take(work, (size_t)work->threads * COUNTER_SETS * TW_BINS, sizeof(int))};
    if (tw_is_sizing(work) || TW_IS_FLOAT)
        return;
    if (args->tiles > 1) {
        tw_share(work, args->tiles * args->tiles, make_tile_tables, &job);
        return;
    }
    tw_share(work, work->threads, count_strips, &job);
    add_up_counts(job.results, work->threads * COUNTER_SETS);
    make_table(*args, job.results, tw_row(&work->out, 0));
}

#if TW_SAMPLE_BITS == 8
/* Between the centres of four tiles, one word holds what all their tables make of a level. */
static void clahe_rows(tw_work *work) {
    const tw_tone_args *args = work->step->args;
    const int width = work->out.width, tiles = args->tiles;
    uint32_t *corners = tw_take(work, (size_t)(2 * tiles) * TW_BINS, sizeof *corners),
             *found = tw_take(work, (size_t)width, sizeof *found);
    int *cells = tw_take(work, (size_t)width, sizeof *cells),
        *entries = tw_take(work, (size_t)width, sizeof *entries);
    float *shares = tw_take(work, (size_t)width, sizeof *shares);
    for (int y = work->top; y < work->bottom; y++) {
        const bool starts = starts_strip(work, y);
        for (int x = 0; starts && x < width; x++) {
            const tw_between_tiles column = tw_clahe_position(x, args->tile_width, tiles);
            cells[x] = (column.before + column.after) * TW_BINS;
            shares[x] = column.share;
        }
        const tw_between_tiles rows = tw_clahe_position(y, args->tile_height, tiles),
                               last = tw_clahe_position(y - 1, args->tile_height, tiles);
        const bool is_new = starts || rows.before != last.before || rows.after != last.after;
        for (int cell = 0; is_new && cell < 2 * tiles - 1; cell++) {
            const uint8_t *tables[4];
            for (int k = 0; k < 4; k++)
                tables[k] =
                    tw_row(&work->in[1], (k / 2 ? rows.after : rows.before) * tiles + (cell + k % 2) / 2);
            TW_INDEPENDENT
            for (int level = 0; level < TW_BINS; level++)
                corners[cell * TW_BINS + level] = tables[0][level] | tables[1][level] << 8 |
                                                  tables[2][level] << 16 | (uint32_t)tables[3][level] << 24;
        }
        const uint8_t *in = tw_row(&work->in[0], y);
        uint8_t *out = tw_row(&work->out, y);
        TW_SWEEP(width, out, entries[i] = cells[i] + in[i]);
        look_up_words(corners, entries, found, width);
        const uint8_t *ahead = row_ahead(work, y);
        TW_SWEEP(width, ahead,
                 out[i] = tw_nearest(tw_clahe_value((int)(found[i] & 255), (int)(found[i] >> 8 & 255),
                                                    (int)(found[i] >> 16 & 255), (int)(found[i] >> 24),
                                                    shares[i], rows.share)));
    }
}
#else
static void clahe_rows(tw_work *work) {
    const tw_tone_args *args = work->step->args;
    const int width = work->out.width;
    const size_t pitch = work->in[1].stride / sizeof(sample);
    tw_between_tiles *columns = tw_take(work, (size_t)width, sizeof *columns);
    sample(*found)[4] = tw_take(work, (size_t)width, sizeof *found);
    for (int y = work->top; y < work->bottom && !TW_IS_FLOAT; y++) {
        for (int x = 0; starts_strip(work, y) && x < width; x++)
            columns[x] = tw_clahe_position(x, args->tile_width, args->tiles);
        const tw_between_tiles rows = tw_clahe_position(y, args->tile_height, args->tiles);
        const sample *top = tw_row(&work->in[1], rows.before * args->tiles),
                     *bottom = tw_row(&work->in[1], rows.after * args->tiles);
        const sample *in = tw_row(&work->in[0], y);
        sample *out = tw_row(&work->out, y);
        /* The look-ups miss the cache, and more of them overlap in a loop of their own. */
        for (int x = 0; x < width; x++) {
            const size_t left = (size_t)columns[x].before * pitch + (size_t)in[x],
                         right = (size_t)columns[x].after * pitch + (size_t)in[x];
            found[x][0] = top[left];
            found[x][1] = top[right];
            found[x][2] = bottom[left];
            found[x][3] = bottom[right];
        }
        TW_SWEEP(width, out,
                 out[i] = tw_clahe_mix(found[i][0], found[i][1], found[i][2], found[i][3], columns[i].share,
                                       rows.share));
    }
}
#endif
