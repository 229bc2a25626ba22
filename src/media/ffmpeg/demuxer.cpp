#include "media/ffmpeg/demuxer.h"

#include "media/ffmpeg/declared_length.h"

namespace twinframe {

Demuxer::Demuxer(const QString &path)
    : file_(path), declaredLength_(declaredLength(file_)), io_(ioFor(file_)) {
    const bool isMp4 = file_.peek(8).endsWith("ftyp");
    AVFormatContext *format = own(avformat_alloc_context()).release();
    format->pb = io_.get();
    // With no protocol allowed, a playlist reaches neither the network nor other files.
    av_opt_set(format, "protocol_whitelist", "none", 0);
    if (avformat_open_input(&format, "", nullptr, nullptr) < 0) {
        if (declaredLength_ > file_.size())
            file_.failCutOff();
        if (isMp4)
            file_.fail("this video has no index: it is cut off, or its recording was never finished");
        file_.fail("this is not an image or a video in a supported format, or it is damaged");
    }
    format_.reset(format);
    // Before FFmpeg looks closer, which it does by decoding.
    for (unsigned index = 0; index < format->nb_streams; ++index)
        if (const AVCodecParameters &stream = *format->streams[index]->codecpar;
            stream.width > 0 && stream.height > 0)
            checkShape({stream.width, stream.height, TW_U8, TW_GRAY, false}, path);
    checkAv(avformat_find_stream_info(format, nullptr), file_, "cannot be read");
}

AVStream &Demuxer::keepOnlyVideo() {
    const int video = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (video < 0)
        file_.fail("the file holds no picture");
    for (unsigned index = 0; index < format_->nb_streams; ++index)
        format_->streams[index]->discard =
            static_cast<int>(index) == video ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    return *format_->streams[video];
}

bool Demuxer::read(AVPacket &packet) {
    do {
        av_packet_unref(&packet);
        const int result = av_read_frame(format_.get(), &packet);
        if (result == AVERROR_EOF || (result < 0 && isCutOff()))
            return false;
        checkAv(result, file_, "the file is damaged");
    } while (format_->streams[packet.stream_index]->discard == AVDISCARD_ALL);
    return true;
}

bool Demuxer::isCutOff() const {
    qint64 declared = declaredLength_;
    for (unsigned index = 0; index < format_->nb_streams; ++index) {
        AVStream *stream = format_->streams[index];
        if (const AVIndexEntry *last =
                avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1))
            declared = std::max<qint64>(declared, last->pos + last->size);
    }
    return declared > file_.size();
}

} // namespace twinframe
