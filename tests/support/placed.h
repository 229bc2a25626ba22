#pragma once

#include "support/picture.h"

#include <twinframe/frame.h>

namespace twinframe::test {

/// Where a run's input and output lie.
struct Placement {
    enum Kind {
        Dense,   ///< rows without gaps
        Aligned, ///< rows that start on 256 bytes
        Region,  ///< `offset` bytes past such a start, with a stride that moves every row's alignment
        Pool     ///< a frame of the context's pool, which is pinned once CUDA has started
    };
    Kind kind = Dense;
    tw_memory memory = TW_HOST;
    int offset = 0; ///< rounded down to whole samples
};

QString describe(Placement placement);

/// An image among guard bytes. Under AddressSanitizer, even reading those ends the test.
class Placed {
public:
    Placed(tw_shape shape, Placement placement);
    ~Placed();
    Q_DISABLE_COPY_MOVE(Placed)

    const tw_image *view() const { return &m_view; }
    void write(const Picture &picture);
    /// Throws a Failure when a guard byte has changed.
    Picture read(const QString &subject);

private:
    template <typename Visit>
    void forEachGap(Visit visit) const;
    tw_image onHost() const;
    void transfer(tw_memory to);

    tw_image m_view{}, m_device{};
    Picture m_carrier; // guards and pixels as one run of bytes
    size_t m_start = 0;
    tw_frame *m_frame = nullptr;
};

} // namespace twinframe::test
