#include "stages.h"

#include <twinframe/network.h>

#include <stdlib.h>
#include <string.h>

void tw_pipeline_destroy(tw_pipeline *pipeline) {
    if (!pipeline)
        return;
    for (int i = 0; i < pipeline->file_count; i++)
        tw_image_free(&pipeline->files[i].image);
    for (int i = 0; pipeline->attachments && i < pipeline->stage_count; i++)
        tw_model_release(pipeline->attachments[i].model);
    tw_arena_free(&pipeline->arena);
    free(pipeline);
}

int tw_pipeline_stage_count(const tw_pipeline *pipeline) {
    return pipeline->stage_count;
}
const tw_stage *tw_pipeline_stage(const tw_pipeline *pipeline, int index) {
    return &pipeline->stages[index];
}

const tw_argument *tw_stage_argument(const tw_stage *stage, const char *name) {
    for (int i = 0; stage->op->parameters[i].name; i++)
        if (strcmp(stage->op->parameters[i].name, name) == 0)
            return &stage->arguments[i];
    return nullptr;
}

double tw_stage_number(const tw_stage *stage, const char *name) {
    const tw_argument *argument = tw_stage_argument(stage, name);
    return argument ? argument->number : 0;
}

double tw_stage_number_for(const tw_stage *stage, const char *name, tw_type type) {
    const tw_argument *argument = tw_stage_argument(stage, name);
    const char *unit = argument ? stage->op->parameters[argument - stage->arguments].unit : nullptr;
    return unit && strcmp(unit, "levels") == 0 && !argument->given
               ? argument->number * tw_type_full_scale(type) / tw_type_full_scale(TW_U8)
               : tw_stage_number(stage, name);
}

bool tw_stage_chose(const tw_stage *stage, const char *name, const char *choice) {
    const tw_argument *argument = tw_stage_argument(stage, name);
    return argument &&
           strcmp(stage->op->parameters[argument - stage->arguments].choices[argument->choice], choice) == 0;
}

int tw_pipeline_file_count(const tw_pipeline *pipeline) {
    return pipeline->file_count;
}
const char *tw_pipeline_file_path(const tw_pipeline *pipeline, int file) {
    return pipeline->files[file].path;
}
const tw_image *tw_pipeline_file_image(const tw_pipeline *pipeline, int file) {
    return &pipeline->files[file].image;
}

tw_status tw_pipeline_attach(tw_pipeline *pipeline, int file, const tw_image *image, tw_error *error) {
    if (file < 0 || file >= pipeline->file_count || pipeline->files[file].image.data)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the pipeline has no file %d that waits for its pixels",
                       file);
    tw_image *copy = &pipeline->files[file].image;
    TW_TRY(tw_image_allocate(image->shape, TW_HOST, copy, error));
    const tw_status status = tw_image_copy(image, copy, error);
    if (status != TW_OK)
        tw_image_free(copy);
    return status;
}

tw_status tw_pipeline_blame(const tw_pipeline *pipeline, int stage, const char *parameter, tw_status status,
                            tw_error *error) {
    if (!error || stage >= pipeline->stage_count)
        return status;
    const tw_stage *blamed = &pipeline->stages[stage];
    const tw_argument *argument = parameter ? tw_stage_argument(blamed, parameter) : nullptr;
    const tw_scanner scanner = {.text = pipeline->text, .error = error};
    error->stage = stage;
    return tw_scan_blame(&scanner, argument && argument->given ? argument->span.offset : blamed->span.offset,
                         status);
}
