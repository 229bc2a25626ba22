#include "media/ffmpeg/video_decoder.h"

namespace twinframe {

VideoDecoder::VideoDecoder(const Address &address)
    : demuxer_(address), stream_(demuxer_.keepOnlyVideo()), codec_(newDecoder(stream_, demuxer_.name())),
      packet_(own(av_packet_alloc())) {
    codec_->thread_count = 0;
    codec_->max_pixels = TW_MAX_PIXELS;
    // Each thread that works on a frame of its own would hold the picture back by one.
    if (isLive())
        codec_->thread_type = FF_THREAD_SLICE;
    if (isStill()) {
        if (demuxer_.isCutOff())
            failDamaged();
        codec_->thread_type = FF_THREAD_SLICE;
        codec_->err_recognition |= AV_EF_EXPLODE;
    }
    checkAv(avcodec_open2(codec_.get(), nullptr, nullptr), demuxer_.name(), "cannot be decoded");
    // A broadcast is recorded from the middle of a group of frames. Other files may mark no key frames.
    if (format().iformat->flags & AVFMT_TS_DISCONT)
        readKeyPacket();
}

bool VideoDecoder::isStill() const {
    const bool isPictureFormat = QByteArray(format().iformat->name).endsWith("_pipe");
    return (isPictureFormat && stream_.codecpar->codec_id != AV_CODEC_ID_MJPEG) ||
           (stream_.codecpar->codec_id == AV_CODEC_ID_GIF && stream_.nb_frames == 1);
}

bool VideoDecoder::readKeyPacket() {
    hasPacket_ = true;
    while (demuxer_.read(*packet_))
        if (packet_->flags & AV_PKT_FLAG_KEY)
            return true;
    return false;
}

void VideoDecoder::failDamaged() const {
    if (demuxer_.isCutOff())
        demuxer_.failCutOff();
    demuxer_.fail(
        "a frame cannot be decoded: the file is cut off, damaged, too large or of an unsupported kind");
}

void VideoDecoder::feed() {
    if (!std::exchange(hasPacket_, false))
        demuxer_.read(*packet_);
    // The frames that are still in the decoder are good, so they come out before the error.
    lostData_ = !isLive() && (packet_->flags & AV_PKT_FLAG_CORRUPT);
    const bool atEnd = lostData_ || !packet_->data;
    // An empty packet repeats a frame, but would tell the decoder that the stream has ended.
    if ((atEnd || packet_->size > 0) &&
        avcodec_send_packet(codec_.get(), atEnd ? nullptr : packet_.get()) < 0 && !isLive())
        failDamaged();
}

AvPointer<AVFrame> VideoDecoder::decode() {
    auto frame = own(av_frame_alloc());
    for (;;) {
        const int result = avcodec_receive_frame(codec_.get(), frame.get());
        if (result == AVERROR(EAGAIN))
            feed();
        else if (result == AVERROR_EOF && !lostData_ && !demuxer_.isCutOff())
            return nullptr;
        else if (result >= 0 && !frame->decode_error_flags && !(frame->flags & AV_FRAME_FLAG_CORRUPT))
            return frame;
        else if (!isLive() || (result < 0 && result != AVERROR_INVALIDDATA))
            failDamaged();
    }
}

bool VideoDecoder::jump(int64_t timestamp, int64_t limit) {
    avcodec_flush_buffers(codec_.get());
    lostData_ = false;
    return av_seek_frame(&format(), stream_.index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0 && readKeyPacket() &&
           packet_->pts != AV_NOPTS_VALUE && packet_->pts <= limit;
}

} // namespace twinframe
