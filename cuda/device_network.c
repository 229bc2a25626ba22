#include "device_network.h"

#include "device.h"
#include "infer/session.h"
#include "infer/step.h"
#include "text.h"

#include <stdlib.h>

struct tw_device_network {
    tw_prepared prepared;
    tw_session_place place;
    tw_session *session;
    tw_node_counts nodes;
    cudaGraphExec_t graph; /* NULL where the model does not allow one */
    tw_mutex *turn;
    cudaEvent_t turn_ended;
};

/* A session waits for the whole device as it starts, which CUDA forbids while any thread captures a graph.
 * That rule spans the process, and so does this lock. */
static void hold_device(bool holds) {
    static tw_atomic held;
    while (!tw_atomic_replace(&held, !holds, holds))
        tw_sleep_us(100);
}

static void destroy(tw_prepared *prepared) {
    tw_device_network *network = (tw_device_network *)prepared;
    const int current = tw_device_current();
    hold_device(true);
    tw_device_use(prepared->purpose.gpu);
    if (network->turn_ended) {
        cudaEventSynchronize(network->turn_ended);
        cudaEventDestroy(network->turn_ended);
    }
    if (network->graph)
        cudaGraphExecDestroy(network->graph);
    tw_session_destroy(network->session);
    cudaFree(network->place.input);
    cudaFree(network->place.output);
    if (network->place.stream)
        tw_device_stream_destroy(network->place.stream);
    tw_device_use(current);
    hold_device(false);
    tw_mutex_destroy(network->turn);
    free(network);
}

static tw_status run_and_wait(const tw_device_network *network, tw_error *error) {
    TW_TRY(tw_session_run(network->session, false, error));
    return tw_cuda_status(cudaStreamSynchronize(network->place.stream), error);
}

static tw_status replace_session(tw_device_network *network, tw_error *error) {
    tw_session_destroy(network->session);
    TW_TRY(tw_session_create(&network->prepared.purpose, network->place, &network->session, error));
    return tw_session_count_nodes(network->session, &network->nodes, error);
}

/* The first run chooses cuDNN's algorithms, and the second gives the session's memory its lasting layout. */
static tw_status start_session(tw_device_network *network, tw_error *error) {
    TW_TRY(replace_session(network, error));
    if (network->nodes.on_cpu > 0 && network->place.interleaves) {
        network->place.interleaves = false;
        TW_TRY(replace_session(network, error));
    }
    if (network->nodes.on_cpu > 0 && network->nodes.on_cpu == network->nodes.all)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "ONNX Runtime can run none of the model's nodes on the GPU (%s)",
                       network->nodes.cpu_operators);
    TW_TRY(run_and_wait(network, error));
    return run_and_wait(network, error);
}

/* ONNX Runtime's own capture would fail other threads' CUDA calls, hold for one thread only, and wait after
 * each replay. The session never runs again, so the graph has its memory to itself. */
static bool capture(tw_device_network *network) {
    cudaGraph_t graph = nullptr;
    if (tw_cuda_status(cudaStreamBeginCapture(network->place.stream, cudaStreamCaptureModeThreadLocal),
                       nullptr) != TW_OK)
        return false;
    const tw_status queued = tw_session_run(network->session, true, nullptr);
    if (tw_cuda_status(cudaStreamEndCapture(network->place.stream, &graph), nullptr) == TW_OK &&
        queued == TW_OK &&
        tw_cuda_status(cudaGraphInstantiateWithFlags(&network->graph, graph, 0), nullptr) != TW_OK)
        network->graph = nullptr;
    if (graph)
        cudaGraphDestroy(graph);
    return network->graph != nullptr;
}

static tw_status prepare(tw_device_network *network, tw_error *error) {
    const tw_network *model = &network->prepared.purpose.network;
    tw_session_place *place = &network->place;
    place->interleaves = true;
    network->turn = tw_mutex_create();
    if (!network->turn)
        return tw_out_of_memory(error);
    TW_CUDA_TRY(cudaEventCreateWithFlags(&network->turn_ended, cudaEventDisableTiming));
    TW_TRY(tw_device_stream_create(&place->stream, error));
    TW_TRY(tw_device_allocate(tw_port_bytes(&model->input), &place->input, error));
    TW_TRY(tw_device_allocate(tw_port_bytes(&model->output), &place->output, error));
    TW_CUDA_TRY(cudaMemsetAsync(place->input, 0, tw_port_bytes(&model->input), place->stream));
    TW_CUDA_TRY(cudaStreamSynchronize(place->stream));
    TW_TRY(start_session(network, error));
    if (network->nodes.on_cpu > 0 || capture(network))
        return TW_OK;
    /* Some node waits for its data. The session that was stopped half way is not trusted again. */
    cudaGetLastError();
    return start_session(network, error);
}

/* With the device held, so that runners which start together make one. `evicted` is to be released after. */
static tw_status take_or_create(const tw_purpose *purpose, tw_device_network **network, tw_prepared **evicted,
                                tw_error *error) {
    *network = (tw_device_network *)tw_model_take(purpose);
    if (*network)
        return TW_OK;
    tw_device_network *made = *network = malloc(sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    *made = (tw_device_network){{*purpose, destroy, .is_shared = true}};
    TW_TRY(prepare(made, error));
    tw_atomic_add(&made->prepared.other_holders, 1);
    *evicted = tw_model_keep(&made->prepared);
    return TW_OK;
}

tw_status tw_device_network_take(const tw_plan *plan, const tw_step *step, tw_device_network **network,
                                 char *note, size_t note_size, tw_error *error) {
    const tw_infer_args *args = step->args;
    const tw_purpose purpose = {args->network, 0, tw_device_current(), args->exact};
    tw_prepared *evicted = nullptr;
    hold_device(true);
    const tw_status status = take_or_create(&purpose, network, &evicted, error);
    hold_device(false);
    tw_prepared_release(evicted);
    if (status != TW_OK)
        return tw_infer_blame(plan, step, status, error);
    const tw_node_counts *nodes = &(*network)->nodes;
    const char *separator = note[0] ? "; " : "";
    if (nodes->on_cpu > 0)
        tw_append(note, note_size, "%s%d of the model's %d nodes fell back to the CPU (%s)", separator,
                  nodes->on_cpu, nodes->all, nodes->cpu_operators);
    else if (!(*network)->graph)
        tw_append(note, note_size, "%sthe model allows no CUDA graph, so its nodes are launched one by one",
                  separator);
    return TW_OK;
}

void tw_device_network_leave(tw_device_network *network) {
    tw_prepared_release((tw_prepared *)network);
}

cudaError_t tw_device_network_begin_turn(tw_device_network *network, cudaStream_t stream,
                                         tw_device_tensors *tensors) {
    *tensors = (tw_device_tensors){network->place.input, network->place.output};
    tw_mutex_lock(network->turn);
    return cudaStreamWaitEvent(stream, network->turn_ended, 0);
}

cudaError_t tw_device_network_end_turn(tw_device_network *network, cudaStream_t stream) {
    const cudaError_t result = cudaEventRecord(network->turn_ended, stream);
    tw_mutex_unlock(network->turn);
    return result;
}

tw_status tw_device_network_run(const tw_device_network *network, cudaStream_t stream, tw_error *error) {
    if (network->graph)
        return tw_cuda_status(cudaGraphLaunch(network->graph, stream), error);
    TW_CUDA_TRY(cudaStreamSynchronize(stream));
    return run_and_wait(network, error);
}
