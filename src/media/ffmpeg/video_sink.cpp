#include "media/ffmpeg/video_sink.h"

#include "media/channel.h"
#include "media/ffmpeg/frame_converter.h"
#include "media/ffmpeg/sound.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace twinframe {
namespace {

constexpr double defaultFrameRate = 25;

struct Codec {
    const char *encoder, *options;
    AVPixelFormat (*formatFor)(tw_shape);
};

// Halved colour, which every player takes, needs even sides.
AVPixelFormat yuvFormat(tw_shape shape) {
    const bool even = shape.width % 2 == 0 && shape.height % 2 == 0;
    if (shape.type == TW_U8)
        return even ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV444P;
    return even ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV444P10;
}

AVPixelFormat ffv1Format(tw_shape shape) {
    const bool deep = shape.type != TW_U8;
    if (shape.channels == TW_GRAY)
        return deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    if (hasAlpha(shape))
        return deep ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_RGB32;
    return deep ? AV_PIX_FMT_GBRP16 : AV_PIX_FMT_0RGB32;
}

AVPixelFormat pngFormat(tw_shape shape) {
    return shape.type == TW_U8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64BE;
}

constexpr Codec h264{"libx264", h264Options, yuvFormat};
constexpr Codec vp9{"libvpx-vp9", "crf=20:deadline=realtime:cpu-used=6:row-mt=1", yuvFormat};
constexpr Codec ffv1{"ffv1", "", ffv1Format};
constexpr Codec png{"png", "", pngFormat};

// What players of each container take, which is less than FFmpeg would write.
constexpr SoundFormats mp4Sound{"aac mp3 ac3 eac3 alac", "aac"};
constexpr SoundFormats movSound{"aac ac3 eac3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be", "aac"};
constexpr SoundFormats mkvSound{
    "aac mp2 mp3 ac3 eac3 dts alac flac opus vorbis pcm_s16le pcm_s24le pcm_f32le", "aac"};
constexpr SoundFormats webmSound{"opus vorbis", "libopus"};
constexpr SoundFormats aviSound{"mp2 mp3 ac3 pcm_s16le pcm_s24le", "aac"};

struct Container {
    const char *extension, *muxer;
    Codec usual, withAlpha, deep;
    SoundFormats sound;
};

constexpr Container containers[] = {
    {"mp4", "mp4", h264, h264, h264, mp4Sound}, {"m4v", "mp4", h264, h264, h264, mp4Sound},
    {"mov", "mov", h264, png, h264, movSound},  {"mkv", "matroska", h264, ffv1, ffv1, mkvSound},
    {"webm", "webm", vp9, vp9, vp9, webmSound}, {"avi", "avi", ffv1, ffv1, ffv1, aviSound}};

// For frames that come from no video, such as the test scene's.
VideoOrigin plainOrigin(double frameRate) {
    const AVRational rate = av_d2q(frameRate > 0 ? frameRate : defaultFrameRate, 100000);
    return {av_inv_q(rate),
            rate,
            {0, 1},
            0,
            {AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709},
            true};
}

class VideoSink : public Sink {
public:
    VideoSink(std::unique_ptr<OutputFile> file, const Container &container, const SourceInfo &origin)
        : file_(std::move(file)), container_(container), origin_(origin),
          video_(origin.video ? *origin.video : plainOrigin(origin.frameRate)),
          muxer_(*file_, container.muxer), converter_(file_->fileName()) {}

    void write(const tw_image &image, double seconds) override;
    void finish() override;

private:
    void start(tw_shape shape);
    void tagColor();
    void encode(const AVFrame &frame);

    std::unique_ptr<OutputFile> file_;
    Container container_;
    SourceInfo origin_;
    VideoOrigin video_;
    Muxer muxer_;
    FrameConverter converter_;
    AvPointer<AVCodecContext> encoder_;
    AVStream *stream_ = nullptr;
    std::unique_ptr<Sound> sound_;
    tw_shape shape_{};
    double firstSeconds_ = 0;
    int64_t lastTimestamp_ = -1;
    qint64 written_ = 0;
    // Between start() and finish() the muxer and the sound are its alone.
    Consumer<AvPointer<AVFrame>> encoding_{[this](AvPointer<AVFrame> &frame) { encode(*frame); }};
};

void VideoSink::tagColor() {
    ColorTags color = video_.color;
    if (!isYuv(encoder_->pix_fmt)) {
        color.matrix = shape_.channels == TW_GRAY ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_RGB;
        color.range = AVCOL_RANGE_JPEG;
    } else if (!video_.isYuv) {
        color.matrix = AVCOL_SPC_BT709;
        color.range = AVCOL_RANGE_MPEG;
    }
    encoder_->colorspace = color.matrix;
    encoder_->color_range = color.range;
    encoder_->color_primaries = color.primaries;
    encoder_->color_trc = color.transfer;
}

void VideoSink::start(tw_shape shape) {
    shape_ = shape;
    const Codec &codec = hasAlpha(shape)       ? container_.withAlpha
                         : shape.type != TW_U8 ? container_.deep
                                               : container_.usual;
    encoder_ = newEncoder(codec.encoder, *file_);
    encoder_->width = shape.width;
    encoder_->height = shape.height;
    encoder_->pix_fmt = codec.formatFor(shape);
    encoder_->thread_count = 0;
    encoder_->bit_rate = 0;
    encoder_->framerate = video_.frameRate;
    // AVI stores a frame, or an empty place for one, at every tick.
    encoder_->time_base =
        qstrcmp(container_.muxer, "avi") == 0 ? av_inv_q(video_.frameRate) : video_.timeBase;
    if (shape.width == origin_.shape.width && shape.height == origin_.shape.height)
        encoder_->sample_aspect_ratio = video_.pixelAspect;
    tagColor();
    muxer_.check(av_set_options_string(encoder_->priv_data, codec.options, "=", ":"));
    stream_ = &muxer_.addEncodedStream(*encoder_);

    if (video_.sound) {
        const int64_t first = video_.firstTimestamp == AV_NOPTS_VALUE ? 0 : video_.firstTimestamp;
        const double startSeconds = static_cast<double>(first) * av_q2d(video_.timeBase) + firstSeconds_;
        sound_ = std::make_unique<Sound>(*video_.sound, startSeconds, muxer_, container_.sound);
    }
    muxer_.start();
}

void VideoSink::write(const tw_image &image, double seconds) {
    file_->refuseTensor(image.shape);
    if (written_ == 0) {
        firstSeconds_ = seconds;
        start(image.shape);
    }
    if (image.shape.width != shape_.width || image.shape.height != shape_.height)
        throw MediaError(file_->fileName(),
                         QString("frame %1 is %2x%3, but the video began as %4x%5; add a resize stage")
                             .arg(written_)
                             .arg(image.shape.width)
                             .arg(image.shape.height)
                             .arg(shape_.width)
                             .arg(shape_.height));

    auto frame = converter_.toFrame(image, *encoder_);
    // No frame is dropped for sharing a tick with the one before it.
    const int64_t timestamp = std::llround((seconds - firstSeconds_) / av_q2d(encoder_->time_base));
    frame->pts = lastTimestamp_ = std::max(timestamp, lastTimestamp_ + 1);
    encoding_.give(std::move(frame));
    ++written_;
}

void VideoSink::encode(const AVFrame &frame) {
    muxer_.encode(*encoder_, &frame, *stream_);
    if (sound_)
        sound_->writeUntil(static_cast<double>(frame.pts) * av_q2d(encoder_->time_base));
}

void VideoSink::finish() {
    if (written_ == 0)
        file_->fail("there is no frame to write");
    encoding_.finish();
    muxer_.encode(*encoder_, nullptr, *stream_);
    if (sound_) {
        // A whole video keeps all its sound, and an excerpt that of its frames.
        const double end =
            static_cast<double>(lastTimestamp_) * av_q2d(encoder_->time_base) + 1 / av_q2d(video_.frameRate);
        sound_->writeUntil(written_ == origin_.frameCount ? std::numeric_limits<double>::infinity() : end);
        sound_->finish();
    }
    muxer_.finish();
}

} // namespace

QStringList videoSinkExtensions() {
    QStringList extensions;
    for (const Container &container : containers)
        extensions << container.extension;
    return extensions;
}

std::unique_ptr<Sink> openVideoSink(std::unique_ptr<OutputFile> file, const QString &extension,
                                    const SourceInfo &origin) {
    return std::make_unique<VideoSink>(std::move(file), containers[videoSinkExtensions().indexOf(extension)],
                                       origin);
}

} // namespace twinframe
