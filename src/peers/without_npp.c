/* The npp engine of a build that found no NPP headers. */
#include "peers/peers.h"

#ifndef TW_HAVE_NPP

static tw_status probe(tw_context *context, tw_error *error) {
    (void)context;
    return tw_fail(error, TW_ERROR_UNAVAILABLE,
                   "this build has no NPP: install the CUDA Toolkit's NPP and build again");
}

const tw_engine *tw_npp_engine(void) {
    static const tw_engine engine = {.name = "npp", .memory = TW_DEVICE, .probe = probe};
    return &engine;
}

const char *tw_npp_note(const tw_stage *stage) {
    (void)stage;
    return nullptr;
}

#endif
