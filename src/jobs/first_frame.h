#pragma once

#include "media/source.h"

namespace twinframe {

// The next frame of a source that has just been opened or positioned.
inline SourceFrame requireFrame(Source &source) {
    std::optional<SourceFrame> frame = source.next();
    if (!frame)
        throw MediaError(Source::shownName(source.info().name), "it holds no picture");
    return std::move(*frame);
}

// `input` is what the user has typed or picked.
inline Frame firstFrame(tw_context *context, const QString &input) {
    return requireFrame(*Source::openTyped(context, input)).frame;
}

} // namespace twinframe
