#pragma once

#include "parity/agreement.h"
#include "parity/cases.h"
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

    void expectOracle(const QString &text, const Picture &frame, Placement placement = {}) const {
        const Planned planned(text, frame.shape, filesFor(text, frame.shape));
        Oracle(planned).check(Runner(planned, engine()).run(frame, placement), frame);
    }

private slots:
    void initTestCase() { REQUIRE_ENGINE(context(), engine()); }
};

} // namespace twinframe::test
