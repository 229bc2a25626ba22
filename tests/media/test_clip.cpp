#include "media/test_clip.h"

#include "media/ffmpeg/muxer.h"

#include <cmath>

namespace twinframe {
namespace {

AvPointer<AVFrame> pictureOf(const TestClip &clip, int number) {
    auto frame = own(av_frame_alloc());
    frame->width = clip.width;
    frame->height = clip.height;
    frame->format = clip.format;
    frame->pts = clip.tickOf(number);
    av_frame_get_buffer(frame.get(), 0);
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(clip.format);
    for (int plane = 0; plane < 3; ++plane) {
        std::vector<uint16_t> row(clip.width >> (plane ? format->log2_chroma_w : 0));
        std::fill_n(frame->data[plane],
                    frame->linesize[plane] * (clip.height >> (plane ? format->log2_chroma_h : 0)), 0);
        for (int y = 0; y < clip.height >> (plane ? format->log2_chroma_h : 0); ++y) {
            for (size_t x = 0; x < row.size(); ++x) {
                const int ramp =
                    plane ? 128 : 20 + std::abs((static_cast<int>(x) + 2 * y + 3 * number) % 400 - 200);
                row[x] = (clip.yuv ? (*clip.yuv)[plane] : ramp) << (format->comp[0].depth - 8);
            }
            av_write_image_line(row.data(), frame->data, frame->linesize, format, 0, y, plane,
                                static_cast<int>(row.size()));
        }
    }
    return frame;
}

AvPointer<AVCodecContext> soundEncoderOf(const char *name, const OutputFile &file) {
    auto encoder = newEncoder(name, file);
    av_channel_layout_default(&encoder->ch_layout, 1);
    encoder->sample_fmt = encoder->codec_id == AV_CODEC_ID_AAC ? AV_SAMPLE_FMT_FLTP : AV_SAMPLE_FMT_FLT;
    encoder->sample_rate = 32000;
    encoder->time_base = {1, encoder->sample_rate};
    return encoder;
}

void writeTone(Muxer &muxer, AVCodecContext &encoder, const AVStream &stream) {
    constexpr int block = 1024;
    for (int start = 0; start < encoder.sample_rate; start += block) {
        const auto frame = own(av_frame_alloc());
        frame->format = encoder.sample_fmt;
        frame->nb_samples = std::min(block, encoder.sample_rate - start);
        frame->pts = start;
        av_channel_layout_default(&frame->ch_layout, 1);
        av_frame_get_buffer(frame.get(), 0);
        for (int index = 0; index < frame->nb_samples; ++index)
            reinterpret_cast<float *>(frame->data[0])[index] =
                static_cast<float>(0.5 * std::sin((start + index) * 0.1));
        muxer.encode(encoder, frame.get(), stream);
    }
    muxer.encode(encoder, nullptr, stream);
}

} // namespace

QString TestClip::save(const QString &path) const {
    OutputFile file(path, Overwrite::Allow, {});
    Muxer output(file, muxer);
    const auto video = newEncoder(encoder, file);
    video->width = width;
    video->height = height;
    video->pix_fmt = format;
    video->time_base = {1, 25};
    video->framerate = {25, 1};
    video->gop_size = 12;
    video->max_b_frames = 2;
    video->colorspace = color.matrix;
    video->color_range = color.range;
    video->color_primaries = color.primaries;
    video->color_trc = color.transfer;
    av_opt_set(video->priv_data, "x264-params", "open-gop=1:crf=8", 0);
    av_opt_set(video->priv_data, "deadline", "realtime", 0);
    const AVStream &videoStream = output.addEncodedStream(*video);
    const auto sound = soundEncoder ? soundEncoderOf(soundEncoder, file) : nullptr;
    const AVStream *soundStream = sound ? &output.addEncodedStream(*sound) : nullptr;

    output.start();
    for (int number = 0; number < frames; ++number)
        output.encode(*video, pictureOf(*this, number).get(), videoStream);
    output.encode(*video, nullptr, videoStream);
    if (soundStream)
        writeTone(output, *sound, *soundStream);
    output.finish();
    return path;
}

} // namespace twinframe
