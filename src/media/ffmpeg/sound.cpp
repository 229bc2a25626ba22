#include "media/ffmpeg/sound.h"

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <cmath>

namespace twinframe {

class SoundTrack {
public:
    virtual ~SoundTrack() = default;
    virtual void write(AVPacket &packet) = 0;
    virtual void finish() {}
};

namespace {

// Packets from just before the start prime the decoder.
constexpr double primingSeconds = 0.1;

class CopiedTrack : public SoundTrack {
public:
    CopiedTrack(const AVStream &original, Muxer &muxer)
        : timeBase_(original.time_base), muxer_(muxer), stream_(muxer.addCopiedStream(original)) {
        av_dict_copy(&stream_.metadata, original.metadata, 0);
    }

    void write(AVPacket &packet) override { muxer_.write(packet, timeBase_, stream_); }

private:
    AVRational timeBase_;
    Muxer &muxer_;
    AVStream &stream_;
};

// AAC and Opus both take this.
constexpr int sampleRate = 48000;
constexpr AVRational sampleTime{1, sampleRate};

class EncodedTrack : public SoundTrack {
public:
    EncodedTrack(const AVStream &original, const QString &input, Muxer &muxer, const char *encoderName)
        : input_(input), muxer_(muxer), decoder_(newDecoder(original, input)),
          encoder_(newEncoder(encoderName, muxer.file())) {
        check(avcodec_open2(decoder_.get(), nullptr, nullptr));
        const int channels = decoder_->ch_layout.nb_channels;
        av_channel_layout_default(&encoder_->ch_layout, channels);
        encoder_->sample_fmt =
            encoder_->codec_id == AV_CODEC_ID_OPUS ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
        encoder_->sample_rate = sampleRate;
        encoder_->time_base = sampleTime;
        encoder_->bit_rate = int64_t{96000} * channels;
        stream_ = &muxer.addEncodedStream(*encoder_);
        queue_.reset(av_audio_fifo_alloc(encoder_->sample_fmt, channels, encoder_->frame_size),
                     av_audio_fifo_free);
        if (!queue_ || !resampler_)
            throw std::bad_alloc();
    }

    void write(AVPacket &packet) override {
        if (!nextTimestamp_)
            nextTimestamp_ = packet.pts == AV_NOPTS_VALUE
                                 ? 0
                                 : av_rescale_q(packet.pts, decoder_->pkt_timebase, sampleTime);
        decode(&packet);
        encodeQueued(encoder_->frame_size);
    }

    void finish() override {
        decode(nullptr);
        if (swr_is_initialized(resampler_.get()))
            enqueue(nullptr);
        encodeQueued(1);
        muxer_.encode(*encoder_, nullptr, *stream_);
    }

private:
    void check(int result) const { checkAv(result, input_, "its sound cannot be converted"); }

    AvPointer<AVFrame> blankFrame() const {
        auto frame = own(av_frame_alloc());
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = sampleRate;
        check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout));
        return frame;
    }

    void decode(const AVPacket *packet) {
        check(avcodec_send_packet(decoder_.get(), packet));
        const auto frame = own(av_frame_alloc());
        while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
            if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
                av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
            enqueue(frame.get());
        }
    }

    void enqueue(const AVFrame *decoded) {
        const auto resampled = blankFrame();
        check(swr_convert_frame(resampler_.get(), resampled.get(), decoded));
        check(av_audio_fifo_write(queue_.get(), reinterpret_cast<void **>(resampled->extended_data),
                                  resampled->nb_samples));
    }

    void encodeQueued(int leastSamples) {
        while (av_audio_fifo_size(queue_.get()) >= leastSamples) {
            const auto frame = blankFrame();
            frame->nb_samples = std::min(av_audio_fifo_size(queue_.get()), encoder_->frame_size);
            check(av_frame_get_buffer(frame.get(), 0));
            check(av_audio_fifo_read(queue_.get(), reinterpret_cast<void **>(frame->extended_data),
                                     frame->nb_samples));
            frame->pts = nextTimestamp_.value_or(0);
            nextTimestamp_ = frame->pts + frame->nb_samples;
            muxer_.encode(*encoder_, frame.get(), *stream_);
        }
    }

    QString input_;
    Muxer &muxer_;
    AvPointer<AVCodecContext> decoder_, encoder_;
    AVStream *stream_ = nullptr;
    std::shared_ptr<SwrContext> resampler_{swr_alloc(), [](SwrContext *resampler) { swr_free(&resampler); }};
    std::shared_ptr<AVAudioFifo> queue_;
    std::optional<int64_t> nextTimestamp_;
};

} // namespace

Sound::Sound(const Address &original, double startSeconds, Muxer &muxer, SoundFormats formats)
    : demuxer_(original), startSeconds_(startSeconds), tracks_(demuxer_.format().nb_streams),
      packet_(own(av_packet_alloc())) {
    bool hasSound = false;
    for (size_t index = 0; index < tracks_.size(); ++index) {
        AVStream &stream = *demuxer_.format().streams[index];
        const AVCodecParameters &codec = *stream.codecpar;
        if (codec.codec_type != AVMEDIA_TYPE_AUDIO || codec.codec_id == AV_CODEC_ID_NONE ||
            codec.sample_rate == 0)
            stream.discard = AVDISCARD_ALL;
        else if (QByteArray(formats.copied).split(' ').contains(avcodec_get_name(codec.codec_id)))
            tracks_[index] = std::make_unique<CopiedTrack>(stream, muxer);
        else
            tracks_[index] = std::make_unique<EncodedTrack>(stream, demuxer_.name(), muxer, formats.encoder);
        hasSound |= tracks_[index] != nullptr;
    }
    hasPacket_ = hasSound && demuxer_.read(*packet_);
}

Sound::~Sound() = default;

void Sound::writeUntil(double seconds) {
    for (; hasPacket_; hasPacket_ = demuxer_.read(*packet_)) {
        // Some containers announce further streams on the way.
        const size_t index = packet_->stream_index;
        if (index >= tracks_.size() || packet_->pts == AV_NOPTS_VALUE)
            continue;
        const double tick = av_q2d(demuxer_.format().streams[index]->time_base);
        const int64_t timestamp = packet_->pts - std::llround(startSeconds_ / tick);
        const double due = static_cast<double>(timestamp) * tick;
        if (due >= seconds)
            return;
        packet_->pts = packet_->dts = timestamp;
        if (due >= -primingSeconds)
            tracks_[index]->write(*packet_);
    }
}

void Sound::finish() {
    for (const auto &track : tracks_)
        if (track)
            track->finish();
}

} // namespace twinframe
