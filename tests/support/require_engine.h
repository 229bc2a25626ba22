#pragma once

#include <twinframe/engine.h>

#include <QTest>

/// Leaves a test whose engine cannot run on this machine. The test is skipped with the reason, or fails under
/// TWINFRAME_REQUIRE_GPU=1.
#define REQUIRE_ENGINE(context, engine)                                                                      \
    do {                                                                                                     \
        tw_error unavailable;                                                                                \
        if ((engine)->probe(context, &unavailable) != TW_OK) {                                               \
            if (qEnvironmentVariableIntValue("TWINFRAME_REQUIRE_GPU") == 1)                                  \
                QFAIL(unavailable.message);                                                                  \
            QSKIP(unavailable.message);                                                                      \
        }                                                                                                    \
    } while (false)

#define REQUIRE_GPU(context) REQUIRE_ENGINE(context, tw_cuda_engine())
