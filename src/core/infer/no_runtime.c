/* A build without ONNX Runtime's headers: everything says why it is unavailable. */
#include "session.h"

#ifndef TW_HAVE_ONNXRUNTIME
tw_status tw_onnx_runtime_check_cuda(tw_error *error) {
    return tw_fail(error, TW_ERROR_UNAVAILABLE,
                   "built without ONNX Runtime: run scripts/fetch-onnxruntime and build again");
}

tw_status tw_onnx_runtime_describe(tw_onnx_runtime *runtime, tw_error *error) {
    (void)runtime;
    return tw_onnx_runtime_check_cuda(error);
}

tw_status tw_session_create(const tw_purpose *purpose, tw_session_place place, tw_session **session,
                            tw_error *error) {
    (void)purpose, (void)place, (void)session;
    return tw_onnx_runtime_check_cuda(error);
}

void tw_session_destroy(tw_session *session) {
    (void)session;
}

tw_status tw_session_run(tw_session *session, bool only_queues, tw_error *error) {
    (void)session, (void)only_queues;
    return tw_onnx_runtime_check_cuda(error);
}

tw_status tw_session_count_nodes(const tw_session *session, tw_node_counts *counts, tw_error *error) {
    (void)session, (void)counts;
    return tw_onnx_runtime_check_cuda(error);
}

tw_status tw_session_find_output_axes(const tw_network *network, tw_axes *axes, tw_error *error) {
    (void)network, (void)axes;
    return tw_onnx_runtime_check_cuda(error);
}
#endif
