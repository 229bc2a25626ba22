#include "catalogue.h"
#include "device.h"
#include "platform.h"
#include "platform_threads.h"
#include "pool.h"
#include "text.h"

#include <twinframe/gpu.h>

#include <stdlib.h>
#include <string.h>

struct tw_context {
    tw_catalogue *catalogue;
    tw_pool *pool;
    tw_mutex *gpu_lock;
    tw_atomic chosen_gpu;
    bool gpu_tried;
    tw_gpu gpu;
    tw_error gpu_failure;
};

tw_context *tw_context_create(void) {
    tw_context *context = calloc(1, sizeof *context);
    if (!context)
        return nullptr;
    context->catalogue = tw_catalogue_create();
    context->pool = tw_pool_create();
    context->gpu_lock = tw_mutex_create();
    tw_atomic_store(&context->chosen_gpu, -1);
    if (context->catalogue && context->pool && context->gpu_lock)
        return context;
    tw_context_destroy(context);
    return nullptr;
}

void tw_context_destroy(tw_context *context) {
    if (!context)
        return;
    tw_pool_close(context->pool);
    tw_mutex_destroy(context->gpu_lock);
    tw_catalogue_destroy(context->catalogue);
    free(context);
}

int tw_operator_count(const tw_context *context) {
    return tw_catalogue_count(context->catalogue);
}
const tw_operator *tw_operator_at(const tw_context *context, int index) {
    return tw_catalogue_at(context->catalogue, index);
}

tw_status tw_context_add_plugin(tw_context *context, const tw_plugin *plugin, tw_error *error) {
    return tw_catalogue_add(context->catalogue, plugin, error);
}

tw_status tw_frame_acquire(tw_context *context, tw_shape shape, tw_frame **frame, tw_error *error) {
    /* Pinning would otherwise start GPU 0 as well. */
    tw_device_use(tw_context_chosen_gpu(context));
    return tw_pool_acquire(context->pool, shape, frame, error);
}

tw_status tw_context_gpu(tw_context *context, tw_gpu *gpu, tw_error *error) {
    tw_mutex_lock(context->gpu_lock);
    const int chosen = tw_context_chosen_gpu(context);
    if (!context->gpu_tried && tw_device_start(chosen, &context->gpu, &context->gpu_failure) == TW_OK)
        tw_pool_start_pinning(context->pool);
    context->gpu_tried = true;
    const tw_status status = context->gpu_failure.status;
    if (gpu)
        *gpu = context->gpu;
    if (error && status != TW_OK)
        *error = context->gpu_failure;
    tw_mutex_unlock(context->gpu_lock);
    if (status == TW_OK)
        tw_device_use(chosen);
    return status;
}

tw_status tw_context_choose_gpu(tw_context *context, int index, tw_error *error) {
    if (index < 0)
        return tw_fail(error, TW_ERROR_ARGUMENT, "GPUs are numbered from 0");
    tw_mutex_lock(context->gpu_lock);
    tw_atomic_store(&context->chosen_gpu, index);
    context->gpu_tried = false;
    context->gpu = (tw_gpu){0};
    context->gpu_failure = (tw_error){0};
    tw_mutex_unlock(context->gpu_lock);
    return tw_context_gpu(context, nullptr, error);
}

int tw_context_chosen_gpu(const tw_context *context) {
    return (int)tw_atomic_load(&context->chosen_gpu);
}

tw_status tw_context_toolkit_function(tw_context *context, const char *library, const char *name,
                                      void *function, tw_error *error) {
    TW_TRY(tw_context_gpu(context, nullptr, error));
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
