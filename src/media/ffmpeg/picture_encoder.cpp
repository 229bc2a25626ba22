#include "media/ffmpeg/picture_encoder.h"

#include "media/ffmpeg/frame_converter.h"

namespace twinframe {
namespace {

// These encoders' one packet is the whole file.
void encode(const tw_image &image, OutputFile &file, const char *name, AVPixelFormat format,
            const char *options = "") {
    const auto check = [&](int result) { checkAv(result, file, "this format cannot hold the image"); };
    const auto encoder = newEncoder(name, file);
    encoder->width = image.shape.width;
    encoder->height = image.shape.height;
    encoder->pix_fmt = format;
    encoder->time_base = {1, 1};
    check(av_set_options_string(encoder->priv_data, options, "=", ":"));
    check(avcodec_open2(encoder.get(), nullptr, nullptr));
    check(avcodec_send_frame(encoder.get(), FrameConverter(file.fileName()).toFrame(image, *encoder).get()));
    check(avcodec_send_frame(encoder.get(), nullptr));
    const auto packet = own(av_packet_alloc());
    check(avcodec_receive_packet(encoder.get(), packet.get()));
    file.put(packet->data, packet->size);
}

} // namespace

void writeBmp(const tw_image &image, OutputFile &file) {
    const AVPixelFormat opaque = image.shape.channels == TW_GRAY ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
    encode(image, file, "bmp", hasAlpha(image.shape) ? AV_PIX_FMT_BGRA : opaque);
}

void writeWebp(const tw_image &image, OutputFile &file) {
    encode(image, file, "libwebp", AV_PIX_FMT_RGB32, "lossless=1");
}

void writeExr(const tw_image &image, OutputFile &file) {
    const AVPixelFormat opaque = image.shape.channels == TW_GRAY ? AV_PIX_FMT_GRAYF32 : AV_PIX_FMT_GBRPF32;
    encode(image, file, "exr", hasAlpha(image.shape) ? AV_PIX_FMT_GBRAPF32 : opaque, "compression=zip16");
}

void writePgm(const tw_image &image, OutputFile &file) {
    if (image.shape.channels != TW_GRAY)
        file.fail("a .pgm file holds only gray; end the pipeline with gray, or write a .ppm file");
    encode(image, file, "pgm", image.shape.type == TW_U8 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_GRAY16BE);
}

void writePpm(const tw_image &image, OutputFile &file) {
    encode(image, file, "ppm", image.shape.type == TW_U8 ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_RGB48BE);
}

} // namespace twinframe
