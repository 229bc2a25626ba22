#pragma once

#include "support/require_engine.h"
#include "support/rig.h"

namespace twinframe::test {

/// Tests that both of our engines must pass. A subclass for each engine inherits the slots.
class EngineTest : public QObject {
    Q_OBJECT

protected:
    virtual const tw_engine *engine() const { return tw_cpu_engine(); }
    bool onGpu() const { return engine()->memory == TW_DEVICE; }

    Result run(const QString &text, const Picture &frame, const Files &files = {}) const {
        return runOnce(engine(), text, frame, files);
    }

private slots:
    void initTestCase() { REQUIRE_ENGINE(context(), engine()); }
};

} // namespace twinframe::test
