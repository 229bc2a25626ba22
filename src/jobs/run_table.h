#pragma once

#include "jobs/table.h"
#include "media/files.h"

namespace twinframe {

// One CSV file for a whole run, with columns that say where each row came from.
class TableFile {
public:
    TableFile(const QString &path, Overwrite overwrite, bool withFiles, bool withFrames)
        : file_(path, overwrite, {}), withFiles_(withFiles), withFrames_(withFrames) {}

    void add(const Table &table, const QString &input, qint64 frame) {
        QByteArray text = table.csvRows(leading(input, QString::number(frame)));
        if (file_.pos() == 0)
            text.prepend(table.csvHeader(leading("file", "frame")));
        file_.put(text.constData(), text.size());
    }
    // These settle the rows that were added since the last of them.
    void keepInput() { keptBytes_ = file_.pos(); }
    void dropInput() {
        if (!file_.resize(keptBytes_) || !file_.seek(keptBytes_))
            file_.fail("cannot be written");
    }
    void finish() {
        if (keptBytes_ > 0)
            file_.finish();
    }

private:
    QStringList leading(const QString &file, const QString &frame) const {
        return (withFiles_ ? QStringList{file} : QStringList()) +
               (withFrames_ ? QStringList{frame} : QStringList());
    }

    OutputFile file_;
    bool withFiles_, withFrames_;
    qint64 keptBytes_ = 0;
};

} // namespace twinframe
