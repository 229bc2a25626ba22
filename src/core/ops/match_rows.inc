/* Correlation by Fourier transforms of overlapping tiles, in double, so its cost hardly depends on the
 * template's size. Two tiles go through one transform, as its real and imaginary parts. */
#include "cpu/fourier.inc"
#include "ops/find.h"

TW_WINDOW_SUMS(match_sums, double)

static int tiles_along(int scores, int side, int template_side) {
    return (scores + side - template_side) / (side - template_side + 1);
}

/* The sides, of those that fit the template, with the least work. A larger tile wastes less on its overlap,
 * but falls out of the cache. */
static tile cheapest_tile(const tw_plane *part, const tw_plane *scores) {
    tile best = {0};
    double least = INFINITY;
    for (int width = FOURIER_LANES; width < 8 * tw_max(part->width, 32); width *= 2)
        for (int height = FOURIER_LANES; width >= part->width && height < 8 * tw_max(part->height, 32);
             height *= 2) {
            if (height < part->height)
                continue;
            const double area = (double)width * height,
                         tiles = (double)tiles_along(scores->width, width, part->width) *
                                 tiles_along(scores->height, height, part->height);
            /* A pair goes there and back, and the template one way. */
            const double work = (2 * ceil(tiles / 2) + 1) * (area * pow(area, 0.2) + 4096);
            best = work < least ? (tile){0, 0, width, height} : best;
            least = fmin(least, work);
        }
    return best;
}

/* Copies one channel from (left, top), less `mean`, with zeros past the image. */
static void load_match_tile(const fourier *f, const tw_plane *in, int channel, tile at, double mean,
                            double *to) {
    memset(to, 0, sizeof *to * grid_size(f));
    const int width = tw_min(f->width, in->width - at.x), step = in->channels;
    for (int y = 0; y < tw_min(f->height, in->height - at.y); y++, to += grid_pitch(f->width)) {
        const sample *row = (const sample *)tw_row(in, at.y + y) + at.x * step + channel;
        for (int x = 0; x < width; x++)
            to[x] = tw_match_value(row[x * step]) - mean;
    }
}

/* Fills `spectra` for the template's channels, each less its mean, and returns its spread. */
static double prepare_template(const fourier *f, const tw_plane *part, complex_grid spare,
                               complex_grid spectra) {
    const double area = (double)part->width * part->height;
    double squares = 0, squared_sums = 0;
    for (int c = 0; c < part->channels; c++) {
        /* Sums are taken about the first sample, so that a flat template is exactly flat. */
        const double origin = tw_match_value(((const sample *)part->data)[c]);
        double sum = 0;
        for (int y = 0; y < part->height; y++)
            for (int x = 0; x < part->width; x++) {
                const double value =
                    tw_match_value(((const sample *)tw_row(part, y))[x * part->channels + c]) - origin;
                sum += value;
                squares += value * value;
            }
        squared_sums += sum * sum;
        load_match_tile(f, part, c, (tile){0}, origin + sum / area, spare.re);
        memset(spare.im, 0, sizeof(double) * grid_size(f));
        to_spectrum(f, spare, grid_at(f, spectra, c));
    }
    return tw_match_spread(squares, squared_sums, area);
}

/* Turns `values` into the sums of the template-sized windows that start at each, and spoils `spare`. */
static void sum_windows(const fourier *f, const tw_plane *part, double *values, double *spare) {
    const size_t pitch = grid_pitch(f->width);
    if (TW_IS_U8) {
        /* These sums are exact in any order, so each row's can follow from the last's. */
        const int rows = f->height - part->height + 1, width = f->width;
        memset(spare, 0, sizeof *spare * (size_t)width);
        for (int y = 0; y < part->height; y++) {
            TW_INDEPENDENT
            for (int x = 0; x < width; x++)
                spare[x] += (values + y * pitch)[x];
        }
        for (int y = 0; y < rows; y++, values += pitch, spare += pitch) {
            const double *entering = values + (size_t)part->height * pitch;
            const int count = y + 1 < rows ? width : 0;
            TW_INDEPENDENT
            for (int x = 0; x < count; x++)
                (spare + pitch)[x] = spare[x] + (entering[x] - values[x]);
            match_sums(spare, values, (size_t)width - (size_t)part->width + 1, 1, part->width);
        }
        return;
    }
    match_sums(values, spare, pitch * (size_t)f->height, 1, part->width);
    match_sums(spare, values, pitch * (size_t)(f->height - part->height + 1), pitch, part->height);
}

static void score_tile(const tw_work *work, const fourier *f, tile at, const double *covariances,
                       double template_spread, complex_grid a, complex_grid b) {
    const tw_plane *part = &work->in[1];
    const size_t pitch = grid_pitch(f->width), count = pitch * (size_t)f->height;
    double *values = a.re, *spare = a.im, *squares = b.re, *squared_sums = b.im;
    memset(squares, 0, sizeof *squares * grid_size(f));
    for (int c = 0; c < part->channels; c++) {
        load_match_tile(f, &work->in[0], c, at, 0, values);
        TW_INDEPENDENT
        for (size_t i = 0; i < count; i++)
            squares[i] += values[i] * values[i];
        sum_windows(f, part, values, spare);
        TW_INDEPENDENT
        for (size_t i = 0; i < pitch * (size_t)at.height; i++)
            squared_sums[i] = (c ? squared_sums[i] : 0) + values[i] * values[i];
    }
    sum_windows(f, part, squares, spare);
    const double area = (double)part->width * part->height, unscale = 1 / ((double)f->width * f->height);
    for (int y = 0; y < at.height; y++) {
        float *out = (float *)tw_row(&work->out, at.y + y) + at.x;
        const size_t first = (size_t)y * pitch;
        TW_INDEPENDENT
        for (size_t i = first; i < first + (size_t)at.width; i++)
            out[i - first] =
                tw_match_score(covariances[i] * unscale, tw_match_spread(squares[i], squared_sums[i], area),
                               template_spread);
    }
}

enum { MATCH_GRIDS = 3 }; /* a thread's own */

static void match_two_tiles(const tw_work *work, const fourier *f, const tile at[2], complex_grid spectra,
                            double template_spread, complex_grid own) {
    const complex_grid pixels = grid_at(f, own, 0), spectrum = grid_at(f, own, 1), sum = grid_at(f, own, 2);
    for (int c = 0; c < work->in[0].channels; c++) {
        load_match_tile(f, &work->in[0], c, at[0], 0, pixels.re);
        load_match_tile(f, &work->in[0], c, at[1], 0, pixels.im);
        to_spectrum(f, pixels, spectrum);
        add_correlation(f, spectrum, grid_at(f, spectra, c), c == 0, sum);
    }
    from_spectrum(f, sum, pixels);
    score_tile(work, f, at[0], pixels.re, template_spread, spectrum, sum);
    if (at[1].x != at[0].x || at[1].y != at[0].y)
        score_tile(work, f, at[1], pixels.im, template_spread, spectrum, sum);
}

typedef struct match_job {
    const tw_work *work;
    const fourier *f;
    int step_x, step_y, across, tiles;
    complex_grid spectra, grids;
    double template_spread;
} match_job;

static void match_pairs(void *context, tw_part pairs) {
    const match_job *job = context;
    const tw_plane *out = &job->work->out;
    for (int pair = pairs.first; pair < pairs.end; pair++) {
        tile at[2];
        for (int k = 0; k < 2; k++) {
            const int index = tw_min(2 * pair + k, job->tiles - 1), x = index % job->across * job->step_x,
                      y = index / job->across * job->step_y;
            at[k] = (tile){x, y, tw_min(job->step_x, out->width - x), tw_min(job->step_y, out->height - y)};
        }
        match_two_tiles(job->work, job->f, at, job->spectra, job->template_spread,
                        grid_at(job->f, job->grids, pairs.thread * MATCH_GRIDS));
    }
}

static void match_frame(tw_work *work) {
    const tw_plane *in = &work->in[0], *part = &work->in[1], *out = &work->out;
    const tile sides = cheapest_tile(part, out);
    const fourier f = take_fourier(work, sides.width, sides.height);
    match_job job = {work, &f, f.width - part->width + 1, f.height - part->height + 1};
    job.across = tiles_along(out->width, f.width, part->width);
    job.tiles = job.across * tiles_along(out->height, f.height, part->height);
    const int pairs = (job.tiles + 1) / 2, threads = tw_min(work->threads, pairs);
    job.spectra = take_grids(work, &f, in->channels);
    job.grids = take_grids(work, &f, threads * MATCH_GRIDS);
    if (tw_is_sizing(work))
        return;
    job.template_spread = prepare_template(&f, part, job.grids, job.spectra);
    if (job.template_spread == 0 && !work->outcome->flat_template)
        work->outcome->flat_template = 1 + work->step->first_stage;
    tw_team_run(work->team, (tw_job){match_pairs, &job, pairs, pairs, threads});
}

/* Returns `row` plus the peaks of row y, and writes them from that row of `cells` on, if there are cells. */
static int list_peaks(const tw_work *work, int y, int row, double *cells) {
    const tw_peaks_args *args = work->step->args;
    const float *above = y ? tw_row(&work->in[0], y - 1) : nullptr, *scores = tw_row(&work->in[0], y),
                *highest = tw_row(&work->in[1], y);
    for (int x = 0; x < work->in[0].width; x++)
        if (tw_is_peak(args, above, scores, highest, x, work->in[0].width)) {
            if (cells && row < TW_MAX_TABLE_ROWS)
                tw_peak_cells(args, x, y, scores[x], cells + (size_t)row * TW_PEAK_COLUMNS);
            row++;
        }
    return row;
}

static void count_peaks(void *context, tw_part rows) {
    const frame_job *job = context;
    for (int y = rows.first; y < rows.end; y++)
        ((int *)job->results)[y] = list_peaks(job->work, y, 0, nullptr);
}

static void peaks_frame(tw_work *work) {
    const int height = work->in[0].height;
    int *counts = tw_take(work, (size_t)height, sizeof *counts);
    if (tw_is_sizing(work))
        return;
    tw_share(work, height, count_peaks, &(frame_job){work, counts});
    for (int y = 0; y < height; y++)
        if (counts[y])
            work->outcome->rows = list_peaks(work, y, work->outcome->rows, (double *)(work->outcome + 1));
}
