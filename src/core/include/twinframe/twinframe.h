/* The whole public API. */
#ifndef TWINFRAME_TWINFRAME_H
#define TWINFRAME_TWINFRAME_H

#include "engine.h"
#include "frame.h"
#include "gpu.h"
#include "measure.h"
#include "network.h"
#include "plugin_host.h"

#endif
