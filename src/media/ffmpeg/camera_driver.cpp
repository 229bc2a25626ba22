#include "media/ffmpeg/camera_driver.h"

#include "media/cameras.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <QLibrary>
#include <QRegularExpression>
#include <QScopeGuard>

#include <algorithm>
#include <mutex>

namespace twinframe {
namespace {

constexpr char numberedDevice[] = "/dev/video";

// Loaded on first use, since it brings some fifty more libraries.
template <typename Function>
Function *deviceFunction(const char *symbol, const QString &purpose) {
    QLibrary library("avdevice", LIBAVDEVICE_VERSION_MAJOR);
    const QFunctionPointer found = library.resolve(symbol);
    if (!found)
        throw MediaError(purpose, "cameras need FFmpeg's libavdevice: " + library.errorString());
    return reinterpret_cast<Function *>(found);
}
#define DEVICE_FUNCTION(symbol, purpose) deviceFunction<decltype(symbol)>(#symbol, purpose)

const AVInputFormat *loadDriver(const QString &purpose) {
    silenceAv();
    static std::once_flag registered;
    std::call_once(registered, DEVICE_FUNCTION(avdevice_register_all, purpose));
    const AVInputFormat *driver = av_find_input_format("v4l2");
    if (!driver)
        throw MediaError(purpose, "cameras are supported only on Linux, through Video4Linux");
    return driver;
}

} // namespace

CameraChoice chooseCamera(const QString &name) {
    const QRegularExpression form(R"(\Acamera:(?:(\d+)|(/.+?))(?::(\d+x\d+))?\z)",
                                  QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch parts = form.match(name);
    if (!parts.hasMatch())
        throw MediaError(name, "a camera is named like camera:0, camera:/dev/video2 or camera:0:1280x720");
    const QString device =
        parts.capturedLength(1) > 0 ? numberedDevice + parts.captured(1) : parts.captured(2);
    if (!QFile::exists(device))
        throw MediaError(name, "there is no such camera: " + device + " is missing");
    return {loadDriver(name), QFile::encodeName(device), parts.captured(3).toLower().toLatin1()};
}

QList<Camera> listCameras() {
    const QString purpose = "cameras";
    const AVInputFormat *driver = loadDriver(purpose);
    const auto freeList = DEVICE_FUNCTION(avdevice_free_list_devices, purpose);
    AVDeviceInfoList *list = nullptr;
    const auto cleanUp = qScopeGuard([&] { freeList(&list); });
    checkAv(DEVICE_FUNCTION(avdevice_list_input_sources, purpose)(driver, nullptr, nullptr, &list), purpose,
            "cannot be listed");
    QList<Camera> cameras;
    for (int index = 0; index < list->nb_devices; ++index) {
        const AVDeviceInfo &device = *list->devices[index];
        cameras << Camera{"camera:" + QFile::decodeName(device.device_name).remove(numberedDevice),
                          device.device_description};
    }
    std::sort(cameras.begin(), cameras.end(), [](const Camera &a, const Camera &b) {
        return std::pair(a.name.size(), a.name) < std::pair(b.name.size(), b.name);
    });
    return cameras;
}

} // namespace twinframe
