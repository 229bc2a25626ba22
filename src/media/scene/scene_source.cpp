#include "media/scene/scene_source.h"

#include "media/scene/scene.h"

#include <QRegularExpression>

namespace twinframe {
namespace {

tw_shape sceneShape(const QString &name) {
    const QRegularExpression form(R"(\Ascene:(\d{1,9})x(\d{1,9})(:bayer)?\z)",
                                  QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch parts = form.match(name);
    if (!parts.hasMatch())
        throw MediaError(name, "the test scene is named like scene:1920x1080 or scene:1920x1080:bayer");
    const bool bayer = parts.capturedLength(3) > 0;
    return {parts.captured(1).toInt(), parts.captured(2).toInt(), bayer ? TW_U16 : TW_U8,
            bayer ? TW_GRAY : TW_RGB, false};
}

class SceneSource : public Source {
public:
    SceneSource(tw_context *context, const QString &name) : context_(context) {
        info_ = {name, sceneShape(name), true, SCENE_FRAME_RATE, SCENE_FRAMES, nullptr};
        checkShape(info_.shape, name);
    }
    ~SceneSource() override { scene_destroy(scene_); }

    std::optional<SourceFrame> next() override {
        if (number_ == SCENE_FRAMES)
            return std::nullopt;
        tw_error error;
        if (!scene_ && scene_create(info_.shape.width, info_.shape.height, &scene_, &error) != TW_OK)
            throw MediaError(info_.name, QString::fromUtf8(error.message));
        Frame frame = Frame::acquire(context_, info_.shape, info_.name);
        const int number = number_++;
        scene_render(scene_, number, &frame.image());
        return SourceFrame{std::move(frame), number, number / info_.frameRate};
    }

    void seek(qint64 number) override {
        if (number < 0 || number >= SCENE_FRAMES)
            refuseFrame(number, SCENE_FRAMES);
        number_ = static_cast<int>(number);
    }

private:
    tw_context *context_;
    test_scene *scene_ = nullptr;
    int number_ = 0;
};

} // namespace

std::unique_ptr<Source> openScene(tw_context *context, const QString &name) {
    return std::make_unique<SceneSource>(context, name);
}

} // namespace twinframe
