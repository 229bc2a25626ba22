#include "media/ffmpeg/muxer.h"

namespace twinframe {

Muxer::Muxer(OutputFile &file, const char *formatName)
    : file_(file), io_(ioFor(file)), packet_(own(av_packet_alloc())) {
    AVFormatContext *format = nullptr;
    check(avformat_alloc_output_context2(&format, nullptr, formatName, nullptr));
    format_.reset(format);
    format->pb = io_.get();
}

AVStream &Muxer::addStream(AVRational timeBase) {
    AVStream *stream = avformat_new_stream(format_.get(), nullptr);
    if (!stream)
        throw std::bad_alloc();
    stream->time_base = timeBase;
    return *stream;
}

AVStream &Muxer::addCopiedStream(const AVStream &original) {
    AVStream &stream = addStream(original.time_base);
    check(avcodec_parameters_copy(stream.codecpar, original.codecpar));
    stream.codecpar->codec_tag = 0;
    return stream;
}

AVStream &Muxer::addEncodedStream(AVCodecContext &encoder) {
    if (format_->oformat->flags & AVFMT_GLOBALHEADER)
        encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    checkAv(avcodec_open2(&encoder, nullptr, nullptr), file_, "the encoder refuses this size or format");
    AVStream &stream = addStream(encoder.time_base);
    check(avcodec_parameters_from_context(stream.codecpar, &encoder));
    stream.sample_aspect_ratio = encoder.sample_aspect_ratio;
    stream.avg_frame_rate = encoder.framerate;
    return stream;
}

void Muxer::start() {
    check(avformat_write_header(format_.get(), nullptr));
}

void Muxer::write(AVPacket &packet, AVRational timeBase, const AVStream &stream) {
    av_packet_rescale_ts(&packet, timeBase, stream.time_base);
    packet.stream_index = stream.index;
    packet.pos = -1;
    check(av_interleaved_write_frame(format_.get(), &packet));
}

void Muxer::encode(AVCodecContext &encoder, const AVFrame *frame, const AVStream &stream) {
    check(avcodec_send_frame(&encoder, frame));
    for (;;) {
        const int result = avcodec_receive_packet(&encoder, packet_.get());
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
            return;
        check(result);
        // MP4 trims a last frame that has no duration.
        if (encoder.codec_type == AVMEDIA_TYPE_VIDEO)
            packet_->duration =
                std::max<int64_t>(1, av_rescale_q(1, av_inv_q(encoder.framerate), encoder.time_base));
        write(*packet_, encoder.time_base, stream);
    }
}

void Muxer::finish() {
    check(av_write_trailer(format_.get()));
    file_.finish();
}

} // namespace twinframe
