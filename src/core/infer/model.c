#include "model.h"

#include "session.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static tw_status fill(tw_model *model, const void *bytes, const tw_model_options *options, tw_error *error) {
    TW_TRY(tw_onnx_file_read(bytes, model->size, &model->arena, &model->file, error));
    if (options)
        model->options = *options;
    const char *folder = model->options.folder;
    if (!folder && model->file.has_external_weights)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "it keeps its weights in other files, so it needs their folder");
    if (folder)
        model->options.folder = tw_arena_copy(&model->arena, folder, strlen(folder));
    model->bytes = tw_arena_copy(&model->arena, bytes, model->size);
    model->lock = tw_mutex_create();
    return model->lock && !model->arena.exhausted ? TW_OK : tw_out_of_memory(error);
}

tw_status tw_model_create(const void *bytes, size_t size, const tw_model_options *options, tw_model **model,
                          tw_error *error) {
    *model = nullptr;
    if (size > INT32_MAX)
        return tw_fail(error, TW_ERROR_LIMIT, "an ONNX file holds less than 2 GiB");
    tw_model *made = calloc(1, sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    made->size = size;
    tw_atomic_store(&made->references, 1);
    const tw_status status = fill(made, bytes, options, error);
    if (status == TW_OK)
        *model = made;
    else
        tw_model_release(made);
    return status;
}

void tw_prepared_release(tw_prepared *prepared) {
    if (prepared && tw_atomic_add(&prepared->other_holders, -1) < 0)
        prepared->destroy(prepared);
}

static tw_prepared *exchange(tw_prepared **place, tw_prepared *prepared) {
    tw_prepared *before = *place;
    *place = prepared;
    return before;
}

void tw_plan_forget_sessions(const tw_plan *plan) {
    for (int stage = 0; stage < tw_pipeline_stage_count(tw_plan_pipeline(plan)); stage++) {
        const tw_network *network = tw_plan_network(plan, stage);
        for (int i = 0; network && i < TW_MOST_KEPT; i++) {
            tw_mutex_lock(network->model->lock);
            tw_prepared *dropped = exchange(&network->model->kept[i], nullptr);
            tw_mutex_unlock(network->model->lock);
            tw_prepared_release(dropped);
        }
    }
}

void tw_model_release(tw_model *model) {
    if (!model || tw_atomic_add(&model->references, -1) > 0)
        return;
    for (int i = 0; i < TW_MOST_KEPT; i++)
        tw_prepared_release(model->kept[i]);
    tw_mutex_destroy(model->lock);
    tw_arena_free(&model->arena);
    free(model);
}

static bool is_same_use(const tw_network *a, const tw_network *b) {
    return a->output.name == b->output.name && memcmp(&a->input.axes, &b->input.axes, sizeof(tw_axes)) == 0;
}

tw_prepared *tw_model_take(const tw_purpose *purpose) {
    tw_model *model = purpose->network.model;
    tw_prepared *taken = nullptr;
    tw_mutex_lock(model->lock);
    for (int i = 0; !taken && i < TW_MOST_KEPT; i++) {
        const tw_purpose *other = model->kept[i] ? &model->kept[i]->purpose : nullptr;
        if (other && is_same_use(&other->network, &purpose->network) && other->threads == purpose->threads &&
            other->gpu == purpose->gpu && other->exact == purpose->exact && other->kind == purpose->kind) {
            taken = model->kept[i];
            if (taken->is_shared)
                tw_atomic_add(&taken->other_holders, 1);
            else
                model->kept[i] = nullptr;
        }
    }
    tw_mutex_unlock(model->lock);
    return taken;
}

tw_prepared *tw_model_keep(tw_prepared *prepared) {
    tw_model *model = prepared->purpose.network.model;
    tw_mutex_lock(model->lock);
    for (int i = 0; prepared && i < TW_MOST_KEPT; i++)
        prepared = exchange(&model->kept[i], prepared);
    tw_mutex_unlock(model->lock);
    return prepared;
}

typedef struct foreign {
    tw_prepared prepared;
    void *own;
    void (*destroy)(void *own);
} foreign;

static void destroy_foreign(tw_prepared *prepared) {
    foreign *kept = (foreign *)prepared;
    kept->destroy(kept->own);
    free(kept);
}

void tw_network_keep(const tw_network *network, const void *kind, void *prepared,
                     void (*destroy)(void *prepared)) {
    foreign *kept = malloc(sizeof *kept);
    if (!kept) {
        destroy(prepared);
        return;
    }
    *kept = (foreign){{{*network, .kind = kind}, destroy_foreign}, prepared, destroy};
    tw_prepared_release(tw_model_keep(&kept->prepared));
}

void *tw_network_take(const tw_network *network, const void *kind) {
    foreign *kept = (foreign *)tw_model_take(&(tw_purpose){*network, .kind = kind});
    void *own = kept ? kept->own : nullptr;
    free(kept);
    return own;
}

tw_status tw_model_try(tw_network *network, tw_error *error) {
    tw_model *model = network->model;
    tw_status status = TW_OK;
    tw_mutex_lock(model->lock);
    if (is_same_use(&model->tried, network))
        network->output.axes = model->tried.output.axes;
    else
        status = tw_session_find_output_axes(network, &network->output.axes, error);
    if (status == TW_ERROR_UNAVAILABLE && model->options.find_output_axes)
        status = model->options.find_output_axes(network, &network->output.axes, error);
    if (status == TW_OK)
        model->tried = *network;
    tw_mutex_unlock(model->lock);
    return status;
}
