#pragma once

#include <twinframe/engine.h>

#include <QTimer>
#include <QWidget>

#include <memory>

namespace Ui {
class EnginePane;
}

namespace twinframe {

class Session;
struct LaneState;

// "CPU" and "GPU" for our own engines, else the engine's name.
QString engineTitle(const tw_engine *engine);

// One engine's picture and live timings.
class EnginePane : public QWidget {
    Q_OBJECT

public:
    explicit EnginePane(QWidget *parent = nullptr);
    ~EnginePane() override;

    // Call once, first.
    void follow(Session &session, int lane);

private:
    void refresh();
    QString notice(const LaneState &lane) const;
    void showTimings(const LaneState &lane);

    std::unique_ptr<Ui::EnginePane> ui_;
    const Session *session_ = nullptr;
    int lane_ = 0;
    QTimer lingering_;
    bool hasLingered_ = false;
};

} // namespace twinframe
