#pragma once

#include <QElapsedTimer>
#include <QString>

#include <optional>

namespace twinframe {

// How fast a count rises, over the last stretch of at least a second in which it rose.
class RateMeter {
public:
    void reset() { *this = {}; }

    void note(qint64 count) {
        constexpr qint64 stretchMs = 1000;
        if (clock_.isValid() && (count == start_ || !clock_.hasExpired(stretchMs)))
            return;
        if (clock_.isValid())
            rate_ = 1e3 * double(count - start_) / double(clock_.elapsed());
        start_ = count;
        clock_.start();
    }

    std::optional<double> perSecond() const { return rate_; }

private:
    QElapsedTimer clock_;
    qint64 start_ = 0;
    std::optional<double> rate_;
};

inline QString formatRate(double perSecond) {
    return QString::number(perSecond, 'f', perSecond < 9.5 ? 1 : 0);
}

} // namespace twinframe
