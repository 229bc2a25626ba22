// What it means for two results to agree. Each check throws a Failure.
#pragma once

#include "support/rig.h"

#include <functional>
#include <optional>

namespace twinframe::test {

/// The results contract, between engines or settings: the same bytes for integers, 1e-5 of the range for
/// floats.
void expectContract(const Planned &planned, const Result &actual, const Result &expected);

/// No sample differs by more than `levels`.
void expectPicture(const Result &actual, const Picture &expected, double levels = 0);

/// Judges the results of a pipeline of one stage by OpenCV, or by a plain reference where OpenCV cannot.
class Oracle {
public:
    explicit Oracle(const Planned &planned);
    void check(const Result &actual, const Picture &frame);

private:
    const Planned &m_planned;
    std::optional<Runner> m_opencv;
};

using StageCheck = std::function<void(const Planned &stage, const Result &result, const Picture &input)>;

/// Runs each stage as a pipeline of its own on the cpu engine, so that nothing is fused, banded or shared.
Result runStageByStage(const Planned &planned, const Picture &frame, const StageCheck &check = {});

/// Sets an environment variable for as long as it lives.
class Setting {
public:
    Setting(const char *name, const QByteArray &value) : m_name(name), m_before(qgetenv(name)) {
        qputenv(name, value);
    }
    ~Setting() { m_before.isEmpty() ? qunsetenv(m_name) : qputenv(m_name, m_before); }
    Q_DISABLE_COPY_MOVE(Setting)

private:
    const char *m_name;
    QByteArray m_before;
};

} // namespace twinframe::test
