#include "jobs/error.h"
#include "jobs/first_frame.h"
#include "jobs/processor.h"
#include "main/registry.h"
#include "support/depth.h"
#include "support/heap.h"
#include "support/require_engine.h"

#ifdef TW_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace twinframe {
namespace {

size_t deviceBytes([[maybe_unused]] const tw_engine *engine) {
    size_t free = 0, total = 0;
#ifdef TW_HAVE_CUDA
    if (engine->memory == TW_DEVICE)
        cudaMemGetInfo(&free, &total);
#endif
    return total - free;
}

} // namespace

class SoakTest : public QObject {
    Q_OBJECT

private slots:
    void memoryStaysFlatThroughEdits_data() {
        QTest::addColumn<QString>("engineName");
        QTest::newRow("cpu") << "cpu";
        QTest::newRow("cuda") << "cuda";
    }
    void memoryStaysFlatThroughEdits() {
        QFETCH(QString, engineName);
        const ContextHandle context = makeContext();
        const tw_engine *engine = findEngine(engineName);
        REQUIRE_ENGINE(context.get(), engine);
        if (!test::heapBytes())
            QSKIP("this C library does not tell what is allocated");

        constexpr int rounds = 50;
        const int framesPerEdit = test::byDepth(40, 400, 4000);
        const QStringList edits{"invert", "gray | canny low=%1", "resize width=1%1",
                                "gray | threshold value=%1 | blobs", "convert type=f32 offset=%1"};
        const Frame picture = firstFrame(context.get(), "scene:12x8");
        std::optional<Processor> processor;
        Result stalled; // as a viewer that never lets go of what it shows
        std::pair<size_t, size_t> early, late;
        for (int round = 0; round < rounds; ++round) {
            for (QString text : edits) {
                text.replace("%1", QString::number(round % 10));
                QVERIFY_EXCEPTION_THROWN(Pipeline::load(context.get(), {text + " | gaus", {}}), Error);
                processor.emplace(context.get(), Pipeline::load(context.get(), {text, {}}), Engines{engine},
                                  nullptr);
                for (int frame = 0; frame < framesPerEdit; ++frame) {
                    const Frame input = Frame::acquire(context.get(), picture.shape(), "input");
                    call(tw_image_copy, &picture.image(), &input.image());
                    const Result result = processor->run(input);
                    stalled = stalled.frame ? stalled : result;
                }
            }
            late = {*test::heapBytes(), deviceBytes(engine)};
            early = round == 9 ? late : early;
        }
        qInfo("after a fifth and all of %d frames: %zu and %zu bytes on the host, %zu and %zu on the device",
              rounds * edits.size() * framesPerEdit, early.first, late.first, early.second, late.second);
        // Less than a byte a frame, for what the C library and the driver keep at hand.
        QVERIFY(late.first < early.first + 65536);
        QVERIFY(late.second <= early.second);
    }
};

TWINFRAME_TEST(SoakTest)

} // namespace twinframe

#include "soak_test.moc"
