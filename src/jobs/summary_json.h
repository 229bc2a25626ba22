#pragma once

#include <twinframe/measure.h>

#include <QJsonObject>

#include <cmath>

namespace twinframe {

inline double toNanosecond(double microseconds) {
    return std::round(microseconds * 1000) / 1000;
}

inline QJsonValue asJson(tw_summary summary) {
    return QJsonObject{{"median", toNanosecond(summary.median)},
                       {"p99", toNanosecond(summary.p99)},
                       {"count", summary.count}};
}

} // namespace twinframe
