/* The engines that ours are checked and timed against. Each calls its library as an expert user would. */
#ifndef TWINFRAME_PEERS_H
#define TWINFRAME_PEERS_H

#include <twinframe/engine.h>

TW_BEGIN_DECLARATIONS

const tw_engine *tw_opencv_engine(void);
const tw_engine *tw_npp_engine(void); /* in a build without NPP it is unavailable, and says so */

/* A few words on how NPP's work for this stage is less than ours or differs from it; NULL when it is the
 * same. */
const char *tw_npp_note(const tw_stage *stage);

TW_END_DECLARATIONS
#endif
