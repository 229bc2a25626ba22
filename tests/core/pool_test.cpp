#include "main/registry.h"
#include "media/frame.h"
#include "media/mat_view.h"
#include "support/require_engine.h"
#include "support/rig.h"

#include <future>

namespace twinframe::test {
namespace {

const tw_shape shape = shapeOf({33, 7}, TW_U16, TW_RGB);

Frame acquire(tw_context *from) {
    return Frame::acquire(from, shape, "a test");
}

} // namespace

class PoolTest : public QObject {
    Q_OBJECT

private slots:
    void rowsAreAligned();
    void pixelsAreReusedAfterTheLastRelease();
    void isBounded();
    void refusesShapesPastTheLimits();
    void aFrameOutlivesItsContext();
    void threadsNeverShareAFrame();
    void framesArePinnedOnceCudaHasStarted();
};

void PoolTest::rowsAreAligned() try {
    const Frame frame = acquire(context());
    QVERIFY(tw_shape_equal(frame.shape(), shape));
    QVERIFY(frame.image().stride >= tw_shape_row_bytes(shape));
    QCOMPARE((reinterpret_cast<size_t>(frame.image().data) | frame.image().stride) % 64, size_t{0});
}
OR_FAIL

void PoolTest::pixelsAreReusedAfterTheLastRelease() try {
    Frame first = acquire(context()), second = first;
    const void *pixels = first.image().data;
    first = {};
    const Frame other = acquire(context());
    QVERIFY(other.image().data != pixels);
    second = {};
    QVERIFY(acquire(context()).image().data == pixels);
}
OR_FAIL

void PoolTest::isBounded() try {
    const ContextHandle own = makeContext();
    std::vector<Frame> held(TW_MAX_FRAMES);
    for (Frame &frame : held)
        frame = acquire(own.get());
    tw_frame *extra = nullptr;
    QCOMPARE(tw_frame_acquire(own.get(), shape, &extra, nullptr), TW_ERROR_LIMIT);
    held.pop_back();
    QVERIFY(acquire(own.get()));
}
OR_FAIL

void PoolTest::refusesShapesPastTheLimits() {
    tw_frame *frame = nullptr;
    QCOMPARE(tw_frame_acquire(context(), shapeOf({TW_MAX_SIDE, TW_MAX_SIDE}), &frame, nullptr),
             TW_ERROR_LIMIT);
    QCOMPARE(tw_frame_acquire(context(), shapeOf({-1, 4}), &frame, nullptr), TW_ERROR_ARGUMENT);
}

void PoolTest::aFrameOutlivesItsContext() try {
    ContextHandle own = makeContext();
    const Frame frame = acquire(own.get());
    matView(frame.image()) = cv::Scalar(1, 2, 3);
    own.reset();
    QVERIFY(cv::sum(matView(Frame(frame).image())) == cv::Scalar(1, 2, 3) * (33 * 7));
}
OR_FAIL

void PoolTest::threadsNeverShareAFrame() try {
    const auto keepsItsMark = [from = context()](int mark) {
        bool kept = true;
        for (int turn = 0; turn < 2000; ++turn) {
            const Frame frame = acquire(from);
            matView(frame.image()) = cv::Scalar(mark);
            kept &= cv::sum(matView(Frame(frame).image()))[0] == mark * 33 * 7;
        }
        return kept;
    };
    auto other = std::async(std::launch::async, keepsItsMark, 1);
    QVERIFY(keepsItsMark(2));
    QVERIFY(other.get());
}
OR_FAIL

void PoolTest::framesArePinnedOnceCudaHasStarted() try {
    const ContextHandle own = makeContext();
    QVERIFY(!acquire(own.get()).isPinned());
    REQUIRE_GPU(own.get());
    QVERIFY(acquire(own.get()).isPinned());
}
OR_FAIL

TWINFRAME_TEST(PoolTest)

} // namespace twinframe::test

#include "pool_test.moc"
