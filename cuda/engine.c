#include <twinframe/engine.h>

static tw_status probe(tw_context *context, tw_error *error) {
    TW_TRY(tw_context_gpu(context, NULL, error));
    return tw_fail(error, TW_ERROR_UNAVAILABLE, "the cuda engine has no kernels yet");
}

const tw_engine *tw_cuda_engine(void) {
    static const tw_engine engine = {.name = "cuda", .memory = TW_DEVICE, .probe = probe};
    return &engine;
}
