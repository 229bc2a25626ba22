#include "main/registry.h"
#include "media/ffmpeg/demuxer.h"
#include "media/ffmpeg/frame_converter.h"
#include "media/mat_view.h"
#include "media/media_fixture.h"
#include "media/test_clip.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

Q_DECLARE_METATYPE(twinframe::TestClip)

namespace twinframe {
namespace {

struct Playback {
    std::vector<Samples> frames;
    Samples seconds;
};

Playback play(Source &source) {
    Playback playback;
    while (const auto next = source.next()) {
        playback.frames.push_back(samplesOf(next->frame.image()));
        playback.seconds.push_back(next->seconds);
    }
    return playback;
}

TestClip clipOf(const char *muxer, const char *encoder, int frames, bool variableRate = false) {
    TestClip clip;
    clip.muxer = muxer;
    clip.encoder = encoder;
    clip.frames = frames;
    clip.variableRate = variableRate;
    return clip;
}

// The standards' formula, in 8-bit levels. `red` and `blue` are the matrix's weights of those in luma.
Samples rgbOf(std::array<int, 3> yuv, double red, double blue, bool fullRange) {
    const double luma = fullRange ? yuv[0] : (yuv[0] - 16) * 255.0 / 219,
                 chroma = fullRange ? 1 : 255.0 / 224;
    const double r = luma + 2 * (1 - red) * (yuv[2] - 128) * chroma,
                 b = luma + 2 * (1 - blue) * (yuv[1] - 128) * chroma;
    return {r, (luma - red * r - blue * b) / (1 - red - blue), b};
}

// In 8-bit levels.
double distanceFromColor(const Frame &frame, const Samples &rgb) {
    const double scale = tw_type_full_scale(frame.shape().type) / 255;
    cv::Mat levels;
    matView(frame.image()).convertTo(levels, CV_64F, 1 / scale);
    return cv::norm(levels - cv::Scalar(rgb[0], rgb[1], rgb[2]), cv::NORM_INF);
}

struct Heard {
    double seconds = 0, loudness = 0;
};

Heard listenTo(const QString &path) {
    Demuxer demuxer({path});
    const int index = av_find_best_stream(&demuxer.format(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (index < 0)
        return {};
    const auto decoder = newDecoder(*demuxer.format().streams[index], demuxer.name());
    avcodec_open2(decoder.get(), nullptr, nullptr);
    const auto packet = own(av_packet_alloc());
    const auto frame = own(av_frame_alloc());
    double samples = 0, energy = 0;
    while (demuxer.read(*packet)) {
        if (packet->stream_index == index)
            avcodec_send_packet(decoder.get(), packet.get());
        for (; avcodec_receive_frame(decoder.get(), frame.get()) >= 0; samples += frame->nb_samples)
            energy += cv::norm(cv::Mat(1, frame->nb_samples, CV_32F, frame->data[0]), cv::NORM_L2SQR);
    }
    return {samples / decoder->sample_rate, std::sqrt(energy / samples)};
}

} // namespace

class VideoTest : public MediaFixture {
    Q_OBJECT

    QString convert(const QString &input, const QString &name) const {
        const auto source = open(input);
        const auto sink = Sink::open(path(name), Overwrite::Allow, source->info());
        while (const auto next = source->next())
            sink->write(next->frame.image(), next->seconds);
        sink->finish();
        return path(name);
    }

private slots:
    void seekEqualsReadingInOrder_data() {
        QTest::addColumn<TestClip>("clip");
        QTest::newRow("H.264 in MP4") << clipOf("mp4", "libx264", 70);
        QTest::newRow("variable rate") << clipOf("mp4", "libx264", 70, true);
        QTest::newRow("H.264 in Matroska") << clipOf("matroska", "libx264", 70, true);
        QTest::newRow("H.264 in a transport stream") << clipOf("mpegts", "libx264", 70);
        QTest::newRow("bare H.264") << clipOf("h264", "libx264", 70);
        QTest::newRow("MPEG-4 in AVI") << clipOf("avi", "mpeg4", 70);
        QTest::newRow("MPEG-2 in a program stream") << clipOf("mpeg", "mpeg2video", 70);
        QTest::newRow("VP9 in WebM") << clipOf("webm", "libvpx-vp9", 70);
    }
    void seekEqualsReadingInOrder() {
        QFETCH(TestClip, clip);
        const QString file = clip.save(path("50%d done"));
        const auto played = open(file), fresh = open(file);
        QCOMPARE(played->info().frameCount.value_or(70), 70);
        const Playback inOrder = play(*played);
        QCOMPARE(inOrder.frames.size(), size_t{70});
        for (int number = 0; number < 70; ++number)
            QCOMPARE(std::lround(inOrder.seconds[number] * 25), long{clip.tickOf(number)});

        for (Source *source : {fresh.get(), played.get()}) {
            for (const int number : {47, 69, 0, 23, 24, 22, 11, 60, 35, 35, 1, 68}) {
                source->seek(number);
                const SourceFrame got = source->next().value();
                QCOMPARE(got.number, number);
                QCOMPARE(got.seconds, inOrder.seconds[number]);
                QVERIFY2(samplesOf(got.frame.image()) == inOrder.frames[number], QByteArray::number(number));
            }
            VERIFY_MENTIONS(mediaFailure([&] { source->seek(70); }), "the last is frame 69");
            source->seek(58);
            QCOMPARE(play(*source).frames.size(), size_t{12});
        }
    }

    void followsAndKeepsColorTags_data() {
        QTest::addColumn<TestClip>("clip");
        QTest::addColumn<Samples>("rgb");
        const auto add = [](const char *name, AVPixelFormat format, ColorTags color, double red, double blue,
                            int width = 64) {
            TestClip clip;
            clip.format = format;
            clip.color = color;
            clip.width = width;
            clip.yuv = {150, 90, 170};
            QTest::newRow(name) << clip << rgbOf(*clip.yuv, red, blue, color.range == AVCOL_RANGE_JPEG);
        };
        const ColorTags bt709{AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709};
        add("untagged", AV_PIX_FMT_YUV420P, {}, 0.299, 0.114);
        add("BT.709", AV_PIX_FMT_YUV420P, bt709, 0.2126, 0.0722);
        add("a width that is no whole block", AV_PIX_FMT_YUV420P, bt709, 0.2126, 0.0722, 42);
        add("an odd width", AV_PIX_FMT_YUV444P, bt709, 0.2126, 0.0722, 41);
        add("full range", AV_PIX_FMT_YUV420P, {AVCOL_SPC_BT709, AVCOL_RANGE_JPEG}, 0.2126, 0.0722);
        add("10-bit BT.2020", AV_PIX_FMT_YUV420P10,
            {AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG, AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67}, 0.2627,
            0.0593);
    }
    void followsAndKeepsColorTags() {
        QFETCH(TestClip, clip);
        QFETCH(Samples, rgb);
        const QString original = clip.save(path("color.mp4")), copy = convert(original, "copy.mp4");
        QCOMPARE(read(original).shape().type, clip.format == AV_PIX_FMT_YUV420P10 ? TW_U16 : TW_U8);
        QCOMPARE(describeShape(read(copy).shape()), describeShape(read(original).shape()));
        // FFmpeg's default conversion truncates twice, so it is up to two levels low each time it is used.
        const double once = distanceFromColor(read(original), rgb),
                     twice = distanceFromColor(read(copy), rgb);
        QVERIFY2(once < 2 && twice < 4, qPrintable(QString("%1, %2").arg(once).arg(twice)));
        const ColorTags kept = open(copy)->info().video->color;
        QCOMPARE(std::tuple(kept.matrix, kept.range, kept.primaries, kept.transfer),
                 std::tuple(clip.color.matrix, clip.color.range, clip.color.primaries, clip.color.transfer));
    }

    void encodesByTheExactFormula_data() {
        for (const char *column : {"isGray", "isHalved", "isFullRange", "isDeep"})
            QTest::addColumn<bool>(column);
        for (int row = 0; row < 16; ++row)
            QTest::addRow("%s %s %s %d bits", row & 1 ? "gray" : "RGB", row & 2 ? "4:2:0" : "4:4:4",
                          row & 4 ? "full BT.601" : "limited BT.709", row & 8 ? 10 : 8)
                << bool(row & 1) << bool(row & 2) << bool(row & 4) << bool(row & 8);
    }
    void encodesByTheExactFormula() {
        QFETCH(bool, isGray);
        QFETCH(bool, isHalved);
        QFETCH(bool, isFullRange);
        QFETCH(bool, isDeep);
        // Large enough to be shared between threads, and half its height is odd.
        const Frame picture = noiseFrame(
            {isHalved ? 1102 : 1101, 914, isDeep ? TW_U16 : TW_U8, isGray ? TW_GRAY : TW_RGB, false});
        const double white = tw_type_full_scale(picture.shape().type);
        matView(picture.image())(cv::Rect(0, 0, 2, 2)) = cv::Scalar(white, 0, 0);
        matView(picture.image())(cv::Rect(2, 0, 2, 2)) = cv::Scalar(0, 0, white);
        const auto encoder = own(avcodec_alloc_context3(nullptr));
        encoder->pix_fmt =
            av_get_pix_fmt(QByteArray(isHalved ? "yuv420p" : "yuv444p") + (isDeep ? "10" : ""));
        encoder->colorspace = isFullRange ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_BT709;
        encoder->color_range = isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        const auto frame = FrameConverter("test").toFrame(picture.image(), *encoder);

        cv::Mat levels;
        matView(picture.image()).convertTo(levels, CV_64F, 1 / white);
        std::vector<cv::Mat> rgb(3, levels);
        if (!isGray)
            cv::split(levels, rgb = {});
        const double red = isFullRange ? 0.299 : 0.2126, blue = isFullRange ? 0.114 : 0.0722;
        const double unit = isDeep ? 4 : 1, highest = 256 * unit - 1,
                     chroma = isFullRange ? highest : 224 * unit;
        const cv::Mat luma = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
        std::array<cv::Mat, 3> exact{isFullRange ? luma * highest : (16 + luma * 219) * unit,
                                     128 * unit + (rgb[2] - luma) * chroma / (2 - 2 * blue),
                                     128 * unit + (rgb[0] - luma) * chroma / (2 - 2 * red)};
        for (int plane = 0; plane < 3; ++plane) {
            if (plane > 0 && isHalved)
                cv::resize(exact[plane], exact[plane], {}, 0.5, 0.5, cv::INTER_AREA);
            cv::Mat(exact[plane].size(), isDeep ? CV_16U : CV_8U, frame->data[plane], frame->linesize[plane])
                .convertTo(levels, CV_64F);
            // Half a level for rounding, and for 10 bits an eighth for working in 13.
            QVERIFY(cv::norm(levels, exact[plane], cv::NORM_INF) < 0.52 + (isDeep ? 0.125 : 0));
        }
    }

    void decodesTenBitsByTheExactFormula_data() {
        QTest::addColumn<bool>("isHalved");
        QTest::addColumn<bool>("isFullRange");
        for (int row = 0; row < 4; ++row)
            QTest::addRow("%s %s", row & 1 ? "4:2:0" : "4:4:4", row & 2 ? "full" : "limited")
                << bool(row & 1) << bool(row & 2);
    }
    void decodesTenBitsByTheExactFormula() {
        QFETCH(bool, isHalved);
        QFETCH(bool, isFullRange);
        const auto frame = own(av_frame_alloc());
        frame->width = 1101;
        frame->height = 7;
        frame->format = isHalved ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV444P10;
        frame->colorspace = AVCOL_SPC_BT2020_NCL;
        frame->color_range = isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        QCOMPARE(av_frame_get_buffer(frame.get(), 0), 0);
        std::array<cv::Mat, 3> yuv;
        for (int plane = 0; plane < 3; ++plane) {
            const int step = plane > 0 && isHalved ? 2 : 1;
            const cv::Mat stored((frame->height + step - 1) / step, (frame->width + step - 1) / step, CV_16U,
                                 frame->data[plane], frame->linesize[plane]);
            cv::RNG(plane + 1).fill(stored, cv::RNG::UNIFORM, 0, 1024);
            stored.convertTo(yuv[plane], CV_64F);
            cv::resize(yuv[plane], yuv[plane], {}, 1, step, cv::INTER_LINEAR);
            cv::resize(yuv[plane], yuv[plane], {}, step, 1, cv::INTER_NEAREST);
            yuv[plane] = yuv[plane](cv::Rect(0, 0, frame->width, frame->height));
        }
        const Frame picture = noiseFrame(shapeOf(*frame));
        FrameConverter("test").toImage(*frame, 1, picture.image());

        const double red = 0.2627, blue = 0.0593, chroma = isFullRange ? 1023 : 896;
        const cv::Mat luma = isFullRange ? yuv[0] / 1023 : (yuv[0] - 64) / 876;
        const cv::Mat r = luma + (yuv[2] - 512) * (2 - 2 * red) / chroma,
                      b = luma + (yuv[1] - 512) * (2 - 2 * blue) / chroma;
        cv::Mat exact;
        cv::merge(std::vector<cv::Mat>{r, (luma - red * r - blue * b) / (1 - red - blue), b}, exact);
        exact.convertTo(exact, CV_16U, 65535);
        QVERIFY(cv::norm(matView(picture.image()), exact, cv::NORM_INF) <= 1);
    }

    void appliesRotation_data() {
        QTest::addColumn<QByteArray>("matrix");
        QTest::addColumn<int>("rotation");
        QTest::newRow("right") << QByteArray("00000000 00010000 00000000 ffff0000 00000000")
                               << int{cv::ROTATE_90_CLOCKWISE};
        QTest::newRow("left") << QByteArray("00000000 ffff0000 00000000 00010000 00000000")
                              << int{cv::ROTATE_90_COUNTERCLOCKWISE};
        QTest::newRow("over") << QByteArray("ffff0000 00000000 00000000 00000000 ffff0000")
                              << int{cv::ROTATE_180};
    }
    void appliesRotation() {
        QFETCH(QByteArray, matrix);
        QFETCH(int, rotation);
        const QString plain = TestClip().save(path("plain.mp4"));
        QByteArray bytes = contentsOf(plain);
        const QString turned =
            save("turned.mp4", bytes.replace(bytes.indexOf("tkhd") + 44, 20, QByteArray::fromHex(matrix)));
        cv::Mat expected;
        cv::rotate(matView(read(plain).image()), expected, rotation);
        QCOMPARE(open(turned)->info().shape.width, expected.cols);
        QCOMPARE(cv::norm(matView(read(turned).image()), expected), 0.0);
    }

    void keepsSizeCountAndTimes_data() {
        QTest::addColumn<QString>("name");
        for (const QString &extension : Sink::extensions(SinkKind::Video))
            QTest::newRow(qPrintable(extension)) << "copy." + extension;
    }
    void keepsSizeCountAndTimes() {
        QFETCH(QString, name);
        const QString original = clipOf("mp4", "libx264", 31, true).save(path("uneven.mp4"));
        QVERIFY(largestDifference(play(*open(convert(original, name))).seconds,
                                  play(*open(original)).seconds) < 1e-6);

        const auto scene = open(convert("scene:33x19", name));
        QCOMPARE(describeShape(scene->info().shape), "33x19 u8 RGB");
        QCOMPARE(std::lround(scene->info().frameRate), 60L);
        QCOMPARE(scene->info().frameCount.value(), 300);
        QCOMPARE(play(*scene).frames.size(), size_t{300});
    }

    void keepsSound_data() {
        QTest::addColumn<QByteArray>("encoder");
        QTest::addColumn<QString>("name");
        for (const char *encoder : {"aac", "pcm_f32le"})
            for (const QString &extension : Sink::extensions(SinkKind::Video))
                QTest::addRow("%s to %s", encoder, qPrintable(extension))
                    << QByteArray(encoder) << "copy." + extension;
    }
    void keepsSound() {
        QFETCH(QByteArray, encoder);
        QFETCH(QString, name);
        TestClip clip = clipOf("mov", "libx264", 20);
        clip.soundEncoder = encoder.data();
        const QString copy = convert(clip.save(path("tone.mov")), name);
        const Heard heard = listenTo(copy);
        // Encoders pad a block or two at either end.
        QVERIFY2(heard.seconds >= 0.99 && heard.seconds < 1.1, QByteArray::number(heard.seconds));
        QVERIFY2(std::abs(heard.loudness - 0.5 / std::sqrt(2)) < 0.03, QByteArray::number(heard.loudness));
        QCOMPARE(play(*open(copy)).frames.size(), size_t{20});
    }

    void reportsCutOffFiles_data() {
        QTest::addColumn<TestClip>("clip");
        QTest::newRow("MP4") << clipOf("mp4", "libx264", 200);
        QTest::newRow("Matroska") << clipOf("matroska", "libx264", 200);
        QTest::newRow("AVI") << clipOf("avi", "mpeg4", 200);
    }
    void reportsCutOffFiles() {
        QFETCH(TestClip, clip);
        const QByteArray whole = contentsOf(clip.save(path("whole")));
        for (int tenths = 4; tenths < 10; ++tenths)
            VERIFY_MENTIONS(readFailure(save("part", whole.left(whole.size() * tenths / 10))), "cut off");
    }

    void followsAChangeOfSizeThatASinkRefuses() {
        TestClip clip = clipOf("h264", "libx264", 5);
        const QByteArray first = contentsOf(clip.save(path("part")));
        clip.width = 96;
        const QString joined = save("joined", first + contentsOf(clip.save(path("part"))));
        QCOMPARE(read(joined, 4).shape().width, 64);
        QCOMPARE(read(joined, 5).shape().width, 96);
        VERIFY_MENTIONS(mediaFailure([&] { convert(joined, "a.mp4"); }), "frame 5 is 96x48");
    }

    void opensNothingThatAFileNames() {
        const QByteArray target = clipOf("mpegts", "libx264", 5).save(path("target.ts")).toUtf8();
        const QByteArray playlist =
            "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile:" + target + "\n#EXT-X-ENDLIST\n";
        QVERIFY(readFailure(target).isEmpty());
        VERIFY_MENTIONS(readFailure(save("list.m3u8", playlist)), "list.m3u8");
        VERIFY_MENTIONS(readFailure("file:" + target), "no such file");
    }
};

TWINFRAME_TEST(VideoTest)

} // namespace twinframe

#include "video_test.moc"
