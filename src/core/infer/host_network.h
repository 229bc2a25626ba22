/* A network on the cpu engine. */
#ifndef TWINFRAME_INFER_HOST_NETWORK_H
#define TWINFRAME_INFER_HOST_NETWORK_H

#include "pipeline/steps.h"

typedef struct tw_host_network tw_host_network;

tw_status tw_host_network_take(const tw_plan *plan, const tw_step *step, int threads,
                               tw_host_network **network, tw_error *error);
void tw_host_network_leave(tw_host_network *network); /* NULL is ignored */

#endif
