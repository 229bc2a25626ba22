#include "media/pictures/tiff_handle.h"

#include "media/files.h"

#include <mutex>

namespace twinframe {
namespace {

// libtiff's handlers belong to the process.
thread_local QString firstError;

void keepError(const char * /*module*/, const char *format, va_list arguments) {
    if (firstError.isEmpty())
        firstError = QString::vasprintf(format, arguments);
}

QIODevice &deviceOf(thandle_t handle) {
    return *static_cast<QIODevice *>(handle);
}

// A write that fills the disk only comes short. The next one says why.
tmsize_t writeAll(thandle_t handle, void *bytes, tmsize_t count) {
    for (qint64 done = 0, piece = 0; done < count; done += piece) {
        piece = deviceOf(handle).write(static_cast<const char *>(bytes) + done, count - done);
        if (piece <= 0)
            return -1;
    }
    return count;
}

} // namespace

TiffHandle openTiffHandle(QIODevice &device, const char *mode) {
    static std::once_flag handlersSet;
    std::call_once(handlersSet, [] {
        TIFFSetErrorHandler(keepError);
        TIFFSetWarningHandler(nullptr);
    });
    firstError.clear();
    return {TIFFClientOpen(
                "TIFF", mode, &device,
                [](thandle_t handle, void *bytes, tmsize_t count) -> tmsize_t {
                    return deviceOf(handle).read(static_cast<char *>(bytes), count);
                },
                writeAll,
                [](thandle_t handle, toff_t offset, int whence) -> toff_t {
                    return seekDevice(deviceOf(handle), static_cast<qint64>(offset), whence);
                },
                [](thandle_t) { return 0; },
                [](thandle_t handle) -> toff_t { return deviceOf(handle).size(); }, nullptr, nullptr),
            TIFFClose};
}

QString takeTiffError() {
    return std::exchange(firstError, QString());
}

} // namespace twinframe
