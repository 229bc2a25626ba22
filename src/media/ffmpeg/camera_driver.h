#pragma once

#include "media/ffmpeg/av.h"

namespace twinframe {

struct CameraChoice {
    const AVInputFormat *driver;
    QByteArray device;
    QByteArray size; // "WxH", or empty for the camera's present one
};

// Reads a name such as camera:0, camera:/dev/video2 or camera:0:1280x720, and loads the driver.
CameraChoice chooseCamera(const QString &name);

} // namespace twinframe
