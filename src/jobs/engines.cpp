#include "jobs/engines.h"

#include "jobs/error.h"
#include "peers/peers.h"

#include <QStringList>

namespace twinframe {

Engines allEngines() {
    return {tw_cpu_engine(), tw_cuda_engine(), tw_opencv_engine(), tw_npp_engine()};
}

Engines networkEngines() {
    Engines engines = allEngines();
    engines.push_back(tw_opencv_cuda_engine());
    return engines;
}

Engines automaticEngines() {
    return {tw_cuda_engine(), tw_cpu_engine(), tw_opencv_engine()};
}

const tw_engine *findEngine(const QString &name) {
    QStringList names;
    for (const tw_engine *engine : networkEngines()) {
        if (name.trimmed().compare(engine->name, Qt::CaseInsensitive) == 0)
            return engine;
        names << engine->name;
    }
    throw usageError(QString("there is no engine \"%1\"; the engines are %2").arg(name, names.join(", ")));
}

} // namespace twinframe
