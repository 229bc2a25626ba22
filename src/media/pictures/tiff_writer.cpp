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

class TiffSink : public Sink {
public:
    TiffSink(std::unique_ptr<OutputFile> file, qint64 pageCount)
        : file_(std::move(file)), pageCount_(pageCount) {
        // libtiff reads a page back to link the next one to it, and a QSaveFile only writes.
        check(bothWays_.open(file_->handle(), QIODevice::ReadWrite | QIODevice::Unbuffered));
    }

    void write(const tw_image &image, double /*seconds*/) override {
        file_->refuseTensor(image.shape);
        const tw_image pixels =
            converter_.converted(image, image.shape.type, fileChannels(image.shape, true));
        // The predictor works in the buffer that it is given.
        std::vector<char> row(tw_shape_row_bytes(pixels.shape));
        if (!tiff_) {
            const bool needsBigTiff = double(row.size()) * pixels.shape.height * double(pageCount_) > 4e9;
            tiff_ = openTiffHandle(bothWays_, needsBigTiff ? "w8" : "w");
            check(tiff_ != nullptr);
        }
        describe(tiff_.get(), pixels.shape);
        for (int y = 0; y < pixels.shape.height; ++y) {
            std::memcpy(row.data(), tw_image_row(&pixels, y), row.size());
            check(TIFFWriteScanline(tiff_.get(), row.data(), y, 0) == 1);
        }
        check(TIFFWriteDirectory(tiff_.get()) == 1);
    }

    void finish() override {
        if (!tiff_)
            file_->fail("there is no frame to write");
        tiff_.reset();
        check(bothWays_.error() == QFile::NoError);
        bothWays_.close();
        file_->finish();
    }

private:
    void check(bool succeeded) const {
        if (!succeeded)
            file_->fail(bothWays_.error() == QFile::NoError
                            ? "cannot be written as TIFF: " + takeTiffError()
                            : "cannot be written: " + bothWays_.errorString());
    }

    std::unique_ptr<OutputFile> file_;
    qint64 pageCount_;
    QFile bothWays_;
    TiffHandle tiff_{nullptr, TIFFClose};
    PixelConverter converter_;
};

} // namespace

std::unique_ptr<Sink> openTiffSink(std::unique_ptr<OutputFile> file, qint64 pageCount) {
    return std::make_unique<TiffSink>(std::move(file), pageCount);
}

} // namespace twinframe
