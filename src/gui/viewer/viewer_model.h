#pragma once

#include "gui/viewer/exhibit.h"

#include <QObject>
#include <QTimer>

#include <array>

namespace twinframe {

class Session;

// The viewer's model: what stands on its two sides, and how they are set against each other.
class ViewerModel : public QObject {
    Q_OBJECT

public:
    enum Mode { SideBySide, Wipe, Difference, Single };
    Q_ENUM(Mode)
    enum Side { Left, Right };
    static constexpr int input = -1; // in place of a lane

    explicit ViewerModel(Session &session);

    const Session &session() const { return session_; }
    Mode mode() const { return mode_; }
    void setMode(Mode mode);
    int sideCount() const { return mode_ == Single ? 1 : 2; }

    int choice(int side) const { return sides_[side].choice; }
    // Switches the engine on.
    void choose(int side, int lane);
    // What the user chose, which differs while the CPU stands in for the GPU.
    int wish(int side) const { return sides_[side].wish; }
    QString nameOf(int lane) const;

    // Under a wipe and in a difference, both are of one frame.
    const Exhibit &exhibit(int side) const { return sides_[side].exhibit; }
    // Why the picture is missing or out of date.
    QString notice(int side) const { return sides_[side].notice; }
    // Whether it comes from the present source, pipeline and stage.
    bool isFresh(int side) const;
    // The input, for a side whose first result is long in coming. Otherwise empty.
    Exhibit placeholder(int side) const;
    // The side that is saved, copied and counted: the left, unless only the right has a result.
    int subject() const;

signals:
    void changed();
    // A GPU engine has failed while it ran.
    void gaveWay(const QString &message);

private:
    struct Stand {
        int choice = input, wish = input;
        bool mayGiveWay = true;
        Exhibit exhibit;
        QString notice;
    };

    void refresh();
    void giveWay(int side);
    void followLingering();
    QString obstacle(int side) const;
    QString findNotice(int side) const;
    bool hasNothingToShow(int lane) const;
    Exhibit newest(int side) const;
    void pairUp();

    Session &session_;
    Mode mode_ = SideBySide;
    std::array<Stand, 2> sides_;
    QTimer lingering_;
    bool hasLingered_ = false;
};

} // namespace twinframe
