// Files as the readers and writers see them. A failure is a MediaError that names the file.
#pragma once

#include "media/sink.h"

#include <QFile>
#include <QSaveFile>

namespace twinframe {

class InputFile : public QFile {
public:
    explicit InputFile(const QString &path, Admission admission = {});

    // Refuses a shape past the limits, and waits until there is room for it. Only the first call waits.
    void admit(tw_shape shape);

    [[noreturn]] void fail(const QString &cause) const { throw MediaError(fileName(), cause); }
    [[noreturn]] void failCutOff() const { fail("the file is cut off"); }

private:
    Admission admission_;
};

// Takes the place of its target only in finish().
class OutputFile : public QSaveFile {
public:
    OutputFile(const QString &path, Overwrite overwrite, const QString &input);

    void put(const void *bytes, qint64 count);
    void finish();
    void refuseTensor(tw_shape shape) const;
    // A failed write, such as to a full disk, is named in place of the `cause` that a library made of it.
    [[noreturn]] void fail(const QString &cause) const;

private:
    void checkTarget() const;

    Overwrite overwrite_;
};

// fseek for C libraries' callbacks: gives the new position, or -1.
qint64 seekDevice(QIODevice &device, qint64 offset, int whence);

} // namespace twinframe
