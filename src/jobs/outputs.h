// Where results go, and the rules that keep them from harming other files.
#pragma once

#include <QSet>
#include <QStringList>

namespace twinframe {

// Refuses an output that is one of the inputs, under whatever path, or that another output has taken.
class OutputGuard {
public:
    explicit OutputGuard(const QStringList &inputs);

    // `source` is what the output is made from, for the message.
    void claim(const QString &output, const QString &source = {});

private:
    QSet<QString> inputs_;
    QHash<QString, QString> claimed_; // with their sources
};

// For a command line without --overwrite.
void requireNew(const QString &output);

// Replaces the file only once it is whole.
void saveText(const QString &path, const QByteArray &text);

// The input's file name, with another extension if `format` is given or its own cannot hold the result.
QString nameInFolder(const QString &input, const QString &format, bool oneFrame, bool isMask);

} // namespace twinframe
