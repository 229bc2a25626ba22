/* A model's insides, and the sessions that it keeps. */
#ifndef TWINFRAME_INFER_MODEL_H
#define TWINFRAME_INFER_MODEL_H

#include "onnx_file.h"
#include "platform.h"
#include "platform_threads.h"

/* What a session was made for. */
typedef struct tw_purpose {
    tw_network network;
    int threads;
    int gpu;          /* -1 for the CPU */
    bool exact;       /* a GPU keeps every bit of a float in its products */
    const void *kind; /* NULL for ONNX Runtime */
} tw_purpose;

/* The first member of what an engine makes of a model. */
typedef struct tw_prepared {
    tw_purpose purpose;
    void (*destroy)(struct tw_prepared *prepared);
    bool is_shared; /* runners use it in turns, so it stays on offer */
    tw_atomic other_holders;
} tw_prepared;

enum { TW_MOST_KEPT = 4 };

struct tw_model {
    tw_arena arena;
    const void *bytes;
    size_t size;
    tw_model_options options;
    tw_onnx_file file;
    tw_atomic references;

    tw_mutex *lock;
    tw_prepared *kept[TW_MOST_KEPT]; /* the newest first */
    tw_network tried;                /* the last one whose output's sizes took a run to find */
};

/* Preparing takes up to seconds, and a batch plans anew for each picture's size. So a runner first asks for
 * what another has left; NULL where there is nothing. */
tw_prepared *tw_model_take(const tw_purpose *purpose);
/* Passes the caller's hold to the model. Gives the one that had to make room, or NULL. */
tw_prepared *tw_model_keep(tw_prepared *prepared);
void tw_prepared_release(tw_prepared *prepared); /* NULL is ignored */

/* Drops what the plan's models keep, so that the next runner pays the whole cost of a first call. */
void tw_plan_forget_sessions(const tw_plan *plan);

/* Fills in the output's axes by running the network once. */
tw_status tw_model_try(tw_network *network, tw_error *error);

#endif
