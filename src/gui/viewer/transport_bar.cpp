#include "gui/viewer/transport_bar.h"

#include "gui/live/session.h"
#include "gui/theme.h"
#include "ui_transport_bar.h"

#include <QAction>
#include <QInputDialog>

namespace twinframe {

TransportBar::TransportBar(QWidget *parent)
    : QWidget(parent), ui_(new Ui::TransportBar), playIcon_(themedIcon("play")),
      pauseIcon_(themedIcon("pause")) {
    ui_->setupUi(this);
    // Figures that change must not move the bar.
    ui_->position->setFixedWidth(fontMetrics().horizontalAdvance(tr("Frame 00000 of 00000")));
    ui_->sourceRate->setFixedWidth(fontMetrics().horizontalAdvance(tr("00 of 00.00 fps")));
    ui_->position->setAlignment(Qt::AlignRight);
    ui_->sourceRate->setAlignment(Qt::AlignRight);
}

TransportBar::~TransportBar() = default;

void TransportBar::follow(Session &session, const Actions &actions) {
    session_ = &session;
    actions_ = actions;
    ui_->playButton->setDefaultAction(actions.play);
    ui_->previousButton->setDefaultAction(actions.previous);
    ui_->nextButton->setDefaultAction(actions.next);
    ui_->loopButton->setDefaultAction(actions.loop);

    Player *player = &session.player();
    connect(actions.play, &QAction::triggered, this, [player] { player->togglePlaying(); });
    connect(actions.previous, &QAction::triggered, this, [player] { player->step(-1); });
    connect(actions.next, &QAction::triggered, this, [player] { player->step(1); });
    connect(actions.first, &QAction::triggered, this, [player] { player->seek(0); });
    connect(actions.goTo, &QAction::triggered, this, &TransportBar::askForFrame);
    connect(actions.loop, &QAction::toggled, this, [player](bool on) { player->setLooping(on); });
    connect(ui_->seekSlider, &QSlider::valueChanged, this, [player](int frame) { player->seek(frame); });
    connect(&session, &Session::playbackChanged, this, &TransportBar::refresh);
    refresh();
}

void TransportBar::refresh() {
    const Playback &playback = session_->playback();
    const bool moving = playback.source.moving;
    const bool seeks = moving && !playback.source.live;
    const QString verb = playback.playing ? tr("&Pause") : tr("&Play");
    if (actions_.play->text() != verb || actions_.play->icon().isNull()) {
        actions_.play->setText(verb);
        actions_.play->setIcon(playback.playing ? pauseIcon_ : playIcon_);
    }
    setVisible(moving);
    actions_.play->setEnabled(moving);
    for (QAction *action : {actions_.previous, actions_.next, actions_.first, actions_.goTo, actions_.loop})
        action->setEnabled(seeks);

    const QSignalBlocker blocker(ui_->seekSlider);
    ui_->seekSlider->setEnabled(seeks);
    ui_->seekSlider->setMaximum(seeks ? int(playback.frameCount - 1) : 0);
    if (!ui_->seekSlider->isSliderDown())
        ui_->seekSlider->setValue(int(playback.current.number));
    QString position = tr("Frame %1").arg(playback.current.number);
    if (playback.source.frameCount)
        position += tr(" of %1").arg(playback.frameCount);
    ui_->position->setText(position);
    ui_->sourceRate->setText(describeRate());
}

void TransportBar::askForFrame() {
    const Playback &playback = session_->playback();
    auto *dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Go to Frame"));
    dialog->setLabelText(tr("Frame, counted from 0:"));
    dialog->setIntRange(0, playback.source.frameCount ? int(playback.frameCount - 1) : INT_MAX);
    dialog->setIntValue(int(playback.current.number));
    connect(dialog, &QInputDialog::intValueSelected, this, [this](int frame) {
        session_->player().step(0);
        session_->player().seek(frame);
    });
    dialog->open();
}

// "30 fps", or "21 of 30 fps" where decoding cannot keep up.
QString TransportBar::describeRate() {
    constexpr double keepingUp = 0.93;
    const Playback &playback = session_->playback();
    if (playback.playing && !session_->isHeld())
        meter_.note(playback.played);
    else
        meter_.reset();
    const double stated = playback.source.frameRate;
    const QString text = tr("%1 fps").arg(stated, 0, 'g', 4);
    const double actual = meter_.perSecond().value_or(stated);
    return actual < keepingUp * stated ? tr("%1 of %2").arg(formatRate(actual), text) : text;
}

} // namespace twinframe
