#pragma once

#include <QString>

#include <stdexcept>

namespace twinframe {

// The one exception of the media layer. Its text is "FILE: CAUSE".
class MediaError : public std::runtime_error {
public:
    MediaError(const QString &file, const QString &cause)
        : std::runtime_error((file + QStringLiteral(": ") + cause).toStdString()) {}

    QString message() const { return QString::fromUtf8(what()); }
};

} // namespace twinframe
