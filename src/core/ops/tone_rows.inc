/* Point work that changes the type or the layout, or reads more than two images. */
#include "ops/arithmetic.h"

static void convert_rows(tw_work *work) {
    const tw_convert_args args = *(const tw_convert_args *)work->step->args;
    const int count = samples_in_row(&work->out);
    for (int y = work->top; y < work->bottom; y++) {
        const void *in = tw_row(&work->in[0], y);
        const weighted_rows scaled = scaled_row(&in, &args.scale, args.offset);
        void *out = tw_row(&work->out, y);
        if (work->out.type == TW_U8)
            weigh_rows(scaled, TW_SAMPLE_TYPE, TW_U8, out, count);
        else if (work->out.type == TW_U16)
            weigh_rows(scaled, TW_SAMPLE_TYPE, TW_U16, out, count);
        else
            weigh_into_floats(scaled, out, count);
    }
}

static void tensor_rows(tw_work *work) {
    const tw_tensor_args *args = work->step->args;
    const int width = work->out.width, height = work->in[0].height;
    for (int y = work->top; y < work->bottom; y++) {
        const tw_convert_args plane = args->planes[y / height];
        const sample *in =
            (const sample *)tw_row(&work->in[0], y % height) + args->source_channel[y / height];
        float *out = tw_row(&work->out, y);
        TW_BY_CHANNELS(work->in[0].channels, TW_INDEPENDENT for (int x = 0; x < width; x++) out[x] =
                                                 tw_convert_value(plane, in[x * channels]));
    }
}

/* Integers may be summed in any order. Each lane keeps to one channel, of 1, 3 or 4. */
static void sum_whole_spans(const sample *dark, const sample *flat, int channels, int count, double sums[4]) {
    enum { LANES = 96 };
    uint32_t lanes[LANES] = {0};
    for (size_t i = 0; i < (size_t)count; i += LANES) {
        sample spans[LANES] = {0};
        for (int k = 0, end = tw_min(LANES, count - (int)i); k < end; k++)
            spans[k] = tw_subtract_sample(NULL, (flat + i)[k], (dark + i)[k]);
        for (int k = 0; k < LANES; k++)
            lanes[k] += (uint32_t)spans[k];
    }
    for (int c = 0; c < channels; c++) {
        uint64_t sum = 0;
        for (int k = c; k < LANES; k += channels)
            sum += lanes[k];
        sums[c] = (double)sum;
    }
}

static void sum_spans(void *context, tw_part rows) {
    const frame_job *job = context;
    const tw_plane *dark = &job->work->in[0], *flat = &job->work->in[1];
    double(*row_sums)[4] = job->results;
    for (int y = rows.first; y < rows.end; y++) {
        const sample *dark_row = tw_row(dark, y), *flat_row = tw_row(flat, y);
        if (!TW_IS_FLOAT)
            sum_whole_spans(dark_row, flat_row, dark->channels, samples_in_row(dark), row_sums[y]);
        for (int c = 0; TW_IS_FLOAT && c < dark->channels; c++) {
            double sum = 0;
            for (int i = c; i < samples_in_row(dark); i += dark->channels)
                sum += tw_flat_span(dark_row[i], flat_row[i]);
            row_sums[y][c] = sum;
        }
    }
}

static void mean_span_frame(tw_work *work) {
    const tw_plane *dark = &work->in[0];
    const int height = dark->height;
    /* Summed row by row, and then in order, so that the threads' number cannot change a float's rounding. */
    double(*row_sums)[4] = tw_take(work, (size_t)height, sizeof *row_sums);
    if (tw_is_sizing(work))
        return;
    tw_share(work, height, sum_spans, &(frame_job){work, row_sums});
    for (int c = 0; c < dark->channels; c++) {
        double sum = 0;
        for (int y = 0; y < height; y++)
            sum += row_sums[y][c];
        ((float *)work->out.data)[c] = (float)(sum / ((double)dark->width * height));
    }
}

static void flat_field_rows(tw_work *work) {
    const int count = samples_in_row(&work->out);
    float *means = tw_take(work, (size_t)count, sizeof *means);
    for (int y = work->top; y < work->bottom; y++) {
        for (int i = 0; y == work->top && !work->resumes && i < count; i++)
            means[i] = ((const float *)work->in[3].data)[i % work->out.channels];
        const sample *in = tw_row(&work->in[0], y), *dark = tw_row(&work->in[1], y),
                     *flat = tw_row(&work->in[2], y);
        sample *out = tw_row(&work->out, y);
        TW_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = tw_flat_field_sample(in[i], dark[i], flat[i], means[i]);
        restore_alpha(work, y);
    }
}
