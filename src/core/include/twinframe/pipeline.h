/* Pipeline text, parsed into stages. Once its files are attached, any thread may read a pipeline.
 *
 * Its images are numbered: 0 is the frame, 1 + i is the result of stage i, and 1 + stage count + f is
 * file f. */
#ifndef TWINFRAME_PIPELINE_H
#define TWINFRAME_PIPELINE_H

#include "context.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_STAGES = 256, TW_MAX_TEXT_BYTES = 1 << 20 };

typedef struct tw_pipeline tw_pipeline;

/* Bytes of the pipeline's text, so that an editor can change one value and keep the comments. */
typedef struct tw_span {
    int offset, length;
} tw_span;

typedef struct tw_argument {
    bool given;    /* written in the text, at `span` */
    tw_span span;  /* the value after "=", quotes included */
    int count;     /* numbers in `list`; 1 for other types; 0 when neither given nor defaulted */
    double number; /* TW_INTEGER, TW_REAL */
    const double *list;
    int choice; /* index into the parameter's choices */
    int image;
    const char *text; /* TW_PATH, TW_NAME: without quotes; NULL unless given */
} tw_argument;

typedef struct tw_stage {
    const tw_operator *op;
    tw_argument arguments[TW_MAX_PARAMETERS]; /* in the order of op->parameters */
    int input;                                /* the image that it works on */
    const char *label;                        /* its as= name, or NULL */
    tw_span span;                             /* from the operator's name to the end of its last argument */
    int line, column;
} tw_stage;

/* Parses `length` bytes of UTF-8. Text with no stage is a plain copy. */
tw_status tw_pipeline_parse(const tw_context *context, const char *text, size_t length,
                            tw_pipeline **pipeline, tw_error *error);
void tw_pipeline_destroy(tw_pipeline *pipeline);

int tw_pipeline_stage_count(const tw_pipeline *pipeline);
const tw_stage *tw_pipeline_stage(const tw_pipeline *pipeline, int index);

/* These take the name of one of the stage's parameters. */
const tw_argument *tw_stage_argument(const tw_stage *stage, const char *name);
double tw_stage_number(const tw_stage *stage, const char *name);
/* The same, or a list's first, for a stage that works on `type`: a default in levels is stated for u8, and
 * stands for the same share of any type's full scale. */
double tw_stage_number_for(const tw_stage *stage, const char *name, tw_type type);
bool tw_stage_chose(const tw_stage *stage, const char *name, const char *choice);

/* The quoted paths of images. The core opens no file: the caller loads each and attaches its pixels.
 * network.h does the same for models and labels. */
int tw_pipeline_file_count(const tw_pipeline *pipeline);
const char *tw_pipeline_file_path(const tw_pipeline *pipeline, int file);
/* Copies the pixels. Call it once for each file, before planning. */
tw_status tw_pipeline_attach(tw_pipeline *pipeline, int file, const tw_image *image, tw_error *error);
const tw_image *tw_pipeline_file_image(const tw_pipeline *pipeline, int file);

TW_END_DECLARATIONS
#endif
