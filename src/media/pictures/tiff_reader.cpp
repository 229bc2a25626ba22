// Reads samples as they are stored. libtiff's RGBA reader cuts them to 8 bits and multiplies by alpha, so it
// serves only the colour spaces that are not handled here.
#include "media/pictures/pictures.h"
#include "media/pictures/tiff_handle.h"
#include "media/pixels.h"

#include <QFloat16>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace twinframe {
namespace {

// Pages have no times of their own.
constexpr double pagesPerSecond = 10;

template <typename Value>
Value field(TIFF *tiff, uint32_t tag, Value absent = 0) {
    TIFFGetField(tiff, tag, &absent);
    return absent;
}

template <typename Stored>
Stored load(const uint8_t *row, size_t index) {
    Stored value;
    std::memcpy(static_cast<void *>(&value), row + index * sizeof value, sizeof value);
    return value;
}

// One sample of a row in which they are packed from the top bit down.
unsigned loadBits(const uint8_t *row, size_t index, int bits) {
    const size_t first = index * bits, end = first + bits;
    unsigned gathered = 0;
    for (size_t byte = first / 8; byte * 8 < end; ++byte)
        gathered = gathered << 8 | row[byte];
    return gathered >> (7 - (end - 1) % 8) & ((1U << bits) - 1);
}

[[noreturn]] void failDamaged(const InputFile &file, const QString &detail = takeTiffError()) {
    file.fail("this TIFF is cut off, damaged or of an unsupported kind: " + detail);
}

class Page {
public:
    Page(TIFF *tiff, const InputFile &file);
    tw_shape shape() const { return shape_; }
    Frame read(tw_context *context) const;

private:
    void check(bool succeeded) const;
    void readThroughRgba(const tw_image &image) const;
    template <typename Sample>
    Sample unpack(const uint8_t *row, size_t index) const;
    template <typename Sample>
    void readSamples(Sample *samples, size_t samplesPerRow) const;
    template <typename Sample>
    void interpret(const Sample *stored, Sample *pixel) const;

    TIFF *tiff_;
    const InputFile &file_;
    int bits_, samples_, photometric_;
    int colors_ = 0; // samples before the extra ones; 0 leaves the page to libtiff's RGBA reader
    bool premultiplied_ = false;
    uint16_t *palette_[3]{};
    tw_shape shape_{};
};

Page::Page(TIFF *tiff, const InputFile &file)
    : tiff_(tiff), file_(file), bits_(field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1)),
      samples_(field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)),
      photometric_(field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
    const int format = field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool isFloat = format == SAMPLEFORMAT_IEEEFP && (bits_ == 16 || bits_ == 32 || bits_ == 64);
    if (!isFloat && (format != SAMPLEFORMAT_UINT || bits_ > 16))
        file.fail(
            QString(
                "this TIFF has %1-bit %2samples; unsigned integers up to 16 bits and floats are supported")
                .arg(bits_)
                .arg(format == SAMPLEFORMAT_INT ? "signed " : ""));

    if (photometric_ == PHOTOMETRIC_MINISBLACK || photometric_ == PHOTOMETRIC_MINISWHITE)
        colors_ = 1;
    else if (photometric_ == PHOTOMETRIC_PALETTE && !isFloat)
        colors_ = TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette_[0], &palette_[1], &palette_[2]);
    else if (photometric_ == PHOTOMETRIC_RGB)
        colors_ = 3;
    else if (photometric_ == PHOTOMETRIC_SEPARATED)
        colors_ = 4;
    if (samples_ < colors_ || (colors_ > 0 && samples_ > colors_ + 1))
        file.fail(QString("this TIFF has %1 bands, which are not gray, RGB or CMYK with at most an alpha")
                      .arg(samples_));

    uint16_t extraCount = 0, *extras = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extraCount, &extras);
    premultiplied_ = extraCount > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;

    const auto side = [&](uint32_t tag) {
        return static_cast<int>(
            std::min<uint32_t>(field<uint32_t>(tiff, tag), std::numeric_limits<int>::max()));
    };
    const tw_type integer = bits_ > 8 && colors_ > 0 ? TW_U16 : TW_U8;
    const tw_channels opaque = colors_ == 1 && !palette_[0] ? TW_GRAY : TW_RGB;
    shape_ = {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH), isFloat && colors_ > 0 ? TW_F32 : integer,
              colors_ > 0 && samples_ > colors_ ? TW_RGBA : opaque, false};
}

void Page::check(bool succeeded) const {
    if (!succeeded)
        failDamaged(file_);
}

void Page::readThroughRgba(const tw_image &image) const {
    static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN);
    std::vector<uint32_t> rgba(static_cast<size_t>(shape_.width) * shape_.height);
    // Asking for the stored orientation leaves the rows as they are.
    const int stored = field<uint16_t>(tiff_, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    check(TIFFReadRGBAImageOriented(tiff_, shape_.width, shape_.height, rgba.data(), stored, 1));
    const tw_shape shape{shape_.width, shape_.height, TW_U8, TW_RGBA, false};
    PixelConverter().convert({rgba.data(), tw_shape_row_bytes(shape), shape, TW_HOST}, image);
}

// Integers are scaled to the full range of `Sample`, even an index into the palette.
template <typename Sample>
Sample Page::unpack(const uint8_t *row, size_t index) const {
    if (bits_ == 8 * sizeof(Sample))
        return load<Sample>(row, index);
    if constexpr (std::is_floating_point_v<Sample>) {
        return bits_ == 16 ? float(load<qfloat16>(row, index)) : static_cast<float>(load<double>(row, index));
    } else {
        const unsigned value = loadBits(row, index, bits_), largest = (1U << bits_) - 1;
        return static_cast<Sample>((value * std::numeric_limits<Sample>::max() + largest / 2) / largest);
    }
}

// Gathers strips or tiles, planar or not, into interleaved rows.
template <typename Sample>
void Page::readSamples(Sample *samples, size_t samplesPerRow) const {
    const bool tiled = TIFFIsTiled(tiff_);
    const int planes = field<uint16_t>(tiff_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples_ : 1;
    const size_t width = shape_.width, height = shape_.height;
    const size_t blockWidth = tiled ? field<uint32_t>(tiff_, TIFFTAG_TILEWIDTH) : width;
    const size_t blockHeight =
        field<uint32_t>(tiff_, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, height);
    const size_t rowBytes = tiled ? TIFFTileRowSize(tiff_) : TIFFScanlineSize(tiff_);
    const tmsize_t blockBytes = tiled ? TIFFTileSize(tiff_) : TIFFStripSize(tiff_);
    check(blockWidth > 0 && blockHeight > 0 && blockBytes > 0);
    if (tiled && blockWidth * blockHeight > std::max<size_t>(4 * width * height, 1 << 24))
        file_.fail("this TIFF's tiles are far larger than its picture");
    std::vector<uint8_t> block(blockBytes);

    for (int plane = 0; plane < planes; ++plane)
        for (size_t top = 0; top < height; top += blockHeight)
            for (size_t left = 0; left < width; left += blockWidth) {
                const size_t rows = std::min(blockHeight, height - top);
                const size_t count = std::min(blockWidth, width - left) * samples_ / planes;
                const tmsize_t got = tiled ? TIFFReadTile(tiff_, block.data(), left, top, 0, plane)
                                           : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, top, plane),
                                                                  block.data(), -1);
                check(got >= static_cast<tmsize_t>(rows * rowBytes));
                for (size_t y = 0; y < rows; ++y) {
                    const uint8_t *in = block.data() + y * rowBytes;
                    Sample *out = samples + (top + y) * samplesPerRow + left * samples_ + plane;
                    if (planes == 1 && bits_ == 8 * sizeof(Sample))
                        std::memcpy(out, in, count * sizeof(Sample));
                    else
                        for (size_t index = 0; index < count; ++index)
                            out[index * planes] = unpack<Sample>(in, index);
                }
            }
}

template <typename Sample>
void Page::interpret(const Sample *stored, Sample *pixel) const {
    constexpr bool isFloat = std::is_floating_point_v<Sample>;
    constexpr double white = isFloat ? 1 : std::numeric_limits<Sample>::max();
    const bool alpha = samples_ > colors_;
    const double undoAlpha = premultiplied_ && alpha && stored[colors_] > 0 ? white / stored[colors_] : 1;
    for (int channel = 0; channel < (shape_.channels == TW_GRAY ? 1 : 3); ++channel) {
        double value = stored[colors_ == 1 ? 0 : channel] * undoAlpha;
        if (palette_[0])
            value = palette_[channel][std::lround(stored[0] / white * ((1 << bits_) - 1))] * white / 65535;
        else if (photometric_ == PHOTOMETRIC_MINISWHITE)
            value = white - value;
        else if (photometric_ == PHOTOMETRIC_SEPARATED)
            value = (white - value) * (white - stored[3] * undoAlpha) / white;
        pixel[channel] = static_cast<Sample>(isFloat ? value : std::clamp(value + 0.5, 0.0, white));
    }
    if (alpha)
        pixel[3] = stored[colors_];
}

Frame Page::read(tw_context *context) const {
    Frame frame = Frame::acquire(context, shape_, file_.fileName());
    const tw_image &image = frame.image();
    const size_t width = shape_.width, channels = tw_channel_count(shape_.channels);
    const bool storedAsShown = (photometric_ == PHOTOMETRIC_RGB && !premultiplied_) ||
                               (photometric_ == PHOTOMETRIC_MINISBLACK && samples_ == 1);
    withSampleType(shape_.type, [&](auto zero) {
        using Sample = decltype(zero);
        if (colors_ == 0)
            return readThroughRgba(image);
        if (storedAsShown)
            return readSamples(rowOf<Sample>(image, 0), image.stride / sizeof(Sample));
        std::vector<Sample> stored(width * samples_ * shape_.height);
        readSamples(stored.data(), width * samples_);
        for (int y = 0; y < shape_.height; ++y)
            for (size_t x = 0; x < width; ++x)
                interpret(&stored[(y * width + x) * samples_], rowOf<Sample>(image, y) + x * channels);
    });
    return uprightFrame(context, std::move(frame), field<uint16_t>(tiff_, TIFFTAG_ORIENTATION, 1),
                        file_.fileName());
}

// Their places in the file, without previews and masks. An error that ended the search is left to be taken.
std::vector<uint64_t> pagesOf(TIFF *tiff) {
    std::vector<uint64_t> pages;
    do {
        if (!(field<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            pages.push_back(TIFFCurrentDirOffset(tiff));
        takeTiffError();
    } while (TIFFReadDirectory(tiff));
    return pages;
}

class TiffSource : public Source {
public:
    TiffSource(tw_context *context, const QString &path, const Admission &admit)
        : context_(context), file_(path, admit) {
        const bool isCanonRaw = file_.peek(11).endsWith("CR\x02");
        tiff_ = openTiffHandle(file_, "r");
        if (!tiff_)
            failDamaged(file_);
        pages_ = pagesOf(tiff_.get());
        if (const QString error = takeTiffError(); !error.isEmpty())
            failDamaged(file_, error);
        if (pages_.empty() || isCanonRaw)
            file_.fail("only a preview could be read from this file; camera raw formats are not supported");

        first_ = readPage(0);
        const bool moving = pages_.size() > 1;
        info_ = {path, first_.shape(), moving, moving ? pagesPerSecond : 0, pages_.size(), nullptr};
    }

    std::optional<SourceFrame> next() override {
        if (number_ == info_.frameCount)
            return std::nullopt;
        Frame frame = number_ == 0 ? first_ : readPage(number_);
        const qint64 number = number_++;
        return SourceFrame{std::move(frame), number, static_cast<double>(number) / pagesPerSecond};
    }

    void seek(qint64 number) override {
        if (number < 0 || number >= info_.frameCount)
            refuseFrame(number, *info_.frameCount);
        number_ = number;
    }

private:
    Frame readPage(qint64 number) {
        if (!TIFFSetSubDirectory(tiff_.get(), pages_[number]))
            failDamaged(file_);
        const Page page(tiff_.get(), file_);
        file_.admit(page.shape());
        return page.read(context_);
    }

    tw_context *context_;
    InputFile file_;
    TiffHandle tiff_{nullptr, TIFFClose};
    std::vector<uint64_t> pages_;
    Frame first_;
    qint64 number_ = 0;
};

} // namespace

bool isTiff(const QByteArray &start) {
    const QByteArrayList signatures{{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}};
    return signatures.contains(start.left(4));
}

bool hasSeveralTiffPages(QIODevice &file) {
    const TiffHandle tiff = openTiffHandle(file, "r");
    return tiff && pagesOf(tiff.get()).size() > 1;
}

std::unique_ptr<Source> openTiff(tw_context *context, const QString &path, const Admission &admit) {
    return std::make_unique<TiffSource>(context, path, admit);
}

} // namespace twinframe
