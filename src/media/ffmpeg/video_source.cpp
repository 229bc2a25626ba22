#include "media/ffmpeg/video_source.h"

#include "media/ffmpeg/frame_converter.h"
#include "media/ffmpeg/video_decoder.h"

#include <QFileInfo>

#include <algorithm>

namespace twinframe {
namespace {

// Up to here a file that states no frame count is read through for one when it is opened.
constexpr qint64 quickScanBytes = qint64{256} << 20;
// Decoding this many frames costs about what going back to a key frame does.
constexpr qint64 shortWalk = 16;

const int32_t *displayMatrix(const AVStream &stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *side = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side ? reinterpret_cast<const int32_t *>(side->data) : nullptr;
#else
    return reinterpret_cast<const int32_t *>(
        av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
#endif
}

int orientationOf(const AVStream &stream, const AVFrame &frame) {
    const AVFrameSideData *own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const int32_t *matrix = own ? reinterpret_cast<const int32_t *>(own->data) : displayMatrix(stream);
    if (!matrix) {
        const AVDictionaryEntry *exif = av_dict_get(frame.metadata, "Orientation", nullptr, 0);
        return exif ? QByteArray(exif->value).trimmed().toInt() : 1;
    }
    // A stored (x, y) is shown at (a x + c y, b x + d y).
    const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    if (std::abs(a) >= std::abs(b))
        return a >= 0 ? (d >= 0 ? 1 : 4) : (d >= 0 ? 2 : 3);
    return b > 0 ? (c > 0 ? 5 : 6) : (c > 0 ? 8 : 7);
}

// Lossless WebP and GIF are decoded with alpha, whether or not they use it.
void dropUnusedAlpha(AVFrame &frame) {
    if (frame.format != AV_PIX_FMT_ARGB && frame.format != AV_PIX_FMT_BGRA)
        return;
    const uint8_t *alpha = frame.data[0] + (frame.format == AV_PIX_FMT_ARGB ? 0 : 3);
    for (ptrdiff_t y = 0; y < frame.height; ++y)
        for (ptrdiff_t x = 0; x < frame.width; ++x)
            if (alpha[y * frame.linesize[0] + 4 * x] != 255)
                return;
    frame.format = frame.format == AV_PIX_FMT_ARGB ? AV_PIX_FMT_0RGB : AV_PIX_FMT_BGR0;
}

// Other codecs have packets that show nothing, and fields may come in packets of their own.
bool hasOnePacketPerFrame(const AVCodecParameters &stream) {
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream.codec_id);
    const AVCodecID id = stream.codec_id;
    return (codec && (codec->props & AV_CODEC_PROP_INTRA_ONLY)) ||
           (stream.field_order <= AV_FIELD_PROGRESSIVE &&
            (id == AV_CODEC_ID_H264 || id == AV_CODEC_ID_HEVC || id == AV_CODEC_ID_VP9 ||
             id == AV_CODEC_ID_AV1 || id == AV_CODEC_ID_FFV1));
}

// What the container states, less the frames that an edit list trims.
std::optional<qint64> statedFrameCount(AVStream &stream) {
    const int entries = avformat_index_get_entries_count(&stream);
    if (stream.codecpar->codec_id == AV_CODEC_ID_GIF && stream.nb_frames > 0)
        return stream.nb_frames;
    qint64 shown = 0;
    for (int index = 0; index < entries; ++index)
        shown += !(avformat_index_get_entry(&stream, index)->flags & AVINDEX_DISCARD_FRAME);
    return stream.nb_frames > 0 && shown > 0 ? std::optional(shown) : std::nullopt;
}

class VideoSource : public Source {
public:
    VideoSource(tw_context *context, const Address &address);

    std::optional<SourceFrame> next() override;
    void seek(qint64 number) override;

private:
    qint64 knownFrames() const { return static_cast<qint64>(timestamps_.size()); }
    void restart();
    bool decodeNext();
    void scanTimestamps();
    bool jumpTo(qint64 number);

    tw_context *context_;
    Address address_;
    FrameConverter converter_;
    std::unique_ptr<VideoDecoder> decoder_;
    AvPointer<AVFrame> decoded_; // frame number_, where it is decoded already
    qint64 number_ = 0;          // of the frame that next() gives
    int orientation_ = 1;
    // Of the frames from 0 on, as far as they are known. Where they rise, they tell a frame after a jump.
    std::vector<int64_t> timestamps_;
    bool timestampsRise_ = true, scanned_ = false;
};

VideoSource::VideoSource(tw_context *context, const Address &address)
    : context_(context), address_(address), converter_(shownName(address.name)) {
    info_.name = address.name;
    restart();
    info_.live = decoder_->isLive();
    if (!decodeNext())
        throw MediaError(shownName(address.name),
                         "it holds no frame that can be decoded: it is empty, damaged or too large");
    AVStream &stream = decoder_->stream();
    const AVFrame &first = *decoded_;
    orientation_ = orientationOf(stream, first);
    info_.shape = uprightShape(shapeOf(first), orientation_);
    if (decoder_->isStill()) {
        // FFmpeg misreads some pictures that the readers of files get right.
        if (address.kind != Address::File)
            throw MediaError(shownName(address.name), "this is a picture, not a stream: download it first");
        info_.frameCount = 1;
        return;
    }

    AVRational rate = av_guess_frame_rate(&decoder_->format(), &stream, nullptr);
    if (rate.num <= 0 || rate.den <= 0)
        rate = {25, 1};
    AVRational aspect = av_guess_sample_aspect_ratio(&decoder_->format(), &stream, decoded_.get());
    if (orientation_ >= 5 && aspect.num > 0)
        aspect = av_inv_q(aspect);
    info_.moving = true;
    info_.frameRate =
        av_q2d(stream.avg_frame_rate.num > 0 && stream.avg_frame_rate.den > 0 ? stream.avg_frame_rate : rate);
    info_.video = std::make_shared<VideoOrigin>(
        VideoOrigin{stream.time_base,
                    rate,
                    aspect,
                    first.best_effort_timestamp,
                    {first.colorspace, first.color_range, first.color_primaries, first.color_trc},
                    isYuv(static_cast<AVPixelFormat>(first.format)),
                    info_.live ? std::nullopt : std::optional(address)});
    if (info_.live)
        return;
    info_.frameCount = statedFrameCount(stream);
    if (!info_.frameCount && QFileInfo(address.name).size() <= quickScanBytes)
        scanTimestamps();
}

void VideoSource::restart() {
    decoder_ = std::make_unique<VideoDecoder>(address_);
    decoded_.reset();
    number_ = 0;
}

bool VideoSource::decodeNext() {
    if (decoded_)
        return true;
    decoded_ = decoder_->decode();
    if (!decoded_) {
        info_.frameCount = number_;
        return false;
    }
    if (decoder_->isStill())
        dropUnusedAlpha(*decoded_);
    if (!info_.live && number_ == knownFrames()) {
        const int64_t timestamp = decoded_->pts;
        timestampsRise_ &=
            timestamp != AV_NOPTS_VALUE && (timestamps_.empty() || timestamp > timestamps_.back());
        timestamps_.push_back(timestamp);
    }
    return true;
}

std::optional<SourceFrame> VideoSource::next() {
    if (!decodeNext())
        return std::nullopt;
    Frame frame =
        Frame::acquire(context_, uprightShape(shapeOf(*decoded_), orientation_), shownName(info_.name));
    converter_.toImage(*decoded_, orientation_, frame.image());

    double seconds = 0;
    if (const VideoOrigin *video = info_.video.get()) {
        const int64_t timestamp = decoded_->best_effort_timestamp;
        seconds = timestamp == AV_NOPTS_VALUE || video->firstTimestamp == AV_NOPTS_VALUE
                      ? static_cast<double>(number_) / info_.frameRate
                      : static_cast<double>(timestamp - video->firstTimestamp) * av_q2d(video->timeBase);
    }
    decoded_.reset();
    return SourceFrame{std::move(frame), number_++, seconds};
}

// Learns every frame's timestamp from the packets, without decoding them.
void VideoSource::scanTimestamps() {
    if (std::exchange(scanned_, true) || !timestampsRise_ || address_.kind != Address::File ||
        !hasOnePacketPerFrame(*decoder_->stream().codecpar))
        return;
    Demuxer demuxer(address_);
    demuxer.keepOnlyVideo();
    const auto packet = own(av_packet_alloc());
    std::vector<int64_t> found;
    while (demuxer.read(*packet)) {
        if (packet->pts == AV_NOPTS_VALUE)
            return;
        if (packet->pts >= timestamps_.front() && packet->size > 0 && !(packet->flags & AV_PKT_FLAG_DISCARD))
            found.push_back(packet->pts);
    }
    std::ranges::sort(found);
    const bool agrees = found.size() >= timestamps_.size() &&
                        std::equal(timestamps_.begin(), timestamps_.end(), found.begin());
    if (!agrees || std::ranges::adjacent_find(found) != found.end())
        return;
    timestamps_ = std::move(found);
    info_.frameCount = knownFrames();
}

// A container may land after the frame that it was asked for, so each try starts further back.
bool VideoSource::jumpTo(qint64 number) {
    const int64_t wanted = timestamps_[number];
    for (qint64 lead = 0; lead < number; lead = 4 * lead + 8) {
        try {
            if (!decoder_->jump(timestamps_[number - lead], wanted))
                continue;
            do
                decoded_ = decoder_->decode();
            while (decoded_ && decoded_->pts != AV_NOPTS_VALUE && decoded_->pts < wanted);
        } catch (const MediaError &) {
            // Frames that lean on those before the key frame. Real damage shows again from the start.
            continue;
        }
        if (decoded_ && decoded_->pts == wanted) {
            number_ = number;
            return true;
        }
    }
    return false;
}

void VideoSource::seek(qint64 number) {
    if (info_.live)
        throw MediaError(shownName(info_.name), "a live source has only its next frame");
    if (number < 0)
        refuseFrame(number, info_.frameCount.value_or(0));
    if (number > std::max(number_, knownFrames()) + shortWalk)
        scanTimestamps();
    const qint64 landing = std::min(number, knownFrames() - 1);
    const bool jumpHelps = timestampsRise_ && landing > number_ + shortWalk;
    if ((number < number_ || jumpHelps) && !(timestampsRise_ && jumpTo(landing)))
        restart();
    for (; decodeNext() && number_ < number; ++number_)
        decoded_.reset();
    if (!decoded_)
        refuseFrame(number, number_);
}

} // namespace

std::unique_ptr<Source> openWithFfmpeg(tw_context *context, const Address &address) {
    return std::make_unique<VideoSource>(context, address);
}

} // namespace twinframe
