#include "jobs/modelled_machine.h"
#include "main/registry.h"
#include "peers/peers.h"
#include "support/check.h"

using namespace twinframe;

class VerdictTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();
    const Pipeline pipeline_{context_.get(), {"gray | gaussian | canny"}};

    static tw_measurement given(const tw_engine *engine, double endToEnd) {
        tw_measurement m{engine};
        fake::model(m, endToEnd, 3);
        return m;
    }

    QString verdict(const Measurements &measurements) const { return verdictOf(&pipeline_, measurements); }

private slots:
    void setsCudaAgainstTheFastestCpuEngine() {
        QCOMPARE(
            verdict({given(tw_cpu_engine(), 9000), given(tw_opencv_engine(), 4500),
                     given(tw_npp_engine(), 10), given(tw_cuda_engine(), 1000)}),
            "The GPU is worth it here: 4.5x as fast end to end (1.00 ms on cuda against 4.50 ms on opencv), "
            "and transfers dominate the GPU's time (850 µs, against 200 µs of compute).");
    }

    void namesTheCostliestFusedGroup() {
        tw_measurement cuda = given(tw_cuda_engine(), 22500);
        cuda.compute_us = fake::steady(22000);
        cuda.upload_us = cuda.download_us = fake::steady(250);
        cuda.stages[0].compute_us = cuda.stages[1].compute_us = fake::steady(16500);
        cuda.stages[2].compute_us = fake::steady(5500);
        const QString text = verdict({given(tw_cpu_engine(), 9000), cuda});
        VERIFY_MENTIONS(text, "not worth it here: the CPU is 2.5x as fast");
        VERIFY_MENTIONS(text, "compute dominates the GPU's time (22.0 ms, 75% of it in gray + gaussian).");
    }

    void namesTheTimeThatNoEventAccountsFor() {
        tw_measurement cuda = given(tw_cuda_engine(), 40);
        cuda.upload_us = cuda.download_us = cuda.compute_us = fake::steady(4);
        VERIFY_MENTIONS(verdict({given(tw_cpu_engine(), 10), cuda}),
                        "launches and waiting dominate the GPU's time (28.0 µs");
    }

    void takesNoSideOnASmallOrNoisyDifference() {
        VERIFY_MENTIONS(verdict({given(tw_cpu_engine(), 1080), given(tw_cuda_engine(), 1000)}),
                        "about level");
        tw_measurement noisy = given(tw_cpu_engine(), 2000);
        noisy.end_to_end_us.p25 = 900;
        VERIFY_MENTIONS(verdict({noisy, given(tw_cuda_engine(), 1000)}), "Too noisy to tell");
    }

    void withoutAGpuSaysWhyAndComparesTheCpuEngines() {
        tw_measurement cuda{tw_cuda_engine()}, opencv = given(tw_opencv_engine(), 300);
        tw_fail(&cuda.failure, TW_ERROR_UNAVAILABLE, "no driver");
        opencv.stages[2].compute_us = fake::steady(300);
        QCOMPARE(
            verdict({given(tw_cpu_engine(), 900), cuda, opencv}),
            "No GPU was measured (no driver); opencv is 3.0x as fast as cpu (300 µs against 900 µs), and "
            "spends 60% of its time in canny.");
        QCOMPARE(verdictOf(nullptr, {given(tw_cpu_engine(), 900)}), "No GPU was measured; cpu takes 900 µs.");
        QCOMPARE(verdict({cuda}), "No GPU was measured (no driver), and no CPU engine either.");
    }

    void numbersAStageWhoseNameComesTwice() {
        const Pipeline twice(context_.get(), {"levels | box | levels"});
        tw_measurement cpu = given(tw_cpu_engine(), 300);
        cpu.stages[2].compute_us = fake::steady(300);
        QVERIFY(verdictOf(&twice, {cpu}).endsWith("in levels (stage 3)."));
    }

    void takesNppOnlyWhereCudaDidNotRun() {
        VERIFY_MENTIONS(
            verdict({given(tw_cpu_engine(), 900), given(tw_cuda_engine(), -1), given(tw_npp_engine(), 300)}),
            "300 µs on npp");
    }

    void warnsOfAResultThatDiffersByMoreThanRounding() {
        Measurements both{given(tw_cpu_engine(), 900), given(tw_cuda_engine(), 90)};
        both[1].difference = {1e-6, 0.5};
        QVERIFY(!verdict(both).contains("differs"));
        both[1].difference = {3, 0.001};
        QVERIFY(verdict(both).endsWith("; but its result differs from cpu's by up to 3."));
    }

    void needsACpuEngineToCompareWith() {
        QVERIFY(verdict({given(tw_cuda_engine(), 300)}).startsWith("No CPU engine was measured"));
    }

    void fitsItsBuffer() {
        const Measurements both{given(tw_cpu_engine(), 900), given(tw_cuda_engine(), 90)};
        QByteArray text(20, '#');
        tw_verdict(nullptr, both.data(), 2, text.data(), 10);
        QCOMPARE(text.mid(9), '\0' + QByteArray(10, '#'));
    }
};

TWINFRAME_TEST(VerdictTest)
#include "verdict_test.moc"
