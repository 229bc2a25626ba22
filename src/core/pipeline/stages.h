/* A pipeline's insides, and the reading of one argument's value. */
#ifndef TWINFRAME_STAGES_H
#define TWINFRAME_STAGES_H

#include "arena.h"
#include "scanner.h"

typedef struct tw_file {
    const char *path;
    tw_image image;
} tw_file;

/* What the caller has loaded for a stage's TW_PATH argument. */
typedef struct tw_attachment {
    struct tw_model *model;
    const char **labels;
    int label_count;
} tw_attachment;

struct tw_pipeline {
    tw_arena arena;
    const char *text;
    tw_stage *stages;
    tw_file *files;
    tw_attachment *attachments; /* by stage */
    int stage_count, file_count;
};

/* Reads the value that comes next. Until the stages are counted, file f is the image -1 - f. */
tw_status tw_read_argument(tw_scanner *scanner, tw_pipeline *pipeline, const tw_parameter *parameter,
                           tw_argument *argument);

/* Gives the message that tw_fail has just written the position of a stage, or of one of its arguments. */
tw_status tw_pipeline_blame(const tw_pipeline *pipeline, int stage, const char *parameter, tw_status status,
                            tw_error *error);

#endif
