#include "media/ffmpeg/demuxer.h"

#include <QtEndian>

namespace twinframe {
namespace {

// Reads a Matroska size, whose leading zero bits count its further bytes. All ones, for "unknown", gives 0.
qint64 takeMatroskaSize(const QByteArray &bytes, qint64 &position) {
    if (position >= bytes.size())
        return 0;
    const int length = static_cast<int>(qCountLeadingZeroBits(static_cast<quint8>(bytes[int(position)]))) + 1;
    const quint64 allOnes = (quint64{1} << 7 * length) - 1;
    const quint64 size = bytes.mid(int(position), length).toHex().toULongLong(nullptr, 16) & allOnes;
    position += length;
    return size == allOnes ? 0 : static_cast<qint64>(size);
}

// The length that a file's first bytes declare; a recording that was streamed declares none.
qint64 declaredLength(const QByteArray &start) {
    if (start.startsWith("RIFF") && start.size() >= 8) {
        const auto size = qFromLittleEndian<quint32>(start.data() + 4);
        return size == 0xFFFFFFFF ? 0 : qint64{size} + 8;
    }
    if (!start.startsWith("\x1A\x45\xDF\xA3"))
        return 0;
    qint64 position = 4;
    const qint64 headerSize = takeMatroskaSize(start, position);
    position += headerSize;
    if (position > start.size() || start.mid(int(position), 4) != "\x18\x53\x80\x67")
        return 0;
    position += 4;
    const qint64 segmentSize = takeMatroskaSize(start, position);
    return position + segmentSize;
}

} // namespace

Demuxer::Demuxer(const QString &path) : file_(path), start_(file_.peek(256)), io_(ioFor(file_)) {
    AVFormatContext *format = own(avformat_alloc_context()).release();
    format->pb = io_.get();
    // With no protocol allowed, a playlist reaches neither the network nor other files.
    av_opt_set(format, "protocol_whitelist", "none", 0);
    if (avformat_open_input(&format, "", nullptr, nullptr) < 0) {
        if (start_.mid(4, 4) == "ftyp")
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
    qint64 declared = declaredLength(start_);
    for (unsigned index = 0; index < format_->nb_streams; ++index) {
        AVStream *stream = format_->streams[index];
        if (const AVIndexEntry *last =
                avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1))
            declared = std::max<qint64>(declared, last->pos + last->size);
    }
    return declared > file_.size();
}

} // namespace twinframe
