#include "media/pictures/pictures.h"
#include "media/pixels.h"

#include <QScopeGuard>
#include <QtEndian>

#include <png.h>
#include <zlib.h>

namespace twinframe {
namespace {

struct Errors {
    static void stop(png_structp png, png_const_charp message) {
        auto *errors = static_cast<Errors *>(png_get_error_ptr(png));
        qstrncpy(errors->text, message, sizeof errors->text);
        std::longjmp(errors->jump, 1);
    }
    static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

    std::jmp_buf jump{};
    char text[200]{};
};

QIODevice &deviceOf(png_structp png) {
    return *static_cast<QIODevice *>(png_get_io_ptr(png));
}

void readBytes(png_structp png, png_bytep bytes, size_t count) {
    if (deviceOf(png).read(reinterpret_cast<char *>(bytes), static_cast<qint64>(count)) !=
        static_cast<qint64>(count))
        png_error(png, "the file is cut off");
}

void writeBytes(png_structp png, png_bytep bytes, size_t count) {
    if (deviceOf(png).write(reinterpret_cast<const char *>(bytes), static_cast<qint64>(count)) < 0)
        png_error(png, "a write failed");
}

void useNativeByteOrder(png_structp png) {
    if (Q_BYTE_ORDER == Q_LITTLE_ENDIAN)
        png_set_swap(png);
}

// Asks libpng for gray, RGB or RGBA, whatever is stored.
tw_shape chooseShape(png_structp png, png_infop info) {
    const int colorType = png_get_color_type(png, info);
    const bool alpha = (colorType & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    if (alpha)
        png_set_gray_to_rgb(png);
    useNativeByteOrder(png);
    const tw_channels opaque = colorType & PNG_COLOR_MASK_COLOR ? TW_RGB : TW_GRAY;
    return {static_cast<int>(png_get_image_width(png, info)),
            static_cast<int>(png_get_image_height(png, info)),
            png_get_bit_depth(png, info) == 16 ? TW_U16 : TW_U8, alpha ? TW_RGBA : opaque, false};
}

int orientationOf(png_structp png, png_infop info) {
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (!png_get_eXIf_1(png, info, &size, &exif))
        return 1;
    return exifOrientation(
        QByteArray("Exif\0\0", 6).append(reinterpret_cast<const char *>(exif), static_cast<int>(size)));
}

} // namespace

bool isAnimatedPng(QIODevice &file) {
    if (!file.peek(4).startsWith("\x89PNG"))
        return false;
    // A chunk's length, its name and its first number, which in acTL counts the frames.
    QByteArray chunk;
    for (qint64 at = 8; file.seek(at) && (chunk = file.read(12)).size() == 12;
         at += qint64{12} + qFromBigEndian<quint32>(chunk.constData()))
        if (chunk.mid(4, 4) == "acTL" || chunk.mid(4, 4) == "IDAT")
            break;
    file.seek(0);
    return chunk.size() == 12 && chunk.mid(4, 4) == "acTL" &&
           qFromBigEndian<quint32>(chunk.constData() + 8) > 1;
}

Frame readPng(tw_context *context, InputFile &file) {
    Errors errors;
    png_structp png = nullptr;
    png_infop info = nullptr;
    const auto cleanUp = qScopeGuard([&] { png_destroy_read_struct(&png, &info, nullptr); });
    const auto run = [&](const auto &calls) {
        if (!completes(errors.jump, calls))
            file.fail(QString("cannot be read as PNG: ") + errors.text);
    };

    tw_shape shape{};
    run([&] {
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &errors, Errors::stop, Errors::ignore);
        info = png_create_info_struct(png);
        // The core's limits have the clearer message.
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_read_fn(png, static_cast<QIODevice *>(&file), readBytes);
        png_read_info(png, info);
        shape = chooseShape(png, info);
    });
    file.admit(shape);
    Frame frame = Frame::acquire(context, shape, file.fileName());
    run([&] {
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        for (int pass = 0; pass < passes; ++pass)
            for (int y = 0; y < shape.height; ++y)
                png_read_row(png, rowOf<png_byte>(frame.image(), y), nullptr);
        png_read_end(png, info);
    });
    return uprightFrame(context, std::move(frame), orientationOf(png, info), file.fileName());
}

void writePng(const tw_image &image, OutputFile &file) {
    PixelConverter converter;
    const tw_image pixels = converter.converted(image, image.shape.type == TW_U8 ? TW_U8 : TW_U16,
                                                fileChannels(image.shape, true));
    const tw_shape shape = pixels.shape;
    const int opaque = shape.channels == TW_GRAY ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB;
    Errors errors;
    png_structp png = nullptr;
    png_infop info = nullptr;
    const auto cleanUp = qScopeGuard([&] { png_destroy_write_struct(&png, &info); });

    const bool written = completes(errors.jump, [&] {
        png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &errors, Errors::stop, Errors::ignore);
        info = png_create_info_struct(png);
        png_set_write_fn(png, static_cast<QIODevice *>(&file), writeBytes, [](png_structp) {});
        png_set_IHDR(png, info, shape.width, shape.height, 8 * tw_type_size(shape.type),
                     hasAlpha(shape) ? PNG_COLOR_TYPE_RGBA : opaque, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // The default search for matches takes far longer than any pipeline, and gains little on photographs.
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
        png_set_compression_strategy(png, Z_RLE);
        png_write_info(png, info);
        useNativeByteOrder(png);
        for (int y = 0; y < shape.height; ++y)
            png_write_row(png, rowOf<png_byte>(pixels, y));
        png_write_end(png, nullptr);
    });
    if (!written)
        file.fail(QString("cannot be written as PNG: ") + errors.text);
}

} // namespace twinframe
