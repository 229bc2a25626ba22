#include "step.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void spell(const char *pattern, tw_shape like, char *name, size_t size) {
    static const char *const types[TW_TYPE_COUNT] = {"8u", "16u", "32f"};
    const char *type = strstr(pattern, "8u");
    if (type)
        snprintf(name, size, "%.*s%s%s", (int)(type - pattern), pattern, types[like.type], type + 2);
    else
        snprintf(name, size, "%s", pattern);
    char *layout = strstr(name, "_C");
    if (layout && (layout[2] == '1' || layout[2] == '3'))
        layout[2] = (char)('0' + tw_channel_count(like.channels));
}

void (*npp_find(npp_step *step, const char *library, const char *pattern, tw_shape like))(void) {
    npp_function wanted = {pattern, like.type, tw_channel_count(like.channels), nullptr};
    if (!npp_ok(step))
        return nullptr;
    for (const npp_function *known = step->functions; known < step->functions + step->function_count; ++known)
        if (known->pattern == pattern && known->type == wanted.type && known->channels == wanted.channels)
            return known->address;

    char name[96];
    tw_error missing;
    spell(pattern, like, name, sizeof name);
    if (tw_context_toolkit_function(step->context, library, name, &wanted.address, &missing) != TW_OK) {
        tw_fail(&step->error, TW_ERROR_UNSUPPORTED, "NPP has no %s for this format: %s",
                step->stage->op->name, missing.message);
        return nullptr;
    }
    if (step->function_count < NPP_MAX_FUNCTIONS)
        step->functions[step->function_count++] = wanted;
    return wanted.address;
}

void npp_check(npp_step *step, const char *name, NppStatus status) {
    /* Positive values are warnings. What NPP refuses on blank images is a case that it lacks. */
    if (status < NPP_SUCCESS)
        tw_fail(&step->error, step->preparing ? TW_ERROR_UNSUPPORTED : TW_ERROR_RUN,
                "NPP cannot run this %s: %.*s returned %d", step->stage->op->name, (int)strcspn(name, "_"),
                name, status);
}

void npp_check_cuda(npp_step *step, cudaError_t status) {
    if (status != cudaSuccess && npp_ok(step)) {
        cudaGetLastError();
        tw_fail(&step->error, status == cudaErrorMemoryAllocation ? TW_ERROR_MEMORY : TW_ERROR_RUN,
                "CUDA: %s", cudaGetErrorString(status));
    }
}

bool npp_require(npp_step *step, bool can, const char *limit) {
    if (!can && npp_ok(step))
        tw_fail(&step->error, TW_ERROR_UNSUPPORTED, "NPP has %s only %s", step->stage->op->name, limit);
    return npp_ok(step);
}

void *npp_bytes(npp_step *step, size_t size, tw_memory memory) {
    if (!npp_require(step, step->next_buffer < NPP_MAX_BUFFERS, "with fewer buffers"))
        return nullptr;
    npp_buffer *buffer = &step->buffers[step->next_buffer++];
    if (!buffer->data) {
        buffer->memory = memory;
        size = size ? size : 1;
        npp_check_cuda(step, memory == TW_HOST ? cudaMallocHost(&buffer->data, size)
                                               : cudaMalloc(&buffer->data, size));
    }
    return buffer->data;
}

tw_image npp_scratch(npp_step *step, tw_shape shape) {
    const size_t stride = (tw_shape_row_bytes(shape) + 255) / 256 * 256;
    return (tw_image){npp_bytes(step, stride * tw_shape_rows(shape), TW_DEVICE), stride, shape, TW_DEVICE};
}

void *npp_constant(npp_step *step, size_t size,
                   void (*fill)(const npp_step *step, void *host, const void *user), const void *user) {
    void *device = npp_bytes(step, size, TW_DEVICE);
    if (!device || !step->preparing)
        return device;
    void *host = malloc(size);
    if (!host) {
        tw_fail(&step->error, TW_ERROR_MEMORY, "not enough memory");
        return nullptr;
    }
    fill(step, host, user);
    npp_check_cuda(step, cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, step->stream.hStream));
    npp_check_cuda(step, cudaStreamSynchronize(step->stream.hStream));
    free(host);
    return device;
}

void npp_reset(npp_step *step) {
    for (npp_buffer *buffer = step->buffers; buffer < step->buffers + NPP_MAX_BUFFERS && buffer->data;
         ++buffer) {
        (buffer->memory == TW_HOST ? cudaFreeHost : cudaFree)(buffer->data);
        buffer->data = nullptr;
    }
    step->function_count = 0;
    step->preparing = true;
    step->error.status = TW_OK;
}

double npp_number(const npp_step *step, const char *name) {
    return tw_stage_number_for(step->stage, name, step->images[step->stage->input].shape.type);
}

double npp_number_or(const npp_step *step, const char *name, double fallback) {
    const tw_argument *argument = tw_stage_argument(step->stage, name);
    return argument->count > 0 ? npp_number(step, name) : fallback;
}

bool npp_chose(const npp_step *step, const char *name, const char *choice) {
    return tw_stage_chose(step->stage, name, choice);
}

tw_image npp_operand(const npp_step *step, const char *name) {
    return step->images[tw_stage_argument(step->stage, name)->image];
}

void npp_per_channel(const npp_step *step, const char *name, tw_channels order, double values[4]) {
    const tw_argument *given = tw_stage_argument(step->stage, name);
    for (int c = 0; c < (given->count == 1 ? 4 : given->count); ++c)
        values[c] = given->count == 1 ? npp_number(step, name) : given->list[c];
    if (tw_is_blue_first(order)) {
        const double red = values[0];
        values[0] = values[2];
        values[2] = red;
    }
}
