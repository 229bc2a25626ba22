#pragma once

#include "support/rig.h"

namespace twinframe::test {

/// The pipeline's only stage by its definition, in plain loops over doubles. It has what OpenCV lacks or is
/// too imprecise for, and throws a Failure for the rest.
Picture plainReference(const Planned &planned, const Picture &frame);

/// The table of a match, by its definition, from the scores that an engine gave.
Table peaksOf(const Planned &planned, const Picture &scores);

} // namespace twinframe::test
