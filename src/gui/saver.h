#pragma once

#include <QThreadPool>

#include <functional>

class QWidget;

namespace twinframe {

class ViewerModel;
class PipelineDocument;
class Table;

// A name for a result of the source, such as "clip-result.png".
QString suggestedName(const QString &source, const QString &ending);

// Saves and copies what is on show when it is asked to. Files are encoded in the background, and quitting
// waits for them. No input is ever replaced.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(QWidget *window, const ViewerModel &model, const PipelineDocument &document);

    void savePicture();
    // At full size, in the 8 bits that the screen shows.
    void copyPicture(bool automaticRange);
    void saveTable(const Table &table);
    void copyTable(const Table &table);

signals:
    void saved(const QString &path);
    void copied(const QString &what);
    void failed(const QString &message);

private:
    using Write = std::function<void(const QString &path)>;

    void askAndWrite(const QString &title, const QString &filter, const QString &ending, const Write &write);
    void attempt(const std::function<void()> &work);

    QWidget *window_;
    const ViewerModel &model_;
    const PipelineDocument &document_;
    QThreadPool writer_;
};

} // namespace twinframe
