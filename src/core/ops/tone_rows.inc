/* Point work that changes the type or the layout, or reads more than two images. */
#include "ops/arithmetic.h"

static void convert_rows(tw_work *work) {
    const tw_convert_args args = *(const tw_convert_args *)work->step->args;
    const int count = samples_in_row(&work->out);
    for (int y = work->top; y < work->bottom; y++) {
        const sample *in = tw_row(&work->in[0], y);
        void *out = tw_row(&work->out, y);
        if (work->out.type == TW_U8)
            for (int i = 0; i < count; i++)
                ((uint8_t *)out)[i] =
                    (uint8_t)tw_round(tw_clamp_float(tw_convert_value(args, in[i]), 0, 255));
        else if (work->out.type == TW_U16)
            for (int i = 0; i < count; i++)
                ((uint16_t *)out)[i] =
                    (uint16_t)tw_round(tw_clamp_float(tw_convert_value(args, in[i]), 0, 65535));
        else
            for (int i = 0; i < count; i++)
                ((float *)out)[i] = tw_convert_value(args, in[i]);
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

static void sum_spans(void *context, tw_part rows) {
    const frame_job *job = context;
    const tw_plane *dark = &job->work->in[0], *flat = &job->work->in[1];
    double(*row_sums)[4] = job->results;
    for (int y = rows.first; y < rows.end; y++) {
        const sample *dark_row = tw_row(dark, y), *flat_row = tw_row(flat, y);
        for (int c = 0; c < dark->channels; c++) {
            int64_t whole = 0;
            double real = 0;
            for (int i = c; i < samples_in_row(dark); i += dark->channels) {
                if (TW_IS_FLOAT)
                    real += tw_flat_span(dark_row[i], flat_row[i]);
                else
                    whole += (int64_t)tw_flat_span(dark_row[i], flat_row[i]);
            }
            row_sums[y][c] = real + (double)whole;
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
