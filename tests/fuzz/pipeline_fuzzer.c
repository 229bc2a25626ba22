/* For libFuzzer, through scripts/fuzz: any bytes as a pipeline's text, parsed and then planned. */
#include <twinframe/twinframe.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "Not so: %s\n", #condition), abort()))

static void check_refusal(tw_status status, const tw_error *error, size_t size) {
    REQUIRE(status == error->status && (status == TW_ERROR_PIPELINE || status == TW_ERROR_LIMIT));
    REQUIRE(error->message[0] && memchr(error->message, 0, sizeof error->message));
    REQUIRE(error->line >= 1 && error->column >= 1 &&
            (size_t)error->line + (size_t)error->column <= size + 2);
}

static bool lies_within(tw_span inner, tw_span outer) {
    return inner.length > 0 && inner.offset >= outer.offset &&
           inner.offset + inner.length <= outer.offset + outer.length;
}

/* An editor cuts the text by these spans, and the planner trusts the images' numbers. */
static void check_stages(const tw_pipeline *pipeline, size_t size) {
    const int count = tw_pipeline_stage_count(pipeline), files = tw_pipeline_file_count(pipeline);
    for (int i = 0; i < count; i++) {
        const tw_stage *stage = tw_pipeline_stage(pipeline, i);
        REQUIRE(lies_within(stage->span, (tw_span){0, (int)size}));
        REQUIRE((stage->input >= 0 && stage->input <= i) ||
                (stage->input > count && stage->input <= count + files));
        for (int j = 0; j < tw_parameter_count(stage->op); j++)
            REQUIRE(!stage->arguments[j].given || lies_within(stage->arguments[j].span, stage->span));
    }
}

static void plan_for(tw_pipeline *pipeline, size_t size) {
    static float pixels[3 * 5 * 4] = {0.5F, 0.25F};
    const tw_shape shape = {5, 3, (tw_type)(size % TW_TYPE_COUNT),
                            (tw_channels)(size / TW_TYPE_COUNT % TW_CHANNELS_COUNT), false};
    const tw_image image = {pixels, tw_shape_row_bytes(shape), shape, TW_HOST, false};
    for (int file = 0; file < tw_pipeline_file_count(pipeline); file++)
        REQUIRE(tw_pipeline_attach(pipeline, file, &image, nullptr) == TW_OK);
    tw_plan *plan = nullptr;
    tw_error error;
    const tw_status status = tw_plan_create(pipeline, shape, nullptr, &plan, &error);
    if (status == TW_OK)
        REQUIRE(tw_shape_check(tw_plan_output(plan), nullptr) == TW_OK);
    else
        check_refusal(status, &error, size);
    tw_plan_destroy(plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static tw_context *context;
    if (!context)
        context = tw_context_create();
    tw_pipeline *pipeline = nullptr;
    tw_error error;
    const tw_status status = tw_pipeline_parse(context, (const char *)bytes, size, &pipeline, &error);
    if (status != TW_OK) {
        check_refusal(status, &error, size);
        return 0;
    }
    check_stages(pipeline, size);
    plan_for(pipeline, size);
    tw_pipeline_destroy(pipeline);
    return 0;
}
