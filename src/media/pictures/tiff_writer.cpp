#include "media/pictures/pictures.h"
#include "media/pictures/tiff_handle.h"
#include "media/pixels.h"

#include <cstring>

namespace twinframe {
namespace {

void describe(TIFF *tiff, tw_shape shape) {
    const bool isFloat = shape.type == TW_F32;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, shape.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, shape.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, tw_channel_count(shape.channels));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * tw_type_size(shape.type));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, isFloat ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 shape.channels == TW_GRAY ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    // Deflate is the compression that Python's readers take without further packages.
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, isFloat ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 32);
    const uint16_t straightAlpha = EXTRASAMPLE_UNASSALPHA;
    if (hasAlpha(shape))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &straightAlpha);
}

} // namespace

void writeTiff(const tw_image &image, OutputFile &file) {
    PixelConverter converter;
    const tw_image pixels = converter.converted(image, image.shape.type, fileChannels(image.shape, true));
    // The predictor works in the buffer that it is given.
    std::vector<char> row(tw_shape_row_bytes(pixels.shape));
    const bool needsBigTiff = row.size() * pixels.shape.height > 4'000'000'000;
    const TiffHandle tiff = openTiffHandle(file, needsBigTiff ? "w8" : "w");
    const auto check = [&](bool succeeded) {
        if (!succeeded)
            file.fail("cannot be written as TIFF: " + takeTiffError());
    };
    check(tiff != nullptr);
    describe(tiff.get(), pixels.shape);
    for (int y = 0; y < pixels.shape.height; ++y) {
        std::memcpy(row.data(), tw_image_row(&pixels, y), row.size());
        check(TIFFWriteScanline(tiff.get(), row.data(), y, 0) == 1);
    }
    check(TIFFFlush(tiff.get()) == 1);
}

} // namespace twinframe
