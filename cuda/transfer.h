/* One direction of a frame's trip across the bus, band by band on a stream of its own. */
#ifndef TWINFRAME_CUDA_TRANSFER_H
#define TWINFRAME_CUDA_TRANSFER_H

#include "check.h"
#include "cpu/team.h"
#include "pipeline/plane.h"

enum { TW_MOST_BANDS = 16 };

/* Threads that stage pageable frames. Both directions share them, so that they are woken once a frame. */
typedef struct tw_copiers {
    int count;
    tw_team *team; /* started for the first such frame */
} tw_copiers;

typedef struct tw_transfer {
    bool uploads;
    bool bands_pass_cache; /* when they are staged */
    tw_copiers *copiers;
    tw_image own;     /* on the device */
    tw_image staging; /* pinned; made for the first pageable frame */
    cudaStream_t side_stream;
    cudaEvent_t started, ended;
    cudaEvent_t band_done[TW_MOST_BANDS + 1]; /* untimed, since a timed event holds up the next copy */

    /* Of the frame in hand. */
    tw_image view;
    bool is_direct; /* kernels use the caller's view itself */
    bool is_staged;
    char *mapped; /* where a ferry finds the view or its staged copy; NULL if it cannot */
    cudaStream_t stream;
    cudaEvent_t start_mark; /* `started`, or an event that already stood there */
    int band_count, band_ends[TW_MOST_BANDS + 1];
} tw_transfer;

/* `transfer` starts zeroed, and is to be destroyed even if this fails. */
tw_status tw_transfer_create(tw_transfer *transfer, bool uploads, tw_plane own, tw_shape shape,
                             tw_copiers *copiers, tw_error *error);
void tw_transfer_destroy(tw_transfer *transfer);

typedef enum tw_route {
    TW_IN_ORDER, /* on the main stream */
    TW_IN_BANDS,
    TW_BY_FERRY /* where `mapped` allows it in both directions, and otherwise in order */
} tw_route;

/* Gives the plane that kernels are to use for `view`. */
tw_status tw_transfer_begin(tw_transfer *transfer, const tw_image *view, cudaStream_t main_stream,
                            tw_route route, tw_plane *plane, tw_error *error);
/* The host's end of a ferry's trip. */
tw_plane tw_transfer_host_plane(const tw_transfer *transfer);
/* Copies rows of the view into its staged copy, or out of it, if it has one: those listed, or the first. */
void tw_transfer_restage(const tw_transfer *transfer, const int *rows, int count);
/* Rows that need no more copies queued. */
int tw_transfer_rows_done(const tw_transfer *transfer);
/* Queues the rows up to `end`. `after` is NULL, or the latest event on the main stream. */
tw_status tw_transfer_rows(tw_transfer *transfer, int end, cudaEvent_t after, tw_error *error);
/* Waits until the caller's view is complete, or free again. */
tw_status tw_transfer_finish(tw_transfer *transfer, double *microseconds, tw_error *error);

/* Adds the time between two events that have passed. */
tw_status tw_add_elapsed(cudaEvent_t from, cudaEvent_t to, double *microseconds, tw_error *error);

#endif
