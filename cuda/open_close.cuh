#pragma once

#include "kernel.cuh"

// False unless this step and the one before it open or close with a square of 3 or 5.
bool launch_small_open_or_close(tw_launch &launch);
