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

void *tw_device_network_input(const tw_device_network *network);
void *tw_device_network_output(const tw_device_network *network);
/* From the input as `stream` leaves it, to the output for what is queued there next. */
tw_status tw_device_network_run(tw_device_network *network, cudaStream_t stream, tw_error *error);

TW_END_DECLARATIONS
#endif
