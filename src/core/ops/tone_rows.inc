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
            weigh_rows(scaled, false, TW_SAMPLE_TYPE, TW_U8, out, count);
        else if (work->out.type == TW_U16)
            weigh_rows(scaled, false, TW_SAMPLE_TYPE, TW_U16, out, count);
        else
            weigh_into_floats(scaled, out, count);
    }
}

static void tensor_rows(tw_work *work) {
    const tw_tensor_args *args = work->step->args;
    const int width = work->out.width, height = work->in[0].height;
    for (int y = work->top; y < work->bottom; y++) {
        const tw_convert_args plane = args->planes[y / height];
        const sample *in = tw_row(&work->in[0], y % height);
        float *out = tw_row(&work->out, y);
        for (int left = 0; left < width; left += CHUNK) {
            const int count = tw_min(CHUNK, width - left), channels = work->in[0].channels;
            alignas(64) channel_chunk apart[4];
            split_channels(in + left * channels, channels, apart, count);
            const void *own = channels == 1 ? in + left : apart[args->source_channel[y / height]];
            weigh_into_floats(scaled_row(&own, &plane.scale, plane.offset), out + left, count);
        }
    }
}

/* Integers may be summed in any order. Each lane keeps to one channel, of 1, 3 or 4. */
static void sum_whole_spans(const sample *dark, const sample *flat, int channels, int count, double sums[4]) {
    enum { LANES = 96 };
    uint32_t lanes[LANES] = {0};
    for (size_t i = 0; i < (size_t)count; i += LANES) {
        sample spans[LANES] = {0};
        for (int k = 0, end = tw_min(LANES, count - (int)i); k < end; k++)
            spans[k] = tw_subtract_sample(nullptr, (flat + i)[k], (dark + i)[k]);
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
    double (*row_sums)[4] = job->results;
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
    double (*row_sums)[4] = tw_take(work, (size_t)height, sizeof *row_sums);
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

/* Pieces of whole pixels, small enough that memory is never long idle. */
enum { FLAT_PIECE = 6 * BLOCK };

static void flat_field_rows(tw_work *work) {
    if (tw_is_sizing(work))
        return;
    alignas(64) float means[FLAT_PIECE], wide[3][FLAT_PIECE];
    for (int i = 0; i < FLAT_PIECE; i += work->out.channels)
        for (int c = 0; c < work->out.channels; c++)
            means[i + c] = ((const float *)work->in[3].data)[c];
    const int whole_count = samples_in_row(&work->out);
    for (int y = work->top; y < work->bottom; y++) {
        for (int left = 0; left < whole_count; left += FLAT_PIECE) {
            const int count = tw_min(FLAT_PIECE, whole_count - left);
            sample *out = (sample *)tw_row(&work->out, y) + left;
            const float *in[3];
            for (int k = 0; k < 3; k++) {
                const sample *row = (const sample *)tw_row(&work->in[k], y) + left;
                if (!TW_IS_FLOAT)
                    widen_samples(row, wide[k], count, row + count);
                in[k] = TW_IS_FLOAT ? (const float *)row : wide[k];
            }
            float *values = TW_IS_FLOAT ? (float *)out : wide[0];
            TW_INDEPENDENT
            for (int i = 0; i < count; i++)
                values[i] = tw_flat_field_value(in[0][i] - in[1][i], in[2][i] - in[1][i], means[i]);
            if (!TW_IS_FLOAT)
                saturate_floats(values, out, count, out + count);
        }
        restore_alpha(work, y);
    }
}
