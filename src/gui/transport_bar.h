#pragma once

#include <QIcon>
#include <QWidget>

#include <memory>

namespace Ui {
class TransportBar;
}

namespace twinframe {

class Session;

// Play, pause and seek.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    explicit TransportBar(QWidget *parent = nullptr);
    ~TransportBar() override;

    // Call once, first. Gives the action its effect, text and icon.
    void follow(Session &session, QAction *playAction);

private:
    void refresh();

    std::unique_ptr<Ui::TransportBar> ui_;
    const Session *session_ = nullptr;
    const QIcon playIcon_{":/icons/play.svg"}, pauseIcon_{":/icons/pause.svg"};
};

} // namespace twinframe
