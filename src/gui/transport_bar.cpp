#include "gui/transport_bar.h"

#include "gui/session.h"
#include "ui_transport_bar.h"

#include <QAction>
#include <QProxyStyle>

namespace twinframe {
namespace {

// A click on the bar goes there, as in any player, in place of one page towards it.
class JumpingSliderStyle : public QProxyStyle {
public:
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *result) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

} // namespace

TransportBar::TransportBar(QWidget *parent) : QWidget(parent), ui_(new Ui::TransportBar) {
    ui_->setupUi(this);
    auto *sliderStyle = new JumpingSliderStyle;
    sliderStyle->setParent(this);
    ui_->seekSlider->setStyle(sliderStyle);
}

TransportBar::~TransportBar() = default;

void TransportBar::follow(Session &session, QAction *playAction) {
    session_ = &session;
    ui_->playButton->setDefaultAction(playAction);
    connect(playAction, &QAction::triggered, &session, &Session::togglePlaying);
    connect(ui_->seekSlider, &QSlider::valueChanged, &session, &Session::seek);
    connect(&session, &Session::playbackChanged, this, &TransportBar::refresh);
    refresh();
}

void TransportBar::refresh() {
    const Playback &playback = session_->playback();
    const bool moving = playback.source.moving;
    QAction *playAction = ui_->playButton->defaultAction();
    const QString verb = playback.playing ? tr("&Pause") : tr("&Play");
    if (playAction->text() != verb || playAction->icon().isNull()) {
        playAction->setText(verb);
        playAction->setIcon(playback.playing ? pauseIcon_ : playIcon_);
    }
    playAction->setEnabled(moving);
    setEnabled(moving);

    const QSignalBlocker blocker(ui_->seekSlider);
    ui_->seekSlider->setMaximum(int(std::max<qint64>(playback.frameCount - 1, 0)));
    if (!ui_->seekSlider->isSliderDown())
        ui_->seekSlider->setValue(int(playback.current.number));
    QString position = tr("Frame %1").arg(playback.current.number);
    if (playback.source.frameCount)
        position += tr(" of %1").arg(playback.frameCount);
    ui_->position->setText(moving ? position : QString());
}

} // namespace twinframe
