#pragma once

#include <QDir>
#include <QImage>
#include <QTemporaryDir>

namespace twinframe {

// A temporary folder of files, by their names inside it.
class ScratchFolder : public QTemporaryDir {
public:
    QString write(const QString &name, const QByteArray &bytes) const {
        QFile file(prepared(name));
        file.open(QIODevice::WriteOnly);
        file.write(bytes);
        return file.fileName();
    }

    QString write(const QString &name, const QImage &picture) const {
        picture.save(prepared(name));
        return filePath(name);
    }

    QByteArray read(const QString &name) const {
        QFile file(filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    QImage picture(const QString &name) const { return QImage(filePath(name)); }

    QStringList names(const QString &folder = ".") const {
        return QDir(filePath(folder))
            .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
    }

private:
    QString prepared(const QString &name) const {
        QDir().mkpath(QFileInfo(filePath(name)).path());
        return filePath(name);
    }
};

inline QImage flatPicture(int level, QSize size = {40, 30}) {
    QImage picture(size, QImage::Format_Grayscale8);
    picture.fill(uint(level));
    return picture;
}

// Black, with a white 3x2 blob at (4, 5) and a 2x2 one at (20, 10).
inline QImage twoBlobs() {
    QImage picture = flatPicture(0);
    for (const QRect &blob : {QRect(4, 5, 3, 2), QRect(20, 10, 2, 2)})
        for (int y = blob.top(); y <= blob.bottom(); ++y)
            std::fill_n(picture.scanLine(y) + blob.left(), blob.width(), 255);
    return picture;
}

constexpr const char *twoBlobsCsv = "x,y,width,height,area,cx,cy\n4,5,3,2,6,5,5.5\n20,10,2,2,4,20.5,10.5\n";

} // namespace twinframe
