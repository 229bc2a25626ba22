#include "jobs/network_files.h"

#include "media/media_error.h"
#include "peers/peers.h"

#include <QDateTime>
#include <QDir>
#include <QTextCodec>

#include <map>
#include <mutex>

namespace twinframe {
namespace {

void openUpTo(QFile &file, qint64 mostBytes, const QString &limit) {
    if (const QFileInfo info(file); info.exists() && !info.isFile())
        throw MediaError(file.fileName(), "it is not a file");
    if (!file.open(QIODevice::ReadOnly))
        throw MediaError(file.fileName(), file.errorString());
    if (file.size() > mostBytes)
        throw MediaError(file.fileName(), limit);
}

SharedModel readModel(const QString &path) {
    QFile file(path);
    openUpTo(file, INT32_MAX, "an ONNX file holds less than 2 GiB");
    std::vector<char> bytes(size_t(file.size()));
    if (file.read(bytes.data(), file.size()) != qint64(bytes.size()))
        throw MediaError(path, file.errorString());
    const QByteArray folder = QFile::encodeName(QFileInfo(path).absolutePath());
    const tw_model_options options{folder.constData(), tw_opencv_find_output_axes};
    tw_model *model = nullptr;
    tw_error error{};
    if (tw_model_create(bytes.data(), bytes.size(), &options, &model, &error) != TW_OK)
        throw MediaError(path, error.message);
    return {model, tw_model_release};
}

} // namespace

SharedModel loadModel(const QString &path) {
    struct Loaded {
        std::pair<QDateTime, qint64> state;
        std::weak_ptr<tw_model> model;
    };
    static std::mutex mutex;
    static std::map<QString, Loaded> byPath;
    const std::lock_guard lock(mutex);
    const QFileInfo file(path);
    const std::pair state(file.metadataChangeTime(), file.size());
    SharedModel model = byPath[path].state == state ? byPath[path].model.lock() : nullptr;
    if (!model)
        model = readModel(path);
    byPath[path] = {state, model};
    return model;
}

void attachLabels(tw_pipeline *pipeline, int stage, const QString &path) {
    QFile file(path);
    openUpTo(file, 16 << 20, "a labels file holds at most 16 MiB");
    const QByteArray bytes = file.readAll();
    QTextCodec::ConverterState state;
    const QByteArray text = QTextCodec::codecForUtfText(bytes, QTextCodec::codecForName("UTF-8"))
                                ->toUnicode(bytes.constData(), bytes.size(), &state)
                                .toUtf8();
    if (state.invalidChars + state.remainingChars > 0)
        throw MediaError(path, "it is not UTF-8 text; save it as that");
    tw_error error{};
    if (tw_pipeline_attach_labels(pipeline, stage, text.constData(), size_t(text.size()), &error) != TW_OK)
        throw MediaError(path, error.message);
}

} // namespace twinframe
