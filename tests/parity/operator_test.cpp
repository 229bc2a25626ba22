// Every operator on its own, on every type and channel order.
#include "main/registry.h"
#include "parity/agreement.h"
#include "parity/cases.h"
#include "support/depth.h"
#include "support/require_engine.h"

namespace twinframe::test {
namespace {

Placement region(tw_memory memory, int turn) {
    return {Placement::Region, memory, turn % 18};
}

/// For floats, one more frame with NaN and both infinities in it.
std::vector<Picture> withNonFinite(std::vector<Picture> frames) {
    if (frames.size() < 2 || frames[0].shape.type != TW_F32 || frames[0].mat.total() < 100)
        return frames;
    Picture spoilt(frames[0].mat.clone(), frames[0].shape.channels);
    cv::Mat1f samples = spoilt.mat.reshape(1);
    cv::RNG random;
    for (const float value : {NAN, INFINITY, -INFINITY})
        samples(random.uniform(0, samples.rows), random.uniform(0, samples.cols)) = value;
    frames.insert(frames.begin() + 1, spoilt);
    return frames;
}

} // namespace

class CpuOperatorTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithOpenCv_data() { addOperatorRows(); }
    void agreesWithOpenCv();
    void isTheSameEverywhere_data() { addOperatorRows(); }
    void isTheSameEverywhere();
};

void CpuOperatorTest::agreesWithOpenCv() try {
    forEachCase([](const Case &test) {
        // Two libraries' idle threads would spin against each other.
        Runner cpu(test.planned, tw_cpu_engine(), withThreads(1));
        Oracle oracle(test.planned);
        for (const Picture &frame : test.frames)
            oracle.check(cpu.run(frame), frame);
    });
}
OR_FAIL

// Threads, instruction sets and alignment change nothing. A level that this processor lacks runs as its best.
void CpuOperatorTest::isTheSameEverywhere() try {
    forEachCase([](const Case &test) {
        const auto runnerAt = [&](const char *level, int threads) {
            const Setting cap("TWINFRAME_CPU", level);
            return Runner(test.planned, tw_cpu_engine(), withThreads(threads));
        };
        Runner plain = runnerAt("baseline", 1);
        Runner wide[] = {runnerAt("avx2", 1 + test.number % 2 * 2),
                         runnerAt("avx512", 3 - test.number % 2 * 2)};
        int turn = test.number;
        for (const Picture &frame : withNonFinite(test.frames)) {
            const Result expected = plain.run(frame, region(TW_HOST, ++turn));
            expectContract(test.planned, wide[0].run(frame, region(TW_HOST, turn + 5), {Placement::Aligned}),
                           expected);
            expectContract(test.planned, wide[1].run(frame, {Placement::Aligned}, region(TW_HOST, turn + 11)),
                           expected);
        }
    });
}
OR_FAIL

class CudaOperatorTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_GPU(context()); }
    void agreesWithCpu_data() { addOperatorRows(); }
    void agreesWithCpu();
};

void CudaOperatorTest::agreesWithCpu() try {
    forEachCase([](const Case &test) {
        Runner cpu(test.planned, tw_cpu_engine(), withThreads(1)), cuda(test.planned, tw_cuda_engine());
        const Placement aligned = {Placement::Aligned, TW_DEVICE}, unaligned = region(TW_DEVICE, test.number);
        const std::vector<std::pair<Placement, Placement>> places = {
            {aligned, aligned},
            {unaligned, region(TW_DEVICE, test.number + 7)},
            {region(TW_HOST, test.number), {Placement::Dense}},
            {{Placement::Dense, TW_DEVICE}, region(TW_HOST, test.number)},
            {{Placement::Pool}, {Placement::Dense, TW_DEVICE}}};
        const std::vector<Picture> frames = withNonFinite(test.frames);
        // The first frame lies in each kind of memory; the later ones go through the same runner in one.
        for (size_t index = 0; index < std::min(frames.size(), byDepth<size_t>(2, 5, 5)); ++index) {
            const Result expected = cpu.run(frames[index]);
            const size_t first = index ? (index + test.number) % places.size() : 0;
            for (size_t place = first; place <= (index ? first : byDepth(1U, 2U, 4U)); ++place)
                expectContract(test.planned,
                               cuda.run(frames[index], places[place].first, places[place].second), expected);
        }
    });
}
OR_FAIL

TWINFRAME_TEST(CpuOperatorTest)
TWINFRAME_TEST(CudaOperatorTest)

} // namespace twinframe::test

#include "operator_test.moc"
