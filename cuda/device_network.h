/* A network on the cuda engine. Its tensors stay on the device, and where all its nodes do, it is one graph.
 */
#ifndef TWINFRAME_CUDA_DEVICE_NETWORK_H
#define TWINFRAME_CUDA_DEVICE_NETWORK_H

#include "check.h"
#include "pipeline/steps.h"

TW_BEGIN_DECLARATIONS

typedef struct tw_device_network tw_device_network;

/* It is to be left even if this fails. Appends to `note` what is to be said of its times. */
tw_status tw_device_network_take(const tw_plan *plan, const tw_step *step, tw_device_network **network,
                                 char *note, size_t note_size, tw_error *error);
void tw_device_network_leave(tw_device_network *network); /* NULL is ignored */

typedef struct tw_device_tensors {
    void *input, *output;
} tw_device_tensors;

/* What `stream` queues between these two has the tensors to itself. A turn is to be ended even if it fails.
 */
cudaError_t tw_device_network_begin_turn(tw_device_network *network, cudaStream_t stream,
                                         tw_device_tensors *tensors);
cudaError_t tw_device_network_end_turn(tw_device_network *network, cudaStream_t stream);
/* From the input as `stream` leaves it, to the output for what is queued there next. */
tw_status tw_device_network_run(const tw_device_network *network, cudaStream_t stream, tw_error *error);

TW_END_DECLARATIONS
#endif
