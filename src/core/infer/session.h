/* A model in ONNX Runtime, bound to one input and one output tensor. */
#ifndef TWINFRAME_INFER_SESSION_H
#define TWINFRAME_INFER_SESSION_H

#include "model.h"

typedef struct tw_session tw_session;

/* The tensors lie on the purpose's device, and outlive the session. */
typedef struct tw_session_place {
    void *input, *output;
    void *stream;
    bool interleaves; /* it keeps the channels last, as tensor cores want them, and not as planes */
} tw_session_place;

/* The session is to be destroyed even if this fails. */
tw_status tw_session_create(const tw_purpose *purpose, tw_session_place place, tw_session **session,
                            tw_error *error);
void tw_session_destroy(tw_session *session);

/* `only_queues` is for a stream that is being captured. Otherwise the input must be complete, and on a GPU
 * the output is complete when the stream is. */
tw_status tw_session_run(tw_session *session, bool only_queues, tw_error *error);

/* A session that interleaves leaves out those on the GPU. */
typedef struct tw_node_counts {
    int all, on_cpu;
    char cpu_operators[96];
} tw_node_counts;
tw_status tw_session_count_nodes(const tw_session *session, tw_node_counts *counts, tw_error *error);

/* Runs the network once on the CPU. */
tw_status tw_session_find_output_axes(const tw_network *network, tw_axes *axes, tw_error *error);

#endif
