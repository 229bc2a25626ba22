/* Neural networks: the model of an `infer` stage, the labels of `classify` and `detect`, and ONNX Runtime. */
#ifndef TWINFRAME_NETWORK_H
#define TWINFRAME_NETWORK_H

#include "plan.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_DETECTIONS = 10000 };

/* An ONNX file's contents. It is reference-counted, and any thread may use it. It keeps a few of the sessions
 * that its runners have left, so pipelines that share one model prepare quickly; on a GPU they take turns in
 * one. */
typedef struct tw_model tw_model;

/* ONNX's own numbers for the types of a tensor's elements. */
typedef enum tw_element {
    TW_ELEMENT_UNDEFINED = 0,
    TW_ELEMENT_F32 = 1,
    TW_ELEMENT_U8 = 2,
    TW_ELEMENT_I32 = 6,
    TW_ELEMENT_I64 = 7,
    TW_ELEMENT_BOOL = 9,
    TW_ELEMENT_F16 = 10,
    TW_ELEMENT_F64 = 11
} tw_element;

typedef struct tw_port {
    const char *name;
    tw_element element;
    tw_axes axes;
    bool channels_last; /* a picture as 1xHxWxC */
} tw_port;

/* A model as one stage uses it. */
typedef struct tw_network {
    tw_model *model;
    const void *bytes;
    size_t size;
    bool has_external_weights;
    tw_port input, output;
} tw_network;

typedef struct tw_model_options {
    const char *folder; /* in which weights that the model keeps in other files are found */
    /* Runs a network once, for the output sizes that its file leaves open. It is asked only where ONNX
     * Runtime is missing. */
    tw_status (*find_output_axes)(const tw_network *network, tw_axes *axes, tw_error *error);
} tw_model_options;

/* Copies the bytes, and refuses those that are no model of one picture. `options` may be NULL. */
tw_status tw_model_create(const void *bytes, size_t size, const tw_model_options *options, tw_model **model,
                          tw_error *error);
void tw_model_release(tw_model *model); /* NULL is ignored */

/* Before planning, load the file that each TW_PATH argument names and attach it to its stage. */
tw_status tw_pipeline_attach_model(tw_pipeline *pipeline, int stage, tw_model *model, tw_error *error);
/* Copies UTF-8 text with a class's name on each line. */
tw_status tw_pipeline_attach_labels(tw_pipeline *pipeline, int stage, const char *text, size_t length,
                                    tw_error *error);
/* Ends with NULL; NULL where the stage has none. */
const char *const *tw_pipeline_labels(const tw_pipeline *pipeline, int stage);

/* NULL unless the stage is `infer`. */
const tw_network *tw_plan_network(const tw_plan *plan, int stage);

/* For an engine of your own: the model keeps what a runner has prepared, until the next takes it or it is
 * destroyed. `kind` is any address that stands for the engine. Taking gives NULL where nothing is kept. */
void tw_network_keep(const tw_network *network, const void *kind, void *prepared,
                     void (*destroy)(void *prepared));
void *tw_network_take(const tw_network *network, const void *kind);

/* Where an image lies in the frame, after the stages that scale, pad and crop. Pixel edges are whole numbers.
 * A network's output that is no picture has the place of the network's input. */
typedef struct tw_placement {
    int frame; /* the image that stands for it: 0, or the result of the last stage that turned or bent it */
    double x, y, scale_x, scale_y;   /* its point (u, v) is the frame's (x + u * scale_x, y + v * scale_y) */
    double left, top, right, bottom; /* the part of the frame that it shows */
} tw_placement;
tw_placement tw_plan_placement(const tw_plan *plan, int image);

typedef struct tw_onnx_runtime {
    char version[32];
    char providers[256]; /* "CUDA, CPU" */
} tw_onnx_runtime;

/* These load it, and fail with TW_ERROR_UNAVAILABLE and the reason. The second also loads its CUDA provider
 * and what that needs. */
tw_status tw_onnx_runtime_describe(tw_onnx_runtime *runtime, tw_error *error);
tw_status tw_onnx_runtime_check_cuda(tw_error *error);

TW_END_DECLARATIONS
#endif
