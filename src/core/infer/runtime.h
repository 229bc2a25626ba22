/* ONNX Runtime's library, which is loaded on first use. Include this only under TW_HAVE_ONNXRUNTIME. */
#ifndef TWINFRAME_INFER_RUNTIME_H
#define TWINFRAME_INFER_RUNTIME_H

#include <twinframe/status.h>

#include <onnxruntime_c_api.h>

TW_BEGIN_DECLARATIONS

typedef struct tw_runtime {
    const OrtApi *api;
    OrtEnv *environment;
    const char *version;
} tw_runtime;

/* Fails with TW_ERROR_UNAVAILABLE. Nothing is to be released: its providers do not unload cleanly. */
tw_status tw_runtime_load(tw_runtime *runtime, tw_error *error);

/* Releases `result`, and words it for a user. */
tw_status tw_runtime_status(const OrtApi *api, OrtStatus *result, tw_error *error);
/* Needs `api` and `error` in scope. */
#define TW_ORT_TRY(call) TW_TRY(tw_runtime_status(api, api->call, error))

typedef struct tw_cuda_choices {
    int gpu;
    void *stream;
    bool exact, interleaves;
} tw_cuda_choices;

/* Has a session run on the GPU. Fails with TW_ERROR_UNAVAILABLE, and names what is missing. */
tw_status tw_runtime_use_cuda(const OrtApi *api, OrtSessionOptions *options, tw_cuda_choices choices,
                              tw_error *error);

TW_END_DECLARATIONS
#endif
