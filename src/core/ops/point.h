/* The arithmetic of every point kernel in the registry. */
#ifndef TWINFRAME_POINT_H
#define TWINFRAME_POINT_H

#include "arithmetic.h"
#include "color.h"
#include "registry.h"
#include "threshold.h"
#include "tone.h"

#endif
