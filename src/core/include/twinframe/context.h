/* A context holds the operators, the frame pool, the loaded libraries and what is known of the GPU.
 * Any thread may use it. It must outlive everything made from it, except frames. */
#ifndef TWINFRAME_CONTEXT_H
#define TWINFRAME_CONTEXT_H

#include "operator.h"

TW_BEGIN_DECLARATIONS

typedef struct tw_context tw_context;

/* Does not start CUDA. Returns NULL when memory is short. */
tw_context *tw_context_create(void);
void tw_context_destroy(tw_context *context);

int tw_operator_count(const tw_context *context);
const tw_operator *tw_operator_at(const tw_context *context, int index);

typedef struct tw_gpu {
    char name[256];
    int compute_capability; /* 90 for sm_90 */
    size_t memory_bytes, cache_bytes;
} tw_gpu;

/* Starts CUDA on the first call, which can take a second: keep it off a GUI thread. Fails with
 * TW_ERROR_UNAVAILABLE and the reason where there is no usable GPU. `gpu` may be NULL. */
tw_status tw_context_gpu(tw_context *context, tw_gpu *gpu, tw_error *error);

/* Finds a function in a CUDA Toolkit library such as "nppif" or "cublas", which is loaded on first use and
 * stays loaded. Fails with TW_ERROR_UNAVAILABLE. `function` is the address of a function pointer. */
tw_status tw_context_toolkit_function(tw_context *context, const char *library, const char *name,
                                      void *function, tw_error *error);

TW_END_DECLARATIONS
#endif
