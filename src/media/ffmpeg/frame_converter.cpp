#include "media/ffmpeg/frame_converter.h"

#include "media/ffmpeg/yuv.h"

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <QFloat16>
#include <QThread>
#include <QtEndian>

#include <algorithm>
#include <future>

namespace twinframe {
namespace {

constexpr int alignment = 64;

const AVPixFmtDescriptor &describe(int format) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
}

AVPixelFormat packedFormat(tw_shape shape) {
    const bool deep = shape.type != TW_U8;
    if (shape.channels == TW_GRAY)
        return deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    if (hasAlpha(shape))
        return deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    return deep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
}

// swscale takes floats through 16-bit integers, which clips them.
template <typename Visit>
void forEachFloat(const AVFrame &frame, const tw_image &image, Visit visit) {
    const AVPixFmtDescriptor &format = describe(frame.format);
    const int channels = tw_channel_count(image.shape.channels);
    for (int y = 0; y < frame.height; ++y)
        for (int channel = 0; channel < channels; ++channel) {
            const int last = format.nb_components - 1;
            const AVComponentDescriptor &part = format.comp[channel == 3 ? last : last < 2 ? 0 : channel];
            uint8_t *stored =
                frame.data[part.plane] + ptrdiff_t{y} * frame.linesize[part.plane] + part.offset;
            for (int x = 0; x < frame.width; ++x)
                visit(stored + x * part.step, rowOf<float>(image, y)[x * channels + channel]);
        }
}

void readFloats(const AVFrame &frame, const tw_image &image) {
    const AVPixFmtDescriptor &format = describe(frame.format);
    const bool half = format.comp[0].depth == 16, bigEndian = format.flags & AV_PIX_FMT_FLAG_BE;
    forEachFloat(frame, image, [=](const uint8_t *stored, float &sample) {
        if (half)
            sample = bigEndian ? qFromBigEndian<qfloat16>(stored) : qFromLittleEndian<qfloat16>(stored);
        else
            sample = bigEndian ? qFromBigEndian<float>(stored) : qFromLittleEndian<float>(stored);
    });
}

const uint32_t *paletteOf(const AVFrame &frame) {
    return reinterpret_cast<const uint32_t *>(frame.data[1]);
}

// A gray BMP is stored with a palette. Unused entries are zero.
tw_channels paletteChannels(const AVFrame &frame) {
    const auto any = [palette = paletteOf(frame)](auto test) {
        return std::any_of(palette, palette + AVPALETTE_COUNT, test);
    };
    if (any([](uint32_t argb) { return argb != 0 && argb >> 24 != 255; }))
        return TW_RGBA;
    return any([](uint32_t argb) { return (argb & 0xFFFFFF) != (argb & 255) * 0x010101; }) ? TW_RGB : TW_GRAY;
}

// swscale would take a palette to gray by way of YUV, which loses levels.
void readGrayPalette(const AVFrame &frame, const tw_image &image) {
    for (int y = 0; y < frame.height; ++y) {
        const uint8_t *indices = frame.data[0] + ptrdiff_t{y} * frame.linesize[0];
        std::transform(
            indices, indices + frame.width, rowOf<uint8_t>(image, y),
            [palette = paletteOf(frame)](uint8_t index) { return static_cast<uint8_t>(palette[index]); });
    }
}

// swscale's vector code writes whole blocks of pixels, or leaves out a row's last ones.
bool hasRoomForBlocks(const tw_image &image) {
    tw_shape padded = image.shape;
    padded.width = FFALIGN(padded.width, 16);
    return tw_shape_row_bytes(padded) <= image.stride;
}

AvPointer<AVFrame> blankFrame(int width, int height, AVPixelFormat format) {
    auto frame = own(av_frame_alloc());
    frame->width = width;
    frame->height = height;
    frame->format = format;
    return frame;
}

AvPointer<AVFrame> frameViewOf(const tw_image &image) {
    auto view = blankFrame(image.shape.width, image.shape.height, packedFormat(image.shape));
    view->data[0] = rowOf<uint8_t>(image, 0);
    view->linesize[0] = static_cast<int>(image.stride);
    view->buf[0] = av_buffer_create(
        view->data[0], image.stride * image.shape.height, [](void *, uint8_t *) {}, nullptr, 0);
    if (!view->buf[0])
        throw std::bad_alloc();
    return view;
}

// Without a tag, gray and the formats of JPEG have the full range, and other video has not.
bool isFullRange(const AVFrame &frame) {
    if (frame.color_range != AVCOL_RANGE_UNSPECIFIED && !(describe(frame.format).flags & AV_PIX_FMT_FLAG_RGB))
        return frame.color_range == AVCOL_RANGE_JPEG;
    return !isYuv(static_cast<AVPixelFormat>(frame.format)) ||
           qstrncmp(describe(frame.format).name, "yuvj", 4) == 0;
}

// For the formats and matrices of nearly all video. Untagged video is read as BT.601.
std::optional<yuv_frame> plainYuvOf(const AVFrame &frame) {
    const AVColorSpace matrix =
        frame.colorspace == AVCOL_SPC_UNSPECIFIED ? AVCOL_SPC_BT470BG : frame.colorspace;
    const bool isHalved = frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUV420P10;
    if (!isHalved && frame.format != AV_PIX_FMT_YUV444P && frame.format != AV_PIX_FMT_YUV444P10)
        return std::nullopt;
    if (matrix != AVCOL_SPC_BT709 && matrix != AVCOL_SPC_BT470BG && matrix != AVCOL_SPC_SMPTE170M &&
        matrix != AVCOL_SPC_BT2020_NCL)
        return std::nullopt;
    const AVLumaCoefficients &luma = *av_csp_luma_coeffs_from_avcsp(matrix);
    return yuv_frame{frame.data,         frame.linesize,  isHalved,
                     isFullRange(frame), av_q2d(luma.cr), av_q2d(luma.cb)};
}

int threadsFor(int width, int height) {
    return std::clamp(width * height / 500'000, 1, std::min(QThread::idealThreadCount(), 8));
}

// On one thread this is slower than an encoder on many.
void fillYuv(const tw_image &image, const yuv_frame &yuv) {
    const int height = image.shape.height,
              rows = FFALIGN((height - 1) / threadsFor(image.shape.width, height) + 1, 2);
    const auto fill = [&](int top) { yuv_from_image(&image, &yuv, top, std::min(top + rows, height)); };
    std::vector<std::future<void>> others;
    for (int top = rows; top < height; top += rows)
        others.push_back(std::async(std::launch::async, fill, top));
    fill(0);
}

} // namespace

bool isYuv(AVPixelFormat format) {
    return describe(format).nb_components >= 3 && !(describe(format).flags & AV_PIX_FMT_FLAG_RGB);
}

tw_shape shapeOf(const AVFrame &frame) {
    const AVPixFmtDescriptor &format = describe(frame.format);
    const bool deep = format.comp[0].depth > 8;
    const tw_type integer = deep ? TW_U16 : TW_U8;
    tw_shape shape{frame.width, frame.height, format.flags & AV_PIX_FMT_FLAG_FLOAT ? TW_F32 : integer, TW_RGB,
                   false};
    if (format.flags & AV_PIX_FMT_FLAG_PAL) {
        shape.channels = paletteChannels(frame);
    } else if (format.flags & AV_PIX_FMT_FLAG_ALPHA) {
        shape.channels = TW_RGBA;
    } else if (format.nb_components == 1) {
        shape.channels = TW_GRAY;
    }
    return shape;
}

void FrameConverter::check(int result) const {
    if (result < 0)
        throw MediaError(file_, "FFmpeg cannot convert pixels of this format and size");
}

// swscale reads and writes a little past the pixels, which this allows for.
tw_image FrameConverter::stagingImage(tw_shape shape) {
    const size_t stride = FFALIGN(tw_shape_row_bytes(shape) + 256, alignment), bytes = stride * shape.height;
    staging_.resize(bytes + stride);
    void *start = staging_.data();
    size_t room = staging_.size();
    return {std::align(alignment, bytes, start, room), stride, shape, TW_HOST};
}

void FrameConverter::convert(const AVFrame &from, AVFrame &to) {
    const std::array<int, 8> settings{from.width,      from.height,   from.format,       to.format,
                                      from.colorspace, to.colorspace, isFullRange(from), isFullRange(to)};
    if (!scaler_ || settings != settings_) {
        const std::shared_ptr<SwsContext> scaler(sws_alloc_context(), sws_freeContext);
        const bool encoding = isYuv(static_cast<AVPixelFormat>(to.format));
        const bool deep = describe(to.format).comp[0].depth > 8;
        // 8-bit video gets FFmpeg's default conversion, which is several times as fast and what other
        // programs show.
        const int flags = SWS_BICUBIC | (encoding || deep ? SWS_ACCURATE_RND : 0);
        const int threads = threadsFor(from.width, from.height);
        const std::pair<const char *, int> options[] = {
            {"srcw", from.width},          {"srch", from.height},       {"dstw", to.width},
            {"dsth", to.height},           {"src_format", from.format}, {"dst_format", to.format},
            {"sws_flags", flags},          {"threads", threads},        {"src_range", isFullRange(from)},
            {"dst_range", isFullRange(to)}};
        for (const auto &[name, value] : options)
            check(av_opt_set_int(scaler.get(), name, value, 0));
        check(sws_init_context(scaler.get(), nullptr, nullptr));
        const int *matrix = sws_getCoefficients(encoding ? to.colorspace : from.colorspace);
        constexpr int one = 1 << 16;
        sws_setColorspaceDetails(scaler.get(), matrix, isFullRange(from), matrix, isFullRange(to), 0, one,
                                 one);
        scaler_ = scaler;
        settings_ = settings;
    }
    check(sws_scale_frame(scaler_.get(), &to, &from));
}

void FrameConverter::toImage(const AVFrame &frame, int orientation, const tw_image &image) {
    const bool direct = orientation == 1 && hasRoomForBlocks(image);
    const tw_image stored = direct ? image : stagingImage(shapeOf(frame));
    if (image.shape.type == TW_F32)
        readFloats(frame, stored);
    else if (frame.format == AV_PIX_FMT_PAL8 && image.shape.channels == TW_GRAY)
        readGrayPalette(frame, stored);
    else if (const std::optional<yuv_frame> yuv = plainYuvOf(frame); yuv && image.shape.type == TW_U16)
        yuv_to_deep_image(&*yuv, &stored);
    else
        convert(frame, *frameViewOf(stored));
    if (!direct)
        copyUpright(stored, orientation, image);
}

// Fresh memory for every frame would cost a page fault for each of its pages.
AvPointer<AVFrame> FrameConverter::pooledFrame(tw_shape shape, AVPixelFormat format) {
    auto frame = blankFrame(shape.width, shape.height, format);
    const int width = FFALIGN(shape.width, alignment), height = FFALIGN(shape.height, 2);
    const int bytes = av_image_get_buffer_size(format, width, height, alignment);
    check(bytes);
    if (bytes != bufferBytes_)
        buffers_.reset(av_buffer_pool_init(size_t(bytes) + AV_INPUT_BUFFER_PADDING_SIZE, nullptr),
                       [](AVBufferPool *pool) { av_buffer_pool_uninit(&pool); });
    bufferBytes_ = bytes;
    frame->buf[0] = buffers_ ? av_buffer_pool_get(buffers_.get()) : nullptr;
    if (!frame->buf[0])
        throw std::bad_alloc();
    check(av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, format, width, height,
                               alignment));
    return frame;
}

AvPointer<AVFrame> FrameConverter::toFrame(const tw_image &image, const AVCodecContext &encoder) {
    auto frame = pooledFrame(image.shape, encoder.pix_fmt);
    frame->colorspace = encoder.colorspace;
    frame->color_range = encoder.color_range;
    frame->color_primaries = encoder.color_primaries;
    frame->color_trc = encoder.color_trc;
    frame->sample_aspect_ratio = encoder.sample_aspect_ratio;
    if (const std::optional<yuv_frame> yuv = plainYuvOf(*frame)) {
        const tw_image plain =
            pixels_.converted(image, shapeOf(*frame).type, fileChannels(image.shape, false));
        fillYuv(plain, *yuv);
        return frame;
    }

    tw_shape shape = shapeOf(*frame);
    if (shape.type != TW_F32)
        shape.channels = fileChannels(image.shape, hasAlpha(shape));
    const tw_image staged = stagingImage(shape);
    pixels_.convert(image, staged);
    if (shape.type == TW_F32)
        forEachFloat(*frame, staged, [](uint8_t *stored, float sample) { qToUnaligned(sample, stored); });
    else
        convert(*frameViewOf(staged), *frame);
    return frame;
}

} // namespace twinframe
