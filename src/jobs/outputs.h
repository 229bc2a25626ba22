// Where results go, and the rules that keep them from harming other files.
#pragma once

#include <QSet>
#include <QStringList>

namespace twinframe {

// Refuses an output that is one of the inputs, under whatever path, or that another output has taken.
class OutputGuard {
public:
    explicit OutputGuard(const QStringList &inputs);

    void claim(const QString &output);

private:
    QSet<QString> inputs_;
    QSet<QString> claimed_;
};

// For a command line without --overwrite.
void requireNew(const QString &output);

// Replaces the file only once it is whole.
void saveText(const QString &path, const QByteArray &text);

// The input's file name, with another extension if `format` is given or its own cannot hold the result.
QString nameInFolder(const QString &input, const QString &format, bool oneFrame, bool isMask);

} // namespace twinframe
