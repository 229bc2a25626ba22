#include "main/registry.h"
#include "media/media_fixture.h"

#include <QImage>
#include <QTest>
#include <QtEndian>

#include <cstdio>

#include <jpeglib.h>

namespace twinframe {
namespace {

// A picture stored as 1 2 3 over 4 5 6, as each EXIF orientation shows it.
const Samples shownAs[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
                           {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};

QByteArray exifBlock(int orientation) {
    return QByteArray::fromHex("4d4d002a00000008 0001 0112 0003 00000001 000" +
                               QByteArray::number(orientation) + "0000 00000000");
}

QByteArray bigEndian(quint32 value) {
    QByteArray bytes(4, 0);
    qToBigEndian(value, bytes.data());
    return bytes;
}

QByteArray pngChunk(const QByteArray &type, const QByteArray &data) {
    quint32 crc = 0xFFFFFFFF;
    for (const char byte : type + data) {
        crc ^= static_cast<quint8>(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return bigEndian(data.size()) + type + data + bigEndian(~crc);
}

// `format` is the header from the bit depth on, and each row starts with its filter; both are hexadecimal.
QByteArray pngFile(int width, int height, const char *format, const char *rows, const QByteArray &before = {},
                   const QByteArray &after = {}) {
    return "\x89PNG\r\n\x1A\n" +
           pngChunk("IHDR", bigEndian(width) + bigEndian(height) + QByteArray::fromHex(format)) + before +
           pngChunk("IDAT", qCompress(QByteArray::fromHex(rows)).mid(4)) + after + pngChunk("IEND", {});
}

QByteArray flatCmykJpeg(std::array<JSAMPLE, 4> stored, J_COLOR_SPACE coding) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{};
    encoder.err = jpeg_std_error(&errors);
    jpeg_create_compress(&encoder);
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = encoder.image_height = 1;
    encoder.input_components = 4;
    encoder.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&encoder);
    jpeg_set_colorspace(&encoder, coding);
    jpeg_set_quality(&encoder, 100, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    JSAMPROW row = stored.data();
    jpeg_write_scanlines(&encoder, &row, 1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    QByteArray file(reinterpret_cast<const char *>(bytes), static_cast<int>(size));
    std::free(bytes);
    return file;
}

} // namespace

class PictureReadingTest : public MediaFixture {
    Q_OBJECT

private slots:
    void netpbmHeaderMayBeOneLine() {
        QCOMPARE(samplesOf(read(save("gray.pgm", "P5 2 1 255\n\x07\xC8")).image()), (Samples{7, 200}));
        QCOMPARE(samplesOf(read(save("color.ppm", "P3 1 1 255 9 8 7\n")).image()), (Samples{9, 8, 7}));
    }

    void appliesOrientation_data() {
        QTest::addColumn<int>("orientation");
        for (int orientation = 1; orientation <= 8; ++orientation)
            QTest::addRow("%d", orientation) << orientation;
    }
    void appliesOrientation() {
        QFETCH(int, orientation);
        const QByteArray exif = pngChunk("eXIf", exifBlock(orientation));
        // 16-bit gray with alpha, and the tag before or after the pixels.
        const char *rows = "00 0001fff1 0002fff2 0003fff3  00 0004fff4 0005fff5 0006fff6";
        Samples deep, coarse;
        for (const double value : shownAs[orientation - 1]) {
            deep.insert(deep.end(), {value, value, value, 0xFFF0 + value});
            coarse.push_back(40 * value);
        }
        for (const QByteArray &png :
             {pngFile(3, 2, "1004000000", rows, exif), pngFile(3, 2, "1004000000", rows, {}, exif)}) {
            const Frame frame = read(save("turned.png", png));
            QCOMPARE(describeShape(frame.shape()), orientation < 5 ? "3x2 u16 RGBA" : "2x3 u16 RGBA");
            QCOMPARE(samplesOf(frame.image()), deep);
        }

        QByteArray jpeg = contentsOf(
            write("plain.jpg", frameOf({3, 2, TW_U8, TW_GRAY, false}, {40, 80, 120, 160, 200, 240})));
        const QByteArray block = QByteArray("Exif\0\0", 6) + exifBlock(orientation);
        jpeg.insert(2, "\xFF\xE1" + bigEndian(block.size() + 2).right(2) + block);
        QVERIFY(largestDifference(samplesOf(read(save("turned.jpg", jpeg)).image()), coarse) < 10);
    }

    void expandsPng_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<Samples>("expected");
        const auto chunk = [](const char *type, const char *hex) {
            return pngChunk(type, QByteArray::fromHex(hex));
        };
        const QByteArray palette = chunk("PLTE", "0a141e 28323c");
        QTest::newRow("1-bit gray") << pngFile(2, 1, "0100000000", "00 80") << Samples{255, 0};
        QTest::newRow("palette") << pngFile(2, 1, "0403000000", "00 10", palette)
                                 << Samples{40, 50, 60, 10, 20, 30};
        QTest::newRow("palette with alpha")
            << pngFile(2, 1, "0403000000", "00 10", palette + chunk("tRNS", "80"))
            << Samples{40, 50, 60, 255, 10, 20, 30, 128};
        QTest::newRow("gray with a key") << pngFile(2, 1, "0800000000", "00 0709", chunk("tRNS", "0009"))
                                         << Samples{7, 7, 7, 255, 9, 9, 9, 0};
        QTest::newRow("RGB with a key")
            << pngFile(2, 1, "0802000000", "00 010203 040506", chunk("tRNS", "000100020003"))
            << Samples{1, 2, 3, 0, 4, 5, 6, 255};
        QTest::newRow("interlaced") << pngFile(2, 2, "0800000001", "0001 0002 000304") << Samples{1, 2, 3, 4};
    }
    void expandsPng() {
        QFETCH(QByteArray, file);
        QTEST(samplesOf(read(save("kind.png", file)).image()), "expected");
    }

    void convertsCmykJpeg() {
        for (const J_COLOR_SPACE coding : {JCS_CMYK, JCS_YCCK}) {
            const Frame frame = read(save("print.jpg", flatCmykJpeg({255, 128, 0, 204}, coding)));
            QVERIFY(largestDifference(samplesOf(frame.image()), {204, 102, 0}) <= 1);
        }
    }

    void readsWhatQtWrites_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("format");
        QTest::newRow("bmp") << "a.bmp" << QByteArray("bmp");
        QTest::newRow("ppm") << "a.ppm" << QByteArray("ppm");
        QTest::newRow("wrong extension") << "a.jpg" << QByteArray("png");
        QTest::newRow("no extension") << "picture" << QByteArray("bmp");
        QTest::newRow("pattern and spaces") << "100%d of *.bmp" << QByteArray("bmp");
        QTest::newRow("other scripts") << "é 图.png" << QByteArray("png");
    }
    void readsWhatQtWrites() {
        QFETCH(QString, name);
        QFETCH(QByteArray, format);
        const Frame original = noiseFrame({37, 11, TW_U8, TW_RGB, false});
        const tw_image &image = original.image();
        QVERIFY(QImage(static_cast<uchar *>(image.data), 37, 11, static_cast<int>(image.stride),
                       QImage::Format_RGB888)
                    .save(path(name), format));
        const auto source = open(path(name));
        QVERIFY(!source->info().moving);
        QCOMPARE(samplesOf(source->next()->frame.image()), samplesOf(image));
        QVERIFY(!source->next());
        VERIFY_MENTIONS(mediaFailure([&] { source->seek(1); }), "there is no frame 1");
        source->seek(0);
        QCOMPARE(samplesOf(source->next()->frame.image()), samplesOf(image));
    }

    void refusesCutOffFiles_data() {
        QTest::addColumn<QString>("name");
        for (const QString &extension : Sink::extensions(SinkKind::Image))
            QTest::newRow(qPrintable(extension)) << "cut." + extension;
    }
    void refusesCutOffFiles() {
        QFETCH(QString, name);
        const QByteArray whole = contentsOf(write(name, noiseFrame({120, 90, TW_U8, TW_GRAY, false})));
        for (const int kept : {5, 40, whole.size() / 2, whole.size() * 9 / 10})
            VERIFY_MENTIONS(readFailure(save(name, whole.left(kept))), name);
    }

    void readsGifUnlessCutOff() {
        const QByteArray gif =
            "GIF89a" +
            QByteArray::fromHex("0100 0100 800000 0a141e 000000 2c 00000000 0100 0100 00 02 024401 00 3b");
        QCOMPARE(samplesOf(read(save("dot.gif", gif)).image()), (Samples{10, 20, 30}));
        VERIFY_MENTIONS(readFailure(save("dot.gif", gif.chopped(2))), "cut off");
    }

    void anAnimatedPngHasFrames() {
        const auto control = [](quint32 number) {
            return pngChunk("fcTL", bigEndian(number) + bigEndian(2) + bigEndian(1) +
                                        QByteArray::fromHex("00000000 00000000 0001 000a 00 00"));
        };
        const QByteArray bytes = pngFile(
            2, 1, "0800000000", "000102", pngChunk("acTL", bigEndian(2) + bigEndian(0)) + control(0),
            control(1) + pngChunk("fdAT", bigEndian(2) + qCompress(QByteArray::fromHex("000304")).mid(4)));
        const QString name = save("moving.png", bytes);
        QVERIFY(Source::isStack(name) && open(name)->info().moving);
        QCOMPARE(samplesOf(read(name, 0).image()), (Samples{1, 2}));
        QCOMPARE(samplesOf(read(name, 1).image()), (Samples{3, 4}));
        for (const int lost : {12, 20, 35, 50})
            QVERIFY2(!readFailure(save("cut.png", bytes.chopped(lost))).isEmpty(), QByteArray::number(lost));
    }

    void refusesWhatIsNoPicture() {
        VERIFY_MENTIONS(readFailure(save("depth.pfm", "Pf\n1 1\n-1.0\n0000")), "PFM");
        VERIFY_MENTIONS(readFailure(save("sky.hdr", "#?RADIANCE\n")), "Radiance");
        VERIFY_MENTIONS(readFailure(write("a.npy", noiseFrame({8, 8, TW_U8, TW_GRAY, false}))), "NumPy");
        VERIFY_MENTIONS(readFailure(path("missing.png")), "missing.png: there is no such file");
        VERIFY_MENTIONS(readFailure(save("empty.png", {})), "empty.png: the file is empty");
        VERIFY_MENTIONS(readFailure(save("notes.mp4", "Buy milk.\n")),
                        "notes.mp4: this is not an image or a video");
        VERIFY_MENTIONS(readFailure(save("phone.heic", bigEndian(16) + "ftypheic" + bigEndian(0))), "HEIF");
    }

    void refusesHugePicturesByTheirHeader() {
        tw_error limit;
        QVERIFY(tw_shape_check({60000, 60000, TW_U8, TW_GRAY, false}, &limit) != TW_OK);
        VERIFY_MENTIONS(readFailure(save("huge.png", pngFile(60000, 60000, "0800000000", "00"))),
                        limit.message);

        QByteArray jpeg = contentsOf(write("small.jpg", noiseFrame({8, 8, TW_U8, TW_GRAY, false})));
        jpeg.replace(jpeg.indexOf("\xFF\xC0") + 5, 4, QByteArray::fromHex("ea60ea60"));
        VERIFY_MENTIONS(readFailure(save("huge.jpg", jpeg)), limit.message);
    }
};

TWINFRAME_TEST(PictureReadingTest)

} // namespace twinframe

#include "picture_reading_test.moc"
