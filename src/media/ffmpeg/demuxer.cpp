#include "media/ffmpeg/demuxer.h"

#include "media/ffmpeg/camera_driver.h"
#include "media/ffmpeg/declared_length.h"

#include <QThread>

namespace twinframe {
namespace {

constexpr std::chrono::seconds longestSilence(10);

// The format allows any white space after its first two bytes, where FFmpeg's probe wants a new line.
const AVInputFormat *netpbmReader(const QByteArray &start) {
    if (start.size() < 3 || start[0] != 'P' || start[1] < '1' || start[1] > '6' ||
        !QByteArray(" \t").contains(start[2]))
        return nullptr;
    const char *const readers[] = {"pbm_pipe", "pgm_pipe", "ppm_pipe"};
    return av_find_input_format(readers[(start[1] - '1') % 3]);
}

} // namespace

Demuxer::Demuxer(Address address) : address_(std::move(address)), name_(Source::shownName(address_.name)) {
    silenceAv();
    if (address_.kind == Address::File)
        openFile();
    else if (address_.kind == Address::Stream)
        openStream();
    else
        openCamera();
    // Before FFmpeg looks closer, which it does by decoding.
    for (unsigned index = 0; index < format_->nb_streams; ++index)
        if (const AVCodecParameters &stream = *format_->streams[index]->codecpar;
            stream.width > 0 && stream.height > 0)
            checkShape({stream.width, stream.height, TW_U8, TW_GRAY, false}, name_);
    // A camera's driver has said all there is.
    if (address_.kind != Address::Camera)
        check(avformat_find_stream_info(format_.get(), nullptr), "cannot be read");
}

int Demuxer::open(const char *url, const AVInputFormat *driver, Options options) {
    AVFormatContext *format = own(avformat_alloc_context()).release();
    format->pb = io_.get();
    if (!file_) {
        patience_.setRemainingTime(2 * longestSilence);
        format->interrupt_callback = {
            [](void *self) -> int { return static_cast<Demuxer *>(self)->shouldStopWaiting(); }, this};
    }
    // A camera would otherwise be waited for without end.
    if (address_.kind == Address::Camera)
        format->flags |= AVFMT_FLAG_NONBLOCK;
    AVDictionary *settings = nullptr;
    for (const auto &[key, value] : options)
        av_dict_set(&settings, key, *value ? value : nullptr, 0);
    const int result = avformat_open_input(&format, url, driver, &settings);
    av_dict_free(&settings);
    format_.reset(format);
    return result;
}

void Demuxer::openFile() {
    InputFile &file = file_.emplace(address_.name);
    declaredLength_ = declaredLength(file);
    io_ = ioFor(file);
    const bool isMp4 = file.peek(8).endsWith("ftyp");
    // With no protocol allowed, a playlist reaches neither the network nor other files.
    if (open("", netpbmReader(file.peek(3)), {{"protocol_whitelist", "none"}}) >= 0)
        return;
    if (declaredLength_ > file.size())
        failCutOff();
    if (isMp4)
        fail("this video has no index: it is cut off, or its recording was never finished");
    fail("this is not an image or a video in a supported format, or it is damaged");
}

void Demuxer::openStream() {
    const QString scheme = address_.name.section(':', 0, 0).toLower();
    if (!QStringList{"http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "rtp", "udp", "tcp"}.contains(
            scheme))
        fail("a stream's address starts with http, https, rtsp, rtsps, rtmp, rtmps, srt, rtp, udp or tcp");
    // FFmpeg checks no certificate unless it is asked to.
    check(open((scheme + address_.name.mid(scheme.size())).toUtf8(), nullptr,
               {{"protocol_whitelist", "http,https,httpproxy,tls,crypto,rtmp,rtmps,srt,rtp,udp,tcp"},
                {"tls_verify", "1"},
                {"rtsp_flags", "prefer_tcp"}}),
          scheme.endsWith('s') ? "the stream cannot be opened, or its certificate is not trusted"
                               : "the stream cannot be opened");
}

void Demuxer::openCamera() {
    const CameraChoice camera = chooseCamera(address_.name);
    check(open(camera.device, camera.driver, {{"video_size", camera.size}}), "the camera cannot be opened");
}

bool Demuxer::isLive() const {
    const bool isDownload =
        address_.name.startsWith("http", Qt::CaseInsensitive) && format_->duration != AV_NOPTS_VALUE;
    return !file_ && !isDownload;
}

bool Demuxer::shouldStopWaiting() const {
    return patience_.hasExpired() || (address_.cancelled && address_.cancelled());
}

void Demuxer::check(int result, const char *failure) const {
    if (result >= 0)
        return;
    if (shouldStopWaiting())
        fail(patience_.hasExpired() ? "it does not answer" : "interrupted");
    if (file_)
        checkAv(result, *file_, failure);
    checkAv(result, name_, failure);
}

AVStream &Demuxer::keepOnlyVideo() {
    const int video = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (video < 0)
        fail("it holds no picture");
    for (unsigned index = 0; index < format_->nb_streams; ++index)
        format_->streams[index]->discard =
            static_cast<int>(index) == video ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    return *format_->streams[video];
}

bool Demuxer::read(AVPacket &packet) {
    if (!file_)
        patience_.setRemainingTime(longestSilence);
    for (;;) {
        av_packet_unref(&packet);
        int result = av_read_frame(format_.get(), &packet);
        if (result == AVERROR(EAGAIN) && !file_ && !shouldStopWaiting()) {
            QThread::msleep(1);
            continue;
        }
        // Some demuxers take a failed read for the end.
        if (result == AVERROR_EOF && format_->pb && format_->pb->error < 0)
            result = format_->pb->error;
        if ((result == AVERROR_EOF && !shouldStopWaiting()) || (result < 0 && isCutOff()))
            return false;
        check(result, file_ ? "the file is damaged" : "the connection broke off");
        if (format_->streams[packet.stream_index]->discard != AVDISCARD_ALL)
            return true;
    }
}

bool Demuxer::isCutOff() const {
    if (!file_)
        return false;
    qint64 declared = declaredLength_;
    for (unsigned index = 0; index < format_->nb_streams; ++index) {
        AVStream *stream = format_->streams[index];
        if (const AVIndexEntry *last =
                avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1))
            declared = std::max<qint64>(declared, last->pos + last->size);
    }
    return declared > file_->size();
}

} // namespace twinframe
