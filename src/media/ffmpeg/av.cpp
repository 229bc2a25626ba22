#include "media/ffmpeg/av.h"

#include <mutex>

namespace twinframe {
namespace {

int readBytes(void *device, uint8_t *bytes, int count) {
    const qint64 got = static_cast<QIODevice *>(device)->read(reinterpret_cast<char *>(bytes), count);
    return got > 0 ? static_cast<int>(got) : got == 0 ? AVERROR_EOF : AVERROR(EIO);
}

// The bytes are const only from FFmpeg 7 on.
template <typename Byte>
int writeBytes(void *device, Byte *bytes, int count) {
    const qint64 written =
        static_cast<QIODevice *>(device)->write(reinterpret_cast<const char *>(bytes), count);
    return written == count ? count : AVERROR(EIO);
}

int64_t seekBytes(void *device, int64_t offset, int whence) {
    QIODevice &file = *static_cast<QIODevice *>(device);
    return whence & AVSEEK_SIZE ? file.size() : seekDevice(file, offset, whence & ~AVSEEK_FORCE);
}

// FFmpeg's own decoders pass over the alpha of WebM.
const AVCodec *decoderFor(const AVStream &stream) {
    const AVCodecID id = stream.codecpar->codec_id;
    const AVDictionaryEntry *alpha = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
    if (alpha && qstrcmp(alpha->value, "1") == 0 && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return avcodec_find_decoder(id);
}

QString avErrorText(int code) {
    char text[AV_ERROR_MAX_STRING_SIZE];
    return av_make_error_string(text, sizeof text, code);
}

} // namespace

void silenceAv() {
    static std::once_flag silenced;
    std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
}

void AvDeleter::operator()(AVFormatContext *format) const {
    if (format->iformat)
        avformat_close_input(&format);
    else
        avformat_free_context(format);
}

void AvDeleter::operator()(AVIOContext *io) const {
    av_freep(&io->buffer);
    avio_context_free(&io);
}

int checkAv(int result, const QFileDevice &file, const char *failure) {
    if (result < 0 && file.error() != QFileDevice::NoError)
        throw MediaError(file.fileName(), failure + (": " + file.errorString()));
    return result < 0 ? checkAv(result, file.fileName(), failure) : result;
}

int checkAv(int result, const QString &name, const char *failure) {
    if (result < 0)
        throw MediaError(name, failure + (": " + avErrorText(result)));
    return result;
}

AvPointer<AVIOContext> ioFor(QIODevice &device) {
    silenceAv();
    constexpr int capacity = 1 << 16;
    auto *buffer = static_cast<unsigned char *>(av_malloc(capacity));
    return own(buffer ? avio_alloc_context(buffer, capacity, device.isWritable(), &device, readBytes,
                                           writeBytes, seekBytes)
                      : nullptr);
}

AvPointer<AVCodecContext> newDecoder(const AVStream &stream, const QString &name) {
    const AVCodec *codec = decoderFor(stream);
    if (!codec)
        throw MediaError(name, QString("the installed FFmpeg has no decoder for ") +
                                   avcodec_get_name(stream.codecpar->codec_id));
    auto decoder = own(avcodec_alloc_context3(codec));
    checkAv(avcodec_parameters_to_context(decoder.get(), stream.codecpar), name, "cannot be decoded");
    decoder->pkt_timebase = stream.time_base;
    return decoder;
}

AvPointer<AVCodecContext> newEncoder(const char *name, const QFileDevice &file) {
    silenceAv();
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec)
        throw MediaError(file.fileName(), QString("the installed FFmpeg lacks the encoder ") + name);
    return own(avcodec_alloc_context3(codec));
}

} // namespace twinframe
