// The benchmark: our engines beside their peers and the copies that bound them.
#pragma once

#include "jobs/error.h"

#include <twinframe/measure.h>

#include <QRegularExpression>

#include <functional>
#include <vector>

namespace twinframe {

struct BenchRequest {
    QRegularExpression only; // on a row's name
    QString input;           // empty for the test scene
    double seconds = 0.1;    // for each engine in each row
    int threads = 0;
};

// One case, measured one way.
struct BenchRow {
    QString measure; // "gpu", "pinned", "pageable", "stream" or "cpu"
    QString name;    // ends with the measure
    QString peerName;
    tw_summary ours{}, peer{}, floor{}; // a count of 0 means no figure
    QString note;
    bool failed = false; // ours gave a wrong result, or none

    // The peer's time over ours; 0 without both.
    double ratio() const { return ours.count && peer.count ? peer.median / ours.median : 0; }
    double floorShare() const { return ours.count && floor.count ? floor.median / ours.median : 0; }
};

struct Bench {
    QString input;
    QString gpu;        // its name
    QString withoutGpu; // or why there is none
    int threads = 0;
    std::vector<BenchRow> rows; // by measure, and the worst first
};

// `starting` gets each case's name, number and the number of cases.
Bench bench(tw_context *context, const BenchRequest &request,
            const std::function<void(const QString &, int, int)> &starting);

QString benchAsText(const Bench &bench);
QString benchAsJson(const Bench &bench);

} // namespace twinframe
