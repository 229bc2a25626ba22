#include "gui/live/session.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#include "support/depth.h"
#include "support/heap.h"

#include <QTest>
#include <QThread>

namespace twinframe {
namespace {

std::atomic<int> runs = 0;

const tw_engine *countingEngine() {
    static const tw_engine engine = [] {
        tw_engine changed = *tw_cpu_engine();
        changed.run = [](void *state, const tw_image *input, const tw_image *output, tw_report *report,
                         tw_error *error) {
            ++runs;
            return tw_cpu_engine()->run(state, input, output, report, error);
        };
        return changed;
    }();
    return &engine;
}

} // namespace

class SessionSoakTest : public QObject {
    Q_OBJECT

private slots:
    void memoryStaysFlatThroughEditsWhileTheWindowStalls() {
        if (!test::heapBytes())
            QSKIP("this C library does not tell what is allocated");
        constexpr int edits = 50, patienceMs = 120000;
        const int framesPerEdit = test::byDepth(100, 2000, 20000);
        const ScratchFolder folder;
        // So fast that the player hardly waits.
        const QString clip =
            folder.write("clip.y4m", "YUV4MPEG2 W16 H16 F20000:1 Cmono\n" +
                                         ("FRAME\n" + QByteArray(16 * 16, 100)).repeated(999));
        const QStringList texts{"invert", "gaussian | canny low=%1", "resize width=1%1",
                                "threshold value=%1 | blobs", "convert type=f32 offset=%1"};
        const ContextHandle context = makeContext();
        Session session(context.get(), {countingEngine(), tw_cuda_engine()});
        session.setEnabled(0, true);
        session.setEnabled(1, true);
        session.open({clip});

        runs = 0;
        size_t early = 0, late = 0;
        for (int edit = 1; edit <= edits; ++edit) {
            session.setPipeline({"gaus", {}}, -1);
            session.setPipeline(
                {QString(texts[edit % texts.size()]).replace("%1", QString::number(edit % 10)), {}}, -1);
            QVERIFY(QTest::qWaitFor([&] { return session.isFresh(0); }, patienceMs));
            // No event is handled meanwhile, so whatever is queued for the window is counted.
            for (const QDeadlineTimer patience(patienceMs); runs < edit * framesPerEdit; QThread::msleep(1))
                QVERIFY(!patience.hasExpired());
            late = *test::heapBytes();
            early = edit <= edits / 5 ? std::max(early, late) : early;
        }
        qInfo("%zu bytes in the first fifth, and %zu after %d frames", early, late, runs.load());
        // The pool may have met a moment with a few more frames in flight.
        constexpr size_t sixteenFrames = 16 << 16;
        QVERIFY(late < early + sixteenFrames);
    }
};

TWINFRAME_TEST(SessionSoakTest)

} // namespace twinframe

#include "session_soak_test.moc"
