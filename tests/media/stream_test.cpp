#ifdef __linux__
#include "main/registry.h"
#include "media/loopback_server.h"
#include "media/media_fixture.h"
#include "media/test_clip.h"

#include <QTest>

namespace twinframe {

class StreamTest : public MediaFixture {
    Q_OBJECT

    QByteArray clipBytes(const char *muxer, int frames, const char *soundEncoder = nullptr) const {
        TestClip clip;
        clip.muxer = muxer;
        clip.frames = frames;
        clip.soundEncoder = soundEncoder;
        return contentsOf(clip.save(path("clip")));
    }

    static std::vector<Samples> framesOf(Source &source) {
        std::vector<Samples> frames;
        while (const auto next = source.next())
            frames.push_back(samplesOf(next->frame.image()));
        return frames;
    }

    static QByteArray playlistOf(const QString &target) {
        return "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + target.toUtf8() + "\n#EXT-X-ENDLIST\n";
    }

private slots:
    void aBroadcastIsLiveAndEqualsItsFile() {
        const LoopbackServer server(clipBytes("mpegts", 30));
        const auto source = openTyped(server.url("TCP://"));
        QVERIFY(source->info().live && source->info().moving && !source->info().frameCount);
        VERIFY_MENTIONS(mediaFailure([&] { source->seek(0); }), "live");
        QCOMPARE(framesOf(*source), framesOf(*open(path("clip"))));
        QCOMPARE(server.connections(), 1);
    }

    void aBroadcastOutlivesLostPackets() {
        constexpr int packet = 188;
        QByteArray bytes = clipBytes("mpegts", 60);
        const LoopbackServer server(bytes.remove(bytes.size() / packet / 2 * packet, 3 * packet));
        QVERIFY(framesOf(*openTyped(server.url("tcp://"))).size() > 45);
    }

    void aDownloadSeeksAndKeepsItsSound() {
        const LoopbackServer server(LoopbackServer::httpAnswer(clipBytes("matroska", 30, "aac")));
        const auto source = openTyped(server.url("http://", "/clip.mkv"));
        QVERIFY(!source->info().live);
        for (const int number : {29, 3}) {
            source->seek(number);
            QCOMPARE(samplesOf(source->next()->frame.image()), samplesOf(read(path("clip"), number).image()));
        }
        const auto sink = Sink::open(path("copy.mkv"), Overwrite::Allow, source->info());
        sink->write(source->next()->frame.image(), 0);
        sink->finish();
        QVERIFY(contentsOf(path("copy.mkv")).contains("A_AAC"));
    }

    void aBrokenDownloadIsNotPassedAsWhole() {
        const QByteArray answer = LoopbackServer::httpAnswer(clipBytes("matroska", 200));
        const LoopbackServer server(answer.left(answer.size() * 3 / 4));
        VERIFY_MENTIONS(mediaFailure([&] { framesOf(*openTyped(server.url("http://", "/clip.mkv"))); }),
                        "the connection broke off");
    }

    void aWaitCanBeCancelled() {
        const LoopbackServer server({}, LoopbackServer::FallsSilent);
        VERIFY_MENTIONS(
            mediaFailure([&] { openTyped(server.url("tcp://"), [&] { return server.connections() > 0; }); }),
            "interrupted");
    }

    void messagesHoldNoSecret() {
        const LoopbackServer server("HTTP/1.1 404 Not Found\r\n\r\n");
        const QString failure =
            mediaFailure([&] { openTyped(server.url("http://me:p@ss@", "/live?token=secret")); });
        QCOMPARE(failure,
                 server.url("http://", "/live: the stream cannot be opened: Server returned 404 Not Found"));
    }

    void onlyATypedNameReachesTheNetwork() {
        const LoopbackServer server(LoopbackServer::httpAnswer(clipBytes("mpegts", 5)));
        const QString url = server.url("http://", "/clip.ts");
        VERIFY_MENTIONS(readFailure(url), "only when you type");
        for (const QString &file :
             {save("list.m3u8", playlistOf(url)),
              save("list.ffconcat", "ffconcat version 1.0\nfile '" + url.toUtf8() + "'\n")})
            VERIFY_MENTIONS(mediaFailure([&] { openTyped(file); }), file);
        QCOMPARE(server.connections(), 0);
        QCOMPARE(framesOf(*openTyped(url)).size(), size_t{5});
    }

    void aStreamReachesNoFile() {
        const QString file = save("clip.ts", clipBytes("mpegts", 5));
        const LoopbackServer segments(LoopbackServer::httpAnswer(contentsOf(file)));
        const LoopbackServer good(
            LoopbackServer::httpAnswer(playlistOf(segments.url("http://", "/clip.ts"))));
        QCOMPARE(framesOf(*openTyped(good.url("http://", "/list.m3u8"))).size(), size_t{5});

        const LoopbackServer prying(LoopbackServer::httpAnswer(playlistOf("file://" + file)));
        VERIFY_MENTIONS(mediaFailure([&] { openTyped(prying.url("http://", "/list.m3u8")); }),
                        "cannot be opened");
        VERIFY_MENTIONS(mediaFailure([&] { openTyped("file://" + file); }), "starts with http");
    }
};

TWINFRAME_TEST(StreamTest)

} // namespace twinframe

#include "stream_test.moc"
#endif
