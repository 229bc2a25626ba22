#include "device.h"
#include "ops/registry.h"
#include "platform.h"
#include "pool.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define TW_DECLARE(name) extern const tw_operator tw_##name##_operator;
TW_OPERATORS(TW_DECLARE)

#define TW_ADDRESS(name) &tw_##name##_operator,
static const tw_operator *const built_in[] = {TW_OPERATORS(TW_ADDRESS)};

struct tw_context {
    const tw_operator *const *operators;
    int operator_count;
    tw_pool *pool;
    tw_mutex *gpu_lock;
    bool gpu_tried;
    tw_gpu gpu;
    tw_error gpu_failure;
};

tw_context *tw_context_create(void) {
    tw_context *context = calloc(1, sizeof *context);
    if (!context)
        return NULL;
    context->operators = built_in;
    context->operator_count = (int)(sizeof built_in / sizeof(const tw_operator *));
    context->pool = tw_pool_create();
    context->gpu_lock = tw_mutex_create();
    if (context->pool && context->gpu_lock)
        return context;
    tw_context_destroy(context);
    return NULL;
}

void tw_context_destroy(tw_context *context) {
    if (!context)
        return;
    tw_pool_close(context->pool);
    tw_mutex_destroy(context->gpu_lock);
    free(context);
}

int tw_operator_count(const tw_context *context) {
    return context->operator_count;
}
const tw_operator *tw_operator_at(const tw_context *context, int index) {
    return context->operators[index];
}

tw_status tw_frame_acquire(tw_context *context, tw_shape shape, tw_frame **frame, tw_error *error) {
    return tw_pool_acquire(context->pool, shape, frame, error);
}

tw_status tw_context_gpu(tw_context *context, tw_gpu *gpu, tw_error *error) {
    tw_mutex_lock(context->gpu_lock);
    if (!context->gpu_tried && tw_device_start(&context->gpu, &context->gpu_failure) == TW_OK)
        tw_pool_start_pinning(context->pool);
    context->gpu_tried = true;
    tw_mutex_unlock(context->gpu_lock);
    if (gpu)
        *gpu = context->gpu;
    if (error && context->gpu_failure.status != TW_OK)
        *error = context->gpu_failure;
    return context->gpu_failure.status;
}

tw_status tw_context_toolkit_function(tw_context *context, const char *library, const char *name,
                                      void *function, tw_error *error) {
    TW_TRY(tw_context_gpu(context, NULL, error));
    char file[64] = "";
#ifdef _WIN32
    tw_append(file, sizeof file, "%s64_%d.dll", library, tw_device_toolkit_version());
#else
    tw_append(file, sizeof file, "lib%s.so.%d", library, tw_device_toolkit_version());
#endif
    /* Never closed: the system's loader keeps one copy, and CUDA libraries do not unload cleanly. */
    void *handle = tw_library_open(file);
    if (!handle)
        return tw_fail(
            error, TW_ERROR_UNAVAILABLE,
            "%s cannot be loaded: install it from the CUDA Toolkit, or add its folder to the library path",
            file);
    void *symbol = tw_library_symbol(handle, name);
    if (!symbol)
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "%s has no function %s", file, name);
    memcpy(function, &symbol, sizeof symbol);
    return TW_OK;
}
