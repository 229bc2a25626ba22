#pragma once

#include <QList>
#include <QString>

namespace twinframe {

struct Camera {
    QString name; // for Source::openTyped
    QString description;
};

// The first call loads libavdevice, which takes a while: keep it off a GUI thread. May throw MediaError.
QList<Camera> listCameras();

} // namespace twinframe
