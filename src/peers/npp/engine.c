#include "peers/peers.h"

#include "peers/blame.h"
#include "pieces.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STARTED, UPLOADED, COMPUTED, DOWNLOADED, FIRST_STAGE_END };

typedef struct runner {
    const tw_pipeline *pipeline;
    tw_runner_options options;
    int stage_count, image_count, event_count;
    npp_step frame; /* for what belongs to no stage: the stream, the transfers and their failures */
    npp_step *steps;
    const npp_operator *operators[TW_MAX_STAGES];
    tw_image *owned, *images; /* by the pipeline's numbering: our buffers, and the views of this run */
    cudaEvent_t events[FIRST_STAGE_END + TW_MAX_STAGES];
    tw_stage_time times[TW_MAX_STAGES];
} runner;

static const npp_operator *find_operator(const tw_stage *stage) {
    const npp_operator *const families[] = {npp_point_operators,      npp_filter_operators,
                                            npp_morphology_operators, npp_transform_operators,
                                            npp_analysis_operators,   nullptr};
    for (const npp_operator *const *family = families; *family; ++family)
        for (const npp_operator *op = *family; op->name; ++op)
            if (strcmp(op->name, stage->op->name) == 0)
                return op;
    return nullptr;
}

const char *tw_npp_note(const tw_stage *stage) {
    const npp_operator *op = find_operator(stage);
    if (op && strcmp(op->name, "threshold") == 0 && tw_stage_chose(stage, "mode", "otsu"))
        return "the histogram goes through the host";
    if (op && strcmp(op->name, "resize") == 0 && tw_stage_chose(stage, "method", "nearest"))
        return "takes the pixel nearest the centre";
    return op ? op->note : nullptr;
}

static tw_status probe(tw_context *context, tw_error *error) {
    const NppLibraryVersion *(*version)(void) = nullptr;
    TW_TRY(tw_context_gpu(context, nullptr, error));
    return tw_context_toolkit_function(context, "nppc", "nppGetLibVersion", &version, error);
}

/* Hands a step's failure to the caller, and clears it for the next run. */
static tw_status outcome(runner *self, npp_step *step, tw_error *error) {
    const tw_status status = step->error.status;
    if (status == TW_OK)
        return TW_OK;
    if (error)
        *error = step->error;
    if (step != &self->frame)
        tw_peer_blame(self->pipeline, (int)(step - self->steps), error);
    step->error.status = TW_OK;
    return status;
}

static void record(runner *self, int event) {
    npp_check_cuda(&self->frame, cudaEventRecord(self->events[event], self->frame.stream.hStream));
}

static double microseconds(runner *self, int from, int to) {
    float milliseconds = 0;
    npp_check_cuda(&self->frame, cudaEventElapsedTime(&milliseconds, self->events[from], self->events[to]));
    return 1000.0 * milliseconds;
}

static void queue_stage(runner *self, int index) {
    npp_step *step = &self->steps[index];
    step->next_buffer = 0;
    self->operators[index]->queue(step, self->images[step->stage->input], &self->images[1 + index]);
}

static bool prepare_form(runner *self, int index, int form) {
    npp_step *step = &self->steps[index];
    npp_reset(step);
    step->form = form;
    self->images[1 + index] = self->owned[1 + index];
    queue_stage(self, index);
    npp_check_cuda(step, cudaStreamSynchronize(step->stream.hStream));
    step->preparing = false;
    return npp_ok(step);
}

static double time_form(runner *self, int index) {
    double best = INFINITY, spent = 0;
    for (int turn = 0; turn < 5 && spent < 1000; ++turn) {
        record(self, UPLOADED);
        queue_stage(self, index);
        record(self, COMPUTED);
        npp_check_cuda(&self->frame, cudaEventSynchronize(self->events[COMPUTED]));
        const double time = microseconds(self, UPLOADED, COMPUTED);
        best = fmin(best, time);
        spent += time;
    }
    return best;
}

/* TWINFRAME_NPP_FORM picks a form wherever that one works. Where none does, the first's failure is reported.
 */
static tw_status prepare_stage(runner *self, int index, tw_error *error) {
    const int forms = self->operators[index]->forms;
    const char *forced = getenv("TWINFRAME_NPP_FORM");
    const long wanted = forced ? strtol(forced, nullptr, 10) : -1;
    if (wanted >= 0 && wanted < forms && prepare_form(self, index, (int)wanted))
        return TW_OK;
    int fastest = 0;
    double best = INFINITY;
    for (int form = 0; form < forms && forms > 1; ++form) {
        const double time = prepare_form(self, index, form) ? time_form(self, index) : INFINITY;
        if (time < best) {
            best = time;
            fastest = form;
        }
    }
    prepare_form(self, index, fastest);
    return outcome(self, &self->steps[index], error);
}

static tw_status open_stream(runner *self, tw_error *error) {
    npp_step *frame = &self->frame;
    NppStreamContext *stream = &frame->stream;
    int shared_bytes = 0;
    const struct {
        int *value;
        enum cudaDeviceAttr attribute;
    } facts[] = {{&stream->nMultiProcessorCount, cudaDevAttrMultiProcessorCount},
                 {&stream->nMaxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
                 {&stream->nMaxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
                 {&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock},
                 {&stream->nCudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMajor},
                 {&stream->nCudaDevAttrComputeCapabilityMinor, cudaDevAttrComputeCapabilityMinor}};
    npp_check_cuda(frame, cudaGetDevice(&stream->nCudaDeviceId));
    for (size_t i = 0; i < sizeof facts / sizeof *facts; ++i)
        npp_check_cuda(frame,
                       cudaDeviceGetAttribute(facts[i].value, facts[i].attribute, stream->nCudaDeviceId));
    stream->nSharedMemPerBlock = shared_bytes;
    stream->hStream = self->options.stream;
    if (!stream->hStream)
        npp_check_cuda(frame, cudaStreamCreateWithFlags(&stream->hStream, cudaStreamNonBlocking));
    npp_check_cuda(frame, cudaStreamGetFlags(stream->hStream, &stream->nStreamFlags));
    while (npp_ok(frame) && self->event_count < FIRST_STAGE_END + self->stage_count) {
        npp_check_cuda(frame, cudaEventCreate(&self->events[self->event_count]));
        self->event_count += npp_ok(frame);
    }
    return outcome(self, frame, error);
}

static tw_status allocate_images(runner *self, const tw_plan *plan, tw_error *error) {
    for (int i = 0; i < self->image_count; ++i) {
        TW_TRY(tw_image_allocate(tw_plan_shape(plan, i), TW_DEVICE, &self->owned[i], error));
        self->images[i] = self->owned[i];
        if (i > self->stage_count)
            npp_copy(&self->frame, *tw_pipeline_file_image(self->pipeline, i - 1 - self->stage_count),
                     self->owned[i]);
        else
            npp_clear(&self->frame, self->owned[i]);
    }
    return outcome(self, &self->frame, error);
}

static tw_status create(tw_context *context, const tw_plan *plan, const tw_runner_options *options,
                        void **state, tw_error *error) {
    runner *self = *state = calloc(1, sizeof *self);
    if (!self)
        return tw_fail(error, TW_ERROR_MEMORY, "not enough memory");
    self->pipeline = tw_plan_pipeline(plan);
    self->options = *options;
    self->stage_count = tw_pipeline_stage_count(self->pipeline);
    self->image_count = 1 + self->stage_count + tw_pipeline_file_count(self->pipeline);
    self->steps = calloc(self->stage_count + 1, sizeof *self->steps);
    self->owned = calloc(self->image_count, sizeof *self->owned);
    self->images = calloc(self->image_count, sizeof *self->images);
    if (!self->steps || !self->owned || !self->images)
        return tw_fail(error, TW_ERROR_MEMORY, "not enough memory");

    TW_TRY(open_stream(self, error));
    for (int i = 0; i < self->stage_count; ++i) {
        const tw_stage *stage = tw_pipeline_stage(self->pipeline, i);
        self->steps[i] = (npp_step){
            .context = context, .stage = stage, .images = self->images, .stream = self->frame.stream};
        self->operators[i] = find_operator(stage);
        if (!self->operators[i])
            tw_fail(&self->steps[i].error, TW_ERROR_UNSUPPORTED, "NPP has no %s", stage->op->name);
        TW_TRY(outcome(self, &self->steps[i], error));
    }
    TW_TRY(allocate_images(self, plan, error));
    for (int i = 0; i < self->stage_count; ++i)
        TW_TRY(prepare_stage(self, i, error));
    return outcome(self, &self->frame, error);
}

/* NPP's steps are ints, and it loads a pixel of four channels as one aligned value. */
static bool usable_in_place(const tw_image *view) {
    const size_t alignment = (size_t)tw_type_size(view->shape.type) * (npp_channels(*view) == 4 ? 4 : 1);
    return view->memory == TW_DEVICE && view->stride <= INT_MAX &&
           ((size_t)view->data | view->stride) % alignment == 0;
}

static tw_status queue_stages(runner *self, tw_error *error) {
    for (int i = 0; i < self->stage_count; ++i) {
        if (self->options.cancelled && self->options.cancelled(self->options.user))
            return tw_fail(error, TW_CANCELLED, "cancelled");
        queue_stage(self, i);
        TW_TRY(outcome(self, &self->steps[i], error));
        if (self->options.time_stages && i + 1 < self->stage_count)
            record(self, FIRST_STAGE_END + i);
    }
    return TW_OK;
}

static void report_stages(runner *self, tw_report *report) {
    for (int i = 0; i < self->stage_count; ++i)
        self->times[i] =
            (tw_stage_time){i, microseconds(self, i ? FIRST_STAGE_END + i - 1 : UPLOADED,
                                            i + 1 < self->stage_count ? FIRST_STAGE_END + i : COMPUTED)};
    report->stages = self->times;
}

static tw_status run(void *state, const tw_image *input, const tw_image *output, tw_report *report,
                     tw_error *error) {
    runner *self = state;
    npp_step *frame = &self->frame;
    tw_image *result = &self->images[self->stage_count];
    const bool uploads = !usable_in_place(input), downloads = !usable_in_place(output);
    memcpy(self->images, self->owned, self->image_count * sizeof *self->images);
    if (!downloads && self->stage_count > 0)
        *result = *output;
    if (uploads) {
        record(self, STARTED);
        npp_copy(frame, *input, self->images[0]);
    } else {
        self->images[0] = *input;
    }

    record(self, UPLOADED);
    const tw_status status = queue_stages(self, error);
    if (status == TW_OK && !downloads && result->data != output->data)
        npp_copy(frame, *result, *output);
    record(self, COMPUTED);
    if (status == TW_OK && downloads) {
        npp_copy(frame, *result, *output);
        record(self, DOWNLOADED);
    }
    npp_check_cuda(frame, cudaStreamSynchronize(frame->stream.hStream));
    TW_TRY(outcome(self, frame, error));
    TW_TRY(status);

    report->upload_us = uploads ? microseconds(self, STARTED, UPLOADED) : 0;
    report->compute_us = microseconds(self, UPLOADED, COMPUTED);
    report->download_us = downloads ? microseconds(self, COMPUTED, DOWNLOADED) : 0;
    if (self->options.time_stages)
        report_stages(self, report);
    return outcome(self, frame, error);
}

static void destroy(void *state) {
    runner *self = state;
    for (int i = 0; self->steps && i < self->stage_count; ++i)
        npp_reset(&self->steps[i]);
    for (int i = 0; self->owned && i < self->image_count; ++i)
        tw_image_free(&self->owned[i]);
    for (int i = 0; i < self->event_count; ++i)
        cudaEventDestroy(self->events[i]);
    if (self->frame.stream.hStream && !self->options.stream)
        cudaStreamDestroy(self->frame.stream.hStream);
    free(self->steps);
    free(self->owned);
    free(self->images);
    free(self);
}

const tw_engine *tw_npp_engine(void) {
    static const tw_engine engine = {"npp",   TW_DEVICE, probe,   create, run,
                                     nullptr, destroy,   nullptr, nullptr};
    return &engine;
}
