#include "gui/live/judge.h"

#include <algorithm>

namespace twinframe {

void Judge::compare(const Frame &first, const Frame &second, int generation, qint64 frame) {
    worker_.post([this, first, second, generation, frame] {
        if (latest_.generation != generation) {
            latest_ = {generation};
            lastFrame_ = -1;
        }
        if (std::exchange(lastFrame_, frame) != frame)
            ++latest_.frames;
        const tw_difference found = tw_image_difference(&first.image(), &second.image(), 0);
        latest_.difference = {std::max(latest_.difference.largest, found.largest),
                              std::max(latest_.difference.share, found.share)};
        inbox_.post([this, agreement = latest_] {
            shown_ = agreement;
            changed_();
        });
    });
}

} // namespace twinframe
