#include "media/pixels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace twinframe {
namespace {

// Tiles keep both sides of a quarter turn in the cache.
template <size_t PixelBytes>
void copyTiles(const char *corner, ptrdiff_t stepX, ptrdiff_t stepY, const tw_image &to) {
    constexpr int tile = 64;
    for (int top = 0; top < to.shape.height; top += tile)
        for (int left = 0; left < to.shape.width; left += tile)
            for (int y = top; y < std::min(top + tile, to.shape.height); ++y) {
                char *row = rowOf<char>(to, y);
                for (int x = left, right = std::min(left + tile, to.shape.width); x < right; ++x)
                    std::memcpy(row + x * PixelBytes, corner + x * stepX + y * stepY, PixelBytes);
            }
}

// Where one channel of the result comes from: sample * scale + offset.
struct ChannelMap {
    int source;
    double scale, offset;
};

int storedIndex(tw_channels channels, int rgbaIndex) {
    if (channels == TW_GRAY)
        return 0;
    return tw_is_blue_first(channels) && rgbaIndex < 3 ? 2 - rgbaIndex : rgbaIndex;
}

template <typename From, typename To>
void mapChannels(const tw_image &from, const tw_image &to, const std::array<ChannelMap, 4> &maps) {
    const int fromCount = tw_channel_count(from.shape.channels),
              toCount = tw_channel_count(to.shape.channels);
    const double white = tw_type_full_scale(to.shape.type);
    for (int y = 0; y < to.shape.height; ++y)
        for (int channel = 0; channel < toCount; ++channel) {
            const ChannelMap map = maps[channel];
            const From *in = rowOf<From>(from, y) + map.source;
            To *out = rowOf<To>(to, y) + channel;
            for (int x = 0; x < to.shape.width; ++x) {
                const double value = in[x * fromCount] * map.scale + map.offset;
                if constexpr (std::is_floating_point_v<To>)
                    out[x * toCount] = static_cast<To>(value);
                else // NaN becomes 0
                    out[x * toCount] = static_cast<To>(value > 0 ? std::min(value + 0.5, white) : 0);
            }
        }
}

} // namespace

tw_channels fileChannels(tw_shape shape, bool keepAlpha) {
    if (shape.channels == TW_GRAY)
        return TW_GRAY;
    return keepAlpha && hasAlpha(shape) ? TW_RGBA : TW_RGB;
}

tw_shape uprightShape(tw_shape stored, int orientation) {
    if (orientation >= 5 && orientation <= 8)
        std::swap(stored.width, stored.height);
    return stored;
}

void copyUpright(const tw_image &stored, int orientation, const tw_image &upright) {
    if (orientation < 2 || orientation > 8) {
        tw_image_copy(&stored, &upright, nullptr);
        return;
    }
    const int channels = tw_channel_count(stored.shape.channels);
    const char *corner = rowOf<char>(stored, 0);
    ptrdiff_t across = ptrdiff_t{channels} * tw_type_size(stored.shape.type);
    auto down = static_cast<ptrdiff_t>(stored.stride);
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
        corner += across * (stored.shape.width - 1);
        across = -across;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        corner += down * (stored.shape.height - 1);
        down = -down;
    }
    if (orientation >= 5)
        std::swap(across, down);
    withSampleType(stored.shape.type, [&](auto sample) {
        constexpr size_t size = sizeof sample;
        const auto copy = channels == 1   ? copyTiles<size>
                          : channels == 3 ? copyTiles<3 * size>
                                          : copyTiles<4 * size>;
        copy(corner, across, down, upright);
    });
}

Frame uprightFrame(tw_context *context, Frame stored, int orientation, const QString &file) {
    if (orientation == 1)
        return stored;
    Frame upright = Frame::acquire(context, uprightShape(stored.shape(), orientation), file);
    copyUpright(stored.image(), orientation, upright.image());
    return upright;
}

void PixelConverter::widenRanges(const tw_image &image) {
    const int channels = tw_channel_count(image.shape.channels);
    for (int y = 0; y < image.shape.height; ++y) {
        const float *sample = rowOf<float>(image, y);
        for (int x = 0; x < image.shape.width; ++x)
            for (int channel = 0; channel < channels; ++channel, ++sample) {
                Range &range = channel == 3 ? alpha_ : color_;
                if (std::isfinite(*sample))
                    range = {std::min<double>(range.low, *sample), std::max<double>(range.high, *sample)};
            }
    }
}

void PixelConverter::convert(const tw_image &from, const tw_image &to) {
    if (tw_shape_equal(from.shape, to.shape)) {
        tw_image_copy(&from, &to, nullptr);
        return;
    }
    const bool fitsRange = from.shape.type == TW_F32 && to.shape.type != TW_F32;
    if (fitsRange)
        widenRanges(from);

    const double white = tw_type_full_scale(to.shape.type);
    std::array<ChannelMap, 4> maps{};
    for (int channel = 0; channel < tw_channel_count(to.shape.channels); ++channel) {
        const Range fitted = channel == 3 ? alpha_ : color_;
        const Range range = fitsRange ? fitted : Range{0, tw_type_full_scale(from.shape.type)};
        const double scale = white / (range.high - range.low);
        maps[storedIndex(to.shape.channels, channel)] =
            channel == 3 && !hasAlpha(from.shape)
                ? ChannelMap{0, 0, white}
                : ChannelMap{storedIndex(from.shape.channels, channel), scale, -range.low * scale};
    }
    withSampleType(from.shape.type, [&](auto in) {
        withSampleType(to.shape.type,
                       [&](auto out) { mapChannels<decltype(in), decltype(out)>(from, to, maps); });
    });
}

tw_image PixelConverter::converted(const tw_image &image, tw_type type, tw_channels channels) {
    const tw_shape shape{image.shape.width, image.shape.height, type, channels, false};
    if (tw_shape_equal(image.shape, shape))
        return image;
    const size_t stride = tw_shape_row_bytes(shape);
    storage_.resize(stride * shape.height / sizeof(float) + 1);
    const tw_image copy{storage_.data(), stride, shape, TW_HOST};
    convert(image, copy);
    return copy;
}

} // namespace twinframe
