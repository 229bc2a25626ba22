/* The frame rate of the cuda engine with several frames in flight. */
#include "device.h"
#include "layout.h"
#include "reference.h"
#include "rotation.h"

#include <twinframe/measure.h>

enum {
    /* With three or four, a frame that is as large down as up gets under 80% of the bus. */
    IN_FLIGHT = 6,
    FRAMES_A_SAMPLE = 4 * IN_FLIGHT,
    FEWEST_SAMPLES = 3,
    MOST_SAMPLES = 200,
    HOST_CACHE_BYTES = 32 << 20
};

typedef struct stream {
    tw_runner *runners[IN_FLIGHT];
    tw_rotation rotation;
    tw_image reference, latest;
} stream;

static tw_status start_next(stream *s, tw_runner *runner, tw_error *error) {
    tw_image input;
    tw_rotation_next(&s->rotation, &input, &s->latest);
    return tw_runner_start(runner, &input, &s->latest, error);
}

static tw_status fill(stream *s, tw_context *context, const tw_plan *plan, const tw_image *frame,
                      tw_error *error) {
    for (int i = 0; i < IN_FLIGHT; i++)
        TW_TRY(tw_runner_create(context, tw_cuda_engine(), plan, nullptr, &s->runners[i], error));
    /* A rotation holds three caches' worth, so this gives each frame in flight a pair of its own. */
    const size_t pair_bytes = tw_shape_bytes(frame->shape) + tw_shape_bytes(tw_plan_output(plan)),
                 cache_bytes = pair_bytes * IN_FLIGHT / 3;
    TW_TRY(tw_rotation_create(plan, frame, TW_HOST,
                              cache_bytes > HOST_CACHE_BYTES ? cache_bytes : HOST_CACHE_BYTES, &s->rotation,
                              error));
    tw_rotation_pin(&s->rotation);
    for (int i = 0; i < IN_FLIGHT; i++)
        TW_TRY(start_next(s, s->runners[i], error));
    return TW_OK;
}

static tw_status sample(stream *s, double seconds, tw_summary *frame_us, tw_error *error) {
    double samples[1 + MOST_SAMPLES];
    const double began = tw_now_us();
    int count = 0;
    while (count <= FEWEST_SAMPLES || (count <= MOST_SAMPLES && tw_now_us() - began < seconds * 1e6)) {
        const double start = tw_now_us();
        for (int i = 0; i < FRAMES_A_SAMPLE; i++) {
            TW_TRY(tw_runner_finish(s->runners[i % IN_FLIGHT], nullptr, error));
            TW_TRY(start_next(s, s->runners[i % IN_FLIGHT], error));
        }
        samples[count++] = (tw_now_us() - start) / FRAMES_A_SAMPLE;
    }
    for (int i = 0; i < IN_FLIGHT; i++)
        TW_TRY(tw_runner_finish(s->runners[i], nullptr, error));
    /* The first holds the start-up. */
    *frame_us = tw_summarize(samples + 1, count - 1);
    return TW_OK;
}

static size_t pixel_bytes(tw_shape shape) {
    return tw_shape_row_bytes(shape) * (size_t)tw_shape_rows(shape);
}

static tw_status measure(stream *s, tw_context *context, const tw_plan *plan, const tw_image *frame,
                         double seconds, tw_stream_measurement *measurement, tw_error *error) {
    TW_TRY(tw_context_gpu(context, nullptr, error));
    TW_TRY(tw_make_reference(context, plan, frame, nullptr, &s->reference, error));
    TW_TRY(fill(s, context, plan, frame, error));
    TW_TRY(sample(s, seconds, &measurement->frame_us, error));
    measurement->difference = tw_image_difference(&s->reference, &s->latest, 0);
    return tw_device_time_bus(context, pixel_bytes(frame->shape), pixel_bytes(s->latest.shape),
                              FRAMES_A_SAMPLE, &measurement->bus_us, error);
}

tw_status tw_measure_stream(tw_context *context, const tw_plan *plan, const tw_image *frame, double seconds,
                            tw_stream_measurement *measurement, tw_error *error) {
    stream s = {nullptr};
    const tw_status status = measure(&s, context, plan, frame, seconds, measurement, error);
    for (int i = 0; i < IN_FLIGHT; i++)
        tw_runner_destroy(s.runners[i]);
    tw_rotation_destroy(&s.rotation);
    tw_image_free(&s.reference);
    return status;
}
