#include "media/files.h"

#include <QDir>
#include <QFileInfo>

#include <cstdio>
#include <filesystem>

namespace twinframe {
namespace {

bool isSameFile(const QString &a, const QString &b) {
    const auto native = [](const QString &path) { return std::filesystem::path(path.toStdU16String()); };
    std::error_code eitherIsMissing;
    return std::filesystem::equivalent(native(a), native(b), eitherIsMissing);
}

} // namespace

InputFile::InputFile(const QString &path, Admission admission)
    : QFile(path), admission_(std::move(admission)) {
    const QFileInfo about(path);
    if (!about.exists())
        fail(path.contains(QChar::ReplacementCharacter) ? "this name is not valid UTF-8"
                                                        : "there is no such file");
    // Opening a pipe would wait for ever.
    if (!about.isFile())
        fail(about.isDir() ? "this is a folder, not a file" : "this is not a regular file");
    if (!QFile::open(ReadOnly))
        fail("cannot be read: " + errorString());
    if (QFile::size() == 0)
        fail("the file is empty");
}

void InputFile::admit(tw_shape shape) {
    checkShape(shape, fileName());
    if (admission_)
        std::exchange(admission_, {})(shape);
}

OutputFile::OutputFile(const QString &path, Overwrite overwrite, const QString &input)
    : QSaveFile(path), overwrite_(overwrite) {
    if (isSameFile(path, input))
        fail("this is the input, which is never replaced");
    checkTarget();
    if (!QFileInfo(path).dir().exists())
        fail("its folder does not exist");
    if (!QSaveFile::open(WriteOnly))
        fail("cannot be written");
}

void OutputFile::checkTarget() const {
    const QFileInfo target(QSaveFile::fileName());
    if (target.exists() && !target.isFile())
        fail(target.isDir() ? "this is a folder, not a file" : "this is not a regular file");
    if (target.exists() && overwrite_ == Overwrite::Refuse)
        fail("the file already exists");
}

void OutputFile::put(const void *bytes, qint64 count) {
    if (write(static_cast<const char *>(bytes), count) != count)
        fail("cannot be written");
}

void OutputFile::finish() {
    checkTarget();
    // commit() alone would not notice that the last buffered bytes found the disk full.
    if (!flush() || !commit())
        fail("cannot be written");
}

void OutputFile::refuseTensor(tw_shape shape) const {
    if (shape.planar)
        fail("the result is a tensor, which only a .npy file can hold");
}

void OutputFile::fail(const QString &cause) const {
    throw MediaError(QSaveFile::fileName(),
                     error() == NoError ? cause : "cannot be written: " + errorString());
}

qint64 seekDevice(QIODevice &device, qint64 offset, int whence) {
    const qint64 base = whence == SEEK_END ? device.size() : whence == SEEK_CUR ? device.pos() : 0;
    return offset >= -base && device.seek(base + offset) ? device.pos() : -1;
}

} // namespace twinframe
