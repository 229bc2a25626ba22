#include "media/pictures/pictures.h"
#include "media/pixels.h"

#include <QScopeGuard>

#include <array>
#include <cstdio>

#include <jpeglib.h>
// After jpeglib.h, whose settings it reads.
#include <jerror.h>

namespace twinframe {
namespace {

constexpr int quality = 95;
constexpr int exifMarker = JPEG_APP0 + 1;

struct Errors : jpeg_error_mgr {
    Errors() : jpeg_error_mgr() {
        jpeg_std_error(this);
        error_exit = stop;
        emit_message = stopIfPixelsAreLost;
    }

    static void stop(j_common_ptr codec) {
        auto *errors = static_cast<Errors *>(codec->err);
        errors->format_message(codec, errors->text);
        std::longjmp(errors->jump, 1);
    }

    // libjpeg only warns of these, and paints the rest gray.
    static void stopIfPixelsAreLost(j_common_ptr codec, int /*level*/) {
        const int code = codec->err->msg_code;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
            stop(codec);
    }

    std::jmp_buf jump{};
    char text[JMSG_LENGTH_MAX]{};
};

int orientationOf(const jpeg_decompress_struct &decoder) {
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker; marker = marker->next) {
        const QByteArray block = QByteArray::fromRawData(reinterpret_cast<const char *>(marker->data),
                                                         static_cast<int>(marker->data_length));
        if (block.startsWith("Exif"))
            return exifOrientation(block);
    }
    return 1;
}

// Adobe's programs store the paper that is left bare, and others the ink.
void inkToRgb(const JSAMPLE *cmyk, bool storesPaper, int width, JSAMPLE *rgb) {
    const int flip = storesPaper ? 0 : 255;
    for (int x = 0; x < width; ++x)
        for (int channel = 0; channel < 3; ++channel)
            rgb[3 * x + channel] =
                static_cast<JSAMPLE>(((cmyk[4 * x + channel] ^ flip) * (cmyk[4 * x + 3] ^ flip) + 127) / 255);
}

// Not a mapping of the file, which would end the program if another one shortened it meanwhile.
struct Supply : jpeg_source_mgr {
    explicit Supply(QIODevice &origin) : jpeg_source_mgr(), device(origin) {
        init_source = term_source = [](j_decompress_ptr) {};
        resync_to_restart = jpeg_resync_to_restart;
        fill_input_buffer = fill;
        skip_input_data = [](j_decompress_ptr decoder, long count) {
            jpeg_source_mgr &self = *decoder->src;
            auto left = static_cast<size_t>(std::max(count, 0L));
            for (; left > self.bytes_in_buffer; fill(decoder))
                left -= self.bytes_in_buffer;
            self.next_input_byte += left;
            self.bytes_in_buffer -= left;
        };
    }

    static boolean fill(j_decompress_ptr decoder) {
        auto *self = static_cast<Supply *>(decoder->src);
        const qint64 count = self->device.read(reinterpret_cast<char *>(self->buffer.data()), capacity);
        if (count <= 0)
            ERREXIT(decoder, JWRN_JPEG_EOF);
        self->next_input_byte = self->buffer.data();
        self->bytes_in_buffer = static_cast<size_t>(count);
        return TRUE;
    }

    static constexpr size_t capacity = 1 << 16;
    QIODevice &device;
    std::array<JOCTET, capacity> buffer{};
};

struct Destination : jpeg_destination_mgr {
    explicit Destination(QIODevice &target) : jpeg_destination_mgr(), device(target) {
        init_destination = [](j_compress_ptr encoder) { drain(encoder, 0); };
        empty_output_buffer = [](j_compress_ptr encoder) -> boolean {
            drain(encoder, capacity);
            return TRUE;
        };
        term_destination = [](j_compress_ptr encoder) {
            drain(encoder, capacity - encoder->dest->free_in_buffer);
        };
    }

    static void drain(j_compress_ptr encoder, size_t count) {
        auto *self = static_cast<Destination *>(encoder->dest);
        if (self->device.write(reinterpret_cast<const char *>(self->buffer.data()),
                               static_cast<qint64>(count)) < 0)
            ERREXIT(encoder, JERR_FILE_WRITE);
        self->next_output_byte = self->buffer.data();
        self->free_in_buffer = capacity;
    }

    static constexpr size_t capacity = 1 << 15;
    QIODevice &device;
    std::array<JOCTET, capacity> buffer{};
};

} // namespace

Frame readJpeg(tw_context *context, InputFile &file) {
    Supply supply(file);
    Errors errors;
    jpeg_decompress_struct decoder{};
    decoder.err = &errors;
    const auto cleanUp = qScopeGuard([&] { jpeg_destroy_decompress(&decoder); });
    const auto run = [&](const auto &calls) {
        if (completes(errors.jump, calls))
            return;
        if (file.error() != QFile::NoError)
            file.fail("cannot be read: " + file.errorString());
        if (errors.msg_code == JWRN_JPEG_EOF)
            file.failCutOff();
        file.fail(QString("cannot be read as JPEG: ") + errors.text);
    };

    run([&] {
        jpeg_create_decompress(&decoder);
        decoder.src = &supply;
        jpeg_save_markers(&decoder, exifMarker, 0xFFFF);
        jpeg_read_header(&decoder, TRUE);
    });
    if (decoder.out_color_space == JCS_UNKNOWN)
        file.fail("this JPEG is neither gray, RGB nor CMYK");
    const int orientation = orientationOf(decoder);
    const tw_shape shape{static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height), TW_U8,
                         decoder.out_color_space == JCS_GRAYSCALE ? TW_GRAY : TW_RGB, false};
    file.admit(shape);
    Frame frame = Frame::acquire(context, shape, file.fileName());
    std::vector<JSAMPLE> inks(decoder.out_color_space == JCS_CMYK ? 4 * shape.width : 0);

    run([&] {
        jpeg_start_decompress(&decoder);
        for (int y = 0; y < shape.height; ++y) {
            auto *row = rowOf<JSAMPLE>(frame.image(), y);
            JSAMPROW target = inks.empty() ? row : inks.data();
            jpeg_read_scanlines(&decoder, &target, 1);
            if (!inks.empty())
                inkToRgb(target, decoder.saw_Adobe_marker, shape.width, row);
        }
        jpeg_finish_decompress(&decoder);
    });
    return uprightFrame(context, std::move(frame), orientation, file.fileName());
}

void writeJpeg(const tw_image &image, OutputFile &file) {
    PixelConverter converter;
    const tw_image pixels = converter.converted(image, TW_U8, fileChannels(image.shape, false));
    Errors errors;
    Destination destination(file);
    jpeg_compress_struct encoder{};
    encoder.err = &errors;
    const auto cleanUp = qScopeGuard([&] { jpeg_destroy_compress(&encoder); });

    const bool written = completes(errors.jump, [&] {
        jpeg_create_compress(&encoder);
        encoder.dest = &destination;
        encoder.image_width = pixels.shape.width;
        encoder.image_height = pixels.shape.height;
        encoder.input_components = tw_channel_count(pixels.shape.channels);
        encoder.in_color_space = pixels.shape.channels == TW_GRAY ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&encoder);
        jpeg_set_quality(&encoder, quality, TRUE);
        // Colour at full resolution: an overlay's lines are one pixel wide.
        encoder.comp_info[0].h_samp_factor = encoder.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&encoder, TRUE);
        for (int y = 0; y < pixels.shape.height; ++y) {
            auto *row = rowOf<JSAMPLE>(pixels, y);
            jpeg_write_scanlines(&encoder, &row, 1);
        }
        jpeg_finish_compress(&encoder);
    });
    if (!written)
        file.fail(QString("cannot be written as JPEG: ") + errors.text);
}

} // namespace twinframe
