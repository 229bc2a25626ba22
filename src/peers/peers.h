/* The engines that ours are checked and timed against. Each calls its library as an expert user would. */
#ifndef TWINFRAME_PEERS_H
#define TWINFRAME_PEERS_H

#include <twinframe/engine.h>
#include <twinframe/network.h>

TW_BEGIN_DECLARATIONS

const tw_engine *tw_opencv_engine(void);
/* The same, with networks on dnn's CUDA back end. It is unavailable where OpenCV was built without that. */
const tw_engine *tw_opencv_cuda_engine(void);
bool tw_opencv_has_cuda_networks(void); /* does not start CUDA */
const tw_engine *tw_npp_engine(void);   /* in a build without NPP it is unavailable, and says so */

/* A few words on how NPP's work for this stage is less than ours or differs from it; NULL when it is the
 * same. */
const char *tw_npp_note(const tw_stage *stage);

/* For tw_model_options. */
tw_status tw_opencv_find_output_axes(const tw_network *network, tw_axes *axes, tw_error *error);

TW_END_DECLARATIONS
#endif
