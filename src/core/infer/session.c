#include "session.h"

#ifdef TW_HAVE_ONNXRUNTIME
#include "runtime.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

struct tw_session {
    tw_runtime runtime;
    tw_network network;
    OrtSessionOptions *options;
    OrtSession *session;
    OrtMemoryInfo *memory;
    OrtValue *input, *output;
    OrtIoBinding *binding;
    OrtRunOptions *unwaiting;
};

/* With every size known, what a model computes about shapes is done once, and not on the CPU in each run. */
static tw_status fix_open_sizes(const tw_session *s, tw_error *error) {
    const OrtApi *api = s->runtime.api;
    const char *const *names = s->network.model->file.input.size_names;
    const tw_axes *axes = &s->network.input.axes;
    for (int i = 0; i < axes->count; i++) {
        bool is_clear = names[i] != nullptr;
        for (int j = 0; is_clear && j < axes->count; j++)
            is_clear = !names[j] || strcmp(names[i], names[j]) != 0 || axes->sizes[i] == axes->sizes[j];
        if (is_clear)
            TW_ORT_TRY(AddFreeDimensionOverrideByName(s->options, names[i], axes->sizes[i]));
    }
    return TW_OK;
}

static tw_status choose_options(tw_session *s, const tw_purpose *purpose, tw_session_place place,
                                tw_error *error) {
    const OrtApi *api = s->runtime.api;
    const tw_model *model = s->network.model;
    TW_ORT_TRY(CreateSessionOptions(&s->options));
    /* Only one that has no node on the CPU interleaves. */
    TW_ORT_TRY(SetIntraOpNumThreads(s->options, place.interleaves ? 1 : purpose->threads));
    /* Its threads would otherwise spin through the next stage, and through another engine's turn. */
    TW_ORT_TRY(AddSessionConfigEntry(s->options, "session.force_spinning_stop", "1"));
    if (model->file.has_external_weights)
        TW_ORT_TRY(AddSessionConfigEntry(s->options, "session.model_external_initializers_file_folder_path",
                                         model->options.folder));
    TW_TRY(fix_open_sizes(s, error));
    if (purpose->gpu < 0)
        return TW_OK;
    TW_ORT_TRY(AddSessionConfigEntry(s->options, "session.record_ep_graph_assignment_info", "1"));
    return tw_runtime_use_cuda(
        api, s->options, (tw_cuda_choices){purpose->gpu, place.stream, purpose->exact, place.interleaves},
        error);
}

static tw_status wrap(const tw_session *s, const tw_port *port, void *data, OrtValue **value,
                      tw_error *error) {
    const OrtApi *api = s->runtime.api;
    int64_t sizes[TW_MAX_AXES];
    for (int i = 0; i < port->axes.count; i++)
        sizes[i] = port->axes.sizes[i];
    TW_ORT_TRY(CreateTensorWithDataAsOrtValue(s->memory, data, tw_port_bytes(port), sizes,
                                              (size_t)port->axes.count,
                                              (ONNXTensorElementDataType)port->element, value));
    return TW_OK;
}

tw_status tw_session_create(const tw_purpose *purpose, tw_session_place place, tw_session **session,
                            tw_error *error) {
    tw_session *s = *session = calloc(1, sizeof *s);
    if (!s)
        return tw_out_of_memory(error);
    s->network = purpose->network;
    TW_TRY(tw_runtime_load(&s->runtime, error));
    const OrtApi *api = s->runtime.api;
    TW_TRY(choose_options(s, purpose, place, error));
    TW_ORT_TRY(CreateSessionFromArray(s->runtime.environment, s->network.bytes, s->network.size, s->options,
                                      &s->session));
    const bool on_gpu = purpose->gpu >= 0;
    TW_ORT_TRY(CreateMemoryInfo(on_gpu ? "Cuda" : "Cpu", OrtDeviceAllocator, on_gpu ? purpose->gpu : 0,
                                OrtMemTypeDefault, &s->memory));
    TW_TRY(wrap(s, &s->network.input, place.input, &s->input, error));
    /* Without a place for the output it is only to be tried. */
    if (!place.output)
        return TW_OK;
    TW_TRY(wrap(s, &s->network.output, place.output, &s->output, error));
    TW_ORT_TRY(CreateIoBinding(s->session, &s->binding));
    TW_ORT_TRY(BindOutput(s->binding, s->network.output.name, s->output));
    TW_ORT_TRY(CreateRunOptions(&s->unwaiting));
    TW_ORT_TRY(AddRunConfigEntry(s->unwaiting, "disable_synchronize_execution_providers", "1"));
    return TW_OK;
}

void tw_session_destroy(tw_session *s) {
    const OrtApi *api = s ? s->runtime.api : nullptr;
    if (api) {
        api->ReleaseRunOptions(s->unwaiting);
        api->ReleaseIoBinding(s->binding);
        api->ReleaseValue(s->input);
        api->ReleaseValue(s->output);
        api->ReleaseMemoryInfo(s->memory);
        api->ReleaseSession(s->session);
        api->ReleaseSessionOptions(s->options);
    }
    free(s);
}

tw_status tw_session_run(tw_session *s, bool only_queues, tw_error *error) {
    const OrtApi *api = s->runtime.api;
    /* Where the first node is on another device, binding is what copies the input there. */
    if (!only_queues)
        TW_ORT_TRY(BindInput(s->binding, s->network.input.name, s->input));
    OrtStatus *result = api->RunWithBinding(s->session, only_queues ? s->unwaiting : nullptr, s->binding);
    const char *message = result ? api->GetErrorMessage(result) : "";
    /* Releases word it differently. */
    if (!strstr(message, "shape verification failed") && !strstr(message, "but the computed output shape"))
        return tw_runtime_status(api, result, error);
    api->ReleaseStatus(result);
    return tw_fail(error, TW_ERROR_RUN,
                   "the model's output \"%s\" is not %s this time, and must keep one size; export a detector "
                   "without its own suppression",
                   s->network.output.name, tw_format_axes(s->network.output.axes).text);
}

tw_status tw_session_count_nodes(const tw_session *s, tw_node_counts *counts, tw_error *error) {
    const OrtApi *api = s->runtime.api;
    const OrtEpAssignedSubgraph *const *parts = nullptr;
    size_t part_count = 0;
    *counts = (tw_node_counts){0};
    TW_ORT_TRY(Session_GetEpGraphAssignmentInfo(s->session, &parts, &part_count));
    for (size_t part = 0; part < part_count; part++) {
        const OrtEpAssignedNode *const *nodes = nullptr;
        const char *provider = nullptr, *name = nullptr;
        size_t count = 0;
        TW_ORT_TRY(EpAssignedSubgraph_GetEpName(parts[part], &provider));
        TW_ORT_TRY(EpAssignedSubgraph_GetNodes(parts[part], &nodes, &count));
        counts->all += (int)count;
        for (size_t i = 0; i < count && strcmp(provider, "CPUExecutionProvider") == 0; i++) {
            TW_ORT_TRY(EpAssignedNode_GetOperatorType(nodes[i], &name));
            if (!strstr(counts->cpu_operators, name))
                tw_append(counts->cpu_operators, sizeof counts->cpu_operators, "%s%s",
                          counts->on_cpu ? ", " : "", name);
            counts->on_cpu++;
        }
    }
    return TW_OK;
}

static tw_status try_once(tw_session *s, tw_axes *axes, tw_error *error) {
    const OrtApi *api = s->runtime.api;
    TW_ORT_TRY(Run(s->session, nullptr, &s->network.input.name, (const OrtValue *const *)&s->input, 1,
                   &s->network.output.name, 1, &s->output));
    OrtTensorTypeAndShapeInfo *shape = nullptr;
    TW_ORT_TRY(GetTensorTypeAndShape(s->output, &shape));
    size_t count = 0;
    int64_t sizes[TW_MAX_AXES] = {0};
    OrtStatus *result = api->GetDimensionsCount(shape, &count);
    if (!result && count <= TW_MAX_AXES)
        result = api->GetDimensions(shape, sizes, count);
    api->ReleaseTensorTypeAndShapeInfo(shape);
    if (count > TW_MAX_AXES)
        return tw_fail(error, TW_ERROR_LIMIT, "an output has at most %d axes", TW_MAX_AXES);
    *axes = (tw_axes){(int)count};
    for (size_t i = 0; i < count; i++)
        axes->sizes[i] = sizes[i] < INT32_MAX ? (int)sizes[i] : INT32_MAX;
    return tw_runtime_status(api, result, error);
}

tw_status tw_session_find_output_axes(const tw_network *network, tw_axes *axes, tw_error *error) {
    const tw_purpose purpose = {*network, .gpu = -1};
    const tw_session_place place = {calloc(1, tw_port_bytes(&network->input))};
    tw_session *session = nullptr;
    tw_status status =
        place.input ? tw_session_create(&purpose, place, &session, error) : tw_out_of_memory(error);
    if (status == TW_OK)
        status = try_once(session, axes, error);
    tw_session_destroy(session);
    free(place.input);
    return status;
}
#endif
