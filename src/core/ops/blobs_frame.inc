/* Connected components, as a union-find over the runs of set pixels in each row. */
#include "ops/find.h"

typedef struct run {
    int first, last;
    int parent; /* never a later run, so a root is its blob's first in raster order */
    int area;   /* of a root's blob */
    int row;    /* in the table, of a kept root */
} run;

/* A bit for each of the 64 pixels from `x` that differs from the one before it. Past the row all are clear.
 */
TW_INLINE uint64_t changes_in(const uint8_t *row, int x, int width) {
    uint8_t is_set[64], bits[8];
    if (x + 64 <= width)
        for (int k = 0; k < 64; k++)
            is_set[k] = (row + x)[k] ? 255 : 0;
    else
        for (int k = 0; k < 64; k++)
            is_set[k] = x + k < width && row[x + k] ? 255 : 0;
    pack_bits(is_set, 7, bits);
    pack_bits(is_set + 32, 7, bits + 4);
    uint64_t set;
    memcpy(&set, bits, sizeof set);
    return set ^ (set << 1 | (x > 0 && row[x - 1]));
}

static int count_runs(const uint8_t *row, int width) {
    int changes = 0;
    for (int x = 0; x <= width; x += 64)
        changes += count_bits(changes_in(row, x, width));
    return changes / 2;
}

static void list_runs(const uint8_t *row, int width, run *runs, int first_run, int end_run) {
    int ends[64 + 2], waiting = 0;
    for (int i = first_run, x = 0; i < end_run; x += 64) {
        for (uint64_t changes = changes_in(row, x, width); changes; changes &= changes - 1)
            ends[waiting++] = x + count_bits(~changes & (changes - 1));
        for (int k = 0; k + 1 < waiting; k += 2, i++)
            runs[i] = (run){ends[k], ends[k + 1] - 1, i, 0, 0};
        ends[0] = waiting ? ends[waiting - 1] : 0;
        waiting %= 2;
    }
}

static int find_root(run *runs, int i) {
    while (runs[i].parent != i)
        i = runs[i].parent = runs[runs[i].parent].parent;
    return i;
}

/* `starts` are those of the row above, this row and the next. */
static void join_rows(run *runs, const int *starts) {
    for (int above = starts[0], own = starts[1]; above < starts[1] && own < starts[2];) {
        if (runs[above].first <= runs[own].last + 1 && runs[own].first <= runs[above].last + 1) {
            const int a = find_root(runs, above), b = find_root(runs, own);
            runs[tw_max(a, b)].parent = tw_min(a, b);
        }
        if (runs[above].last < runs[own].last)
            above++;
        else
            own++;
    }
}

static void tabulate(const tw_work *work, run *runs, const int *starts, int min_area, tw_blob *blobs) {
    int count = 0;
    for (int y = 0; y < work->out.height; y++)
        for (int i = starts[y]; i < starts[y + 1]; i++) {
            run *root = &runs[runs[i].parent];
            if (root->area < min_area)
                continue;
            if (root == &runs[i])
                root->row = count++;
            if (root->row >= TW_MAX_TABLE_ROWS)
                continue;
            const tw_blob part = tw_blob_of_run(runs[i].first, runs[i].last, y);
            tw_blob *blob = &blobs[root->row];
            *blob =
                root == &runs[i] ? part : (tw_blob){tw_min(blob->left, part.left),   blob->top,
                                                    tw_max(blob->right, part.right), y,
                                                    blob->area + part.area,          blob->sum_x + part.sum_x,
                                                    blob->sum_y + part.sum_y};
        }
    work->outcome->rows = count;
    for (int i = 0; i < tw_min(count, TW_MAX_TABLE_ROWS); i++)
        tw_blob_cells(&blobs[i], (double *)(work->outcome + 1) + (size_t)i * TW_BLOB_COLUMNS);
}

typedef struct labelling {
    const tw_plane *in, *out;
    run *runs;
    int *starts;   /* each row's first run */
    bool *is_seam; /* a row that is not yet joined to the one above */
    int min_area;
} labelling;

static void count_rows(void *context, tw_part rows) {
    const labelling *l = context;
    for (int y = rows.first; y < rows.end; y++)
        l->starts[y + 1] = count_runs(tw_row(l->in, y), l->in->width);
}

/* And joins them, which touches no other part's runs. */
static void list_rows(void *context, tw_part rows) {
    const labelling *l = context;
    for (int y = rows.first; y < rows.end; y++) {
        list_runs(tw_row(l->in, y), l->in->width, l->runs, l->starts[y], l->starts[y + 1]);
        l->is_seam[y] = y == rows.first;
        if (y > rows.first)
            join_rows(l->runs, &l->starts[y - 1]);
    }
}

static void paint_kept_runs(void *context, tw_part rows) {
    const labelling *l = context;
    for (int y = rows.first; y < rows.end; y++) {
        uint8_t *out = memset(tw_row(l->out, y), 0, (size_t)l->out->width);
        for (const run *kept = &l->runs[l->starts[y]]; kept < &l->runs[l->starts[y + 1]]; kept++)
            if (l->runs[kept->parent].area >= l->min_area)
                memset(out + kept->first, 255, (size_t)kept->last - (size_t)kept->first + 1);
    }
}

static void blobs_frame(tw_work *work) {
    const int min_area = ((const tw_blobs_args *)work->step->args)->min_area;
    const int width = work->out.width, height = work->out.height, most_runs = (width + 1) / 2 * height;
    /* Room for the worst case; pages that are never touched cost nothing. */
    run *runs = tw_take(work, (size_t)most_runs, sizeof *runs);
    int *starts = tw_take(work, (size_t)height + 1, sizeof *starts);
    tw_blob *blobs = tw_take(work, (size_t)tw_min(most_runs, TW_MAX_TABLE_ROWS), sizeof *blobs);
    bool *is_seam = tw_take(work, (size_t)height, sizeof *is_seam);
    if (tw_is_sizing(work))
        return;
    labelling shared = {&work->in[0], &work->out, runs, starts, is_seam, min_area};
    tw_share(work, height, count_rows, &shared);
    for (int y = 0; y <= height; y++)
        starts[y] = y == 0 ? 0 : starts[y - 1] + starts[y];
    tw_share(work, height, list_rows, &shared);
    for (int y = 1; y < height; y++)
        if (is_seam[y])
            join_rows(runs, &starts[y - 1]);
    for (int i = 0; i < starts[height]; i++) {
        runs[i].parent = runs[runs[i].parent].parent;
        runs[runs[i].parent].area += runs[i].last - runs[i].first + 1;
    }
    if (work->step->tabulates)
        tabulate(work, runs, starts, min_area, blobs);
    tw_share(work, height, paint_kept_runs, &shared);
}
