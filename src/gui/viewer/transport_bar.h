#pragma once

#include "gui/viewer/rate_meter.h"

#include <QIcon>
#include <QWidget>

#include <memory>

namespace Ui {
class TransportBar;
}

namespace twinframe {

class Session;

// Play, pause, step, loop and seek, with the source's position and rate.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    struct Actions {
        QAction *play, *previous, *next, *first, *goTo, *loop;
    };

    explicit TransportBar(QWidget *parent = nullptr);
    ~TransportBar() override;

    // Call once, first. Gives the actions their effects.
    void follow(Session &session, const Actions &actions);

private:
    void refresh();
    void askForFrame();
    QString describeRate();

    std::unique_ptr<Ui::TransportBar> ui_;
    Session *session_ = nullptr;
    Actions actions_{};
    QIcon playIcon_, pauseIcon_;
    RateMeter meter_;
};

} // namespace twinframe
