/* The whole public API. */
#ifndef TWINFRAME_TWINFRAME_H
#define TWINFRAME_TWINFRAME_H

#include "engine.h"
#include "frame.h"
#include "measure.h"

#endif
