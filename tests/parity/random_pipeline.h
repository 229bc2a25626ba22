#pragma once

#include "support/rig.h"

namespace twinframe::test {

struct RandomPipeline {
    QString text;
    tw_shape input;
    Files files;
};

/// A valid pipeline with named results and second inputs, made from the descriptors. A seed always gives the
/// same.
RandomPipeline randomPipeline(int seed);

} // namespace twinframe::test
