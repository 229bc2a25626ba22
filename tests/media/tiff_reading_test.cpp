#include "main/registry.h"
#include "media/media_fixture.h"

#include <QTest>

#include <numeric>

#include <tiffio.h>

namespace twinframe {
namespace {

struct TiffPage {
    std::map<uint32_t, int> tags;
    QByteArrayList blocks; // strips or tiles, as they are stored
};

// Two pixels side by side. Each strip is hexadecimal, with samples of several bytes in little-endian order.
TiffPage twoPixels(int photometric, int samples, int bits, const QByteArrayList &strips,
                   std::map<uint32_t, int> tags = {}) {
    tags.insert({{TIFFTAG_IMAGEWIDTH, 2},
                 {TIFFTAG_IMAGELENGTH, 1},
                 {TIFFTAG_PHOTOMETRIC, photometric},
                 {TIFFTAG_SAMPLESPERPIXEL, samples},
                 {TIFFTAG_BITSPERSAMPLE, bits},
                 {TIFFTAG_PLANARCONFIG, strips.size() > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}});
    TiffPage page{tags, {}};
    for (const QByteArray &strip : strips)
        page.blocks << QByteArray::fromHex(strip);
    return page;
}

void writePage(TIFF *tiff, TiffPage page) {
    for (const auto &[tag, value] : page.tags) {
        const auto kind = static_cast<uint16_t>(value);
        if (tag == TIFFTAG_EXTRASAMPLES)
            TIFFSetField(tiff, tag, 1, &kind);
        else
            TIFFSetField(tiff, tag, value);
    }
    uint16_t red[4] = {0, 0x1111, 0x4444, 0}, green[4] = {0, 0x2222, 0x5555, 0},
             blue[4] = {0, 0x3333, 0x6666, 0};
    if (page.tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, red, green, blue);
    const auto writeBlock = TIFFIsTiled(tiff) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (int index = 0; index < page.blocks.size(); ++index)
        writeBlock(tiff, index, page.blocks[index].data(), page.blocks[index].size());
    TIFFWriteDirectory(tiff);
}

} // namespace
} // namespace twinframe

Q_DECLARE_METATYPE(twinframe::TiffPage)

namespace twinframe {

class TiffReadingTest : public MediaFixture {
    Q_OBJECT

    QString saveTiff(const std::vector<TiffPage> &pages, const char *mode = "w") const {
        TIFF *tiff = TIFFOpen(qPrintable(path("made.tif")), mode);
        for (const TiffPage &page : pages)
            writePage(tiff, page);
        TIFFClose(tiff);
        return path("made.tif");
    }

private slots:
    void readsEachKind_data() {
        QTest::addColumn<TiffPage>("page");
        QTest::addColumn<Samples>("expected");
        constexpr int gray = PHOTOMETRIC_MINISBLACK, rgb = PHOTOMETRIC_RGB;
        const std::map<uint32_t, int> floats{{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}};
        const std::map<uint32_t, int> straight{{TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA}};
        QTest::newRow("fax") << twoPixels(PHOTOMETRIC_MINISWHITE, 1, 1, {"80"},
                                          {{TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4}})
                             << Samples{0, 255};
        QTest::newRow("white is zero")
            << twoPixels(PHOTOMETRIC_MINISWHITE, 1, 16, {"0100 0000"}) << Samples{65534, 65535};
        QTest::newRow("4 bits") << twoPixels(gray, 1, 4, {"3f"}) << Samples{51, 255};
        QTest::newRow("10 bits") << twoPixels(gray, 1, 10, {"ffd550"}) << Samples{65535, 21845};
        QTest::newRow("12 bits") << twoPixels(gray, 1, 12, {"555fff"}) << Samples{21845, 65535};
        QTest::newRow("12 bits in 16") << twoPixels(gray, 1, 16, {"ff0f 0001"}) << Samples{4095, 256};
        QTest::newRow("planar") << twoPixels(rgb, 3, 16, {"01000200", "03000400", "05000001"})
                                << Samples{1, 3, 5, 2, 4, 256};
        QTest::newRow("palette") << twoPixels(PHOTOMETRIC_PALETTE, 1, 2, {"90"})
                                 << Samples{0x44, 0x55, 0x66, 0x11, 0x22, 0x33};
        QTest::newRow("CMYK") << twoPixels(PHOTOMETRIC_SEPARATED, 4, 8, {"00ff0000 0000ff33"})
                              << Samples{255, 0, 255, 204, 204, 0};
        QTest::newRow("straight alpha")
            << twoPixels(rgb, 4, 8, {"c8643210 01020300"}, straight) << Samples{200, 100, 50, 16, 1, 2, 3, 0};
        QTest::newRow("gray with alpha")
            << twoPixels(gray, 2, 8, {"c810 0500"}, straight) << Samples{200, 200, 200, 16, 5, 5, 5, 0};
        QTest::newRow("premultiplied")
            << twoPixels(rgb, 4, 8, {"330a0033 00000000"}, {{TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_ASSOCALPHA}})
            << Samples{255, 50, 0, 51, 0, 0, 0, 0};
        QTest::newRow("half") << twoPixels(gray, 1, 16, {"0038 00c0"}, floats) << Samples{0.5, -2};
        QTest::newRow("float") << twoPixels(gray, 1, 32, {"0000003f 00007a44"}, floats) << Samples{0.5, 1000};
        QTest::newRow("double") << twoPixels(gray, 1, 64, {"000000000000e03f 00000000000000c0"}, floats)
                                << Samples{0.5, -2};
        QTest::newRow("mirrored") << twoPixels(gray, 1, 8, {"0102"}, {{TIFFTAG_ORIENTATION, 2}})
                                  << Samples{2, 1};
        QTest::newRow("mirrored YCbCr")
            << twoPixels(PHOTOMETRIC_YCBCR, 3, 8, {"20402040 8080"}, {{TIFFTAG_ORIENTATION, 2}})
            << Samples{64, 64, 64, 32, 32, 32};
    }
    void readsEachKind() {
        QFETCH(TiffPage, page);
        for (const char *byteOrderAndSize : {"wl", "wb", "w8"})
            QTEST(samplesOf(read(saveTiff({page}, byteOrderAndSize)).image()), "expected");
    }

    void joinsTiles() {
        TiffPage page = twoPixels(PHOTOMETRIC_MINISBLACK, 1, 8, {},
                                  {{TIFFTAG_IMAGEWIDTH, 20},
                                   {TIFFTAG_IMAGELENGTH, 18},
                                   {TIFFTAG_TILEWIDTH, 16},
                                   {TIFFTAG_TILELENGTH, 16}});
        for (int tile = 0; tile < 4; ++tile) {
            page.blocks << QByteArray(256, 0);
            std::iota(page.blocks.last().begin(), page.blocks.last().end(), tile);
        }
        Samples expected;
        for (int y = 0; y < 18; ++y)
            for (int x = 0; x < 20; ++x)
                expected.push_back((y / 16 * 2 + x / 16 + y % 16 * 16 + x % 16) % 256);
        QCOMPARE(samplesOf(read(saveTiff({page})).image()), expected);
    }

    void takesPagesForFramesButNotPreviews() {
        const TiffPage preview =
            twoPixels(PHOTOMETRIC_MINISBLACK, 1, 8, {"0909"}, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}});
        const QString stack = saveTiff({twoPixels(PHOTOMETRIC_MINISBLACK, 1, 8, {"0102"}), preview,
                                        twoPixels(PHOTOMETRIC_MINISBLACK, 1, 8, {"0304"})});
        QCOMPARE(open(stack)->info().frameCount.value(), 2);
        QCOMPARE(samplesOf(read(stack, 1).image()), (Samples{3, 4}));
        VERIFY_MENTIONS(readFailure(saveTiff({preview})), "only a preview");
    }

    void refusesWhatNoImageCanHold() {
        VERIFY_MENTIONS(readFailure(saveTiff({twoPixels(PHOTOMETRIC_MINISBLACK, 1, 16, {"ffff0100"},
                                                        {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}})})),
                        "16-bit signed");
        VERIFY_MENTIONS(readFailure(saveTiff({twoPixels(PHOTOMETRIC_RGB, 5, 8, {"0102030405 0102030405"})})),
                        "5 bands");
    }
};

TWINFRAME_TEST(TiffReadingTest)

} // namespace twinframe

#include "tiff_reading_test.moc"
