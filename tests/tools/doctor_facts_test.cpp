#include "build/workshop.h"
#include "jobs/doctor/captured_output.h"
#include "jobs/doctor/diagnosis.h"
#include "jobs/handles.h"
#include "main/registry.h"
#include "support/check.h"
#include "support/require_engine.h"
#include "support/rig.h"

#include <thread>

namespace twinframe {

using namespace doctor;

class DoctorFactsTest : public QObject {
    Q_OBJECT

private slots:
    void guessesWhatADeadEntryMeant_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("meant");
        QTest::newRow("swapped") << "@/local/cdua-13.0/bin"
                                 << "@/local/cuda-13.0/bin";
        QTest::newRow("two names") << "@/locl/cuda-13.0/Bin"
                                   << "@/local/cuda-13.0/bin";
        QTest::newRow("old version") << "@/local/cuda-12.4/bin"
                                     << "@/local/cuda-13.0/bin";
        QTest::newRow("quoted") << " \"@/local/cuda-13.0/bin\""
                                << "@/local/cuda-13.0/bin";
        QTest::newRow("unlike any") << "@/local/games"
                                    << "";
        QTest::newRow("a neighbour's usual name") << "@/local/cuda-13.0/sbin"
                                                  << "";
        QTest::newRow("relative") << "tmp"
                                  << "";
        QTest::newRow("blank") << " "
                               << "";
    }
    void guessesWhatADeadEntryMeant() {
        QFETCH(QString, typed);
        QFETCH(QString, meant);
        const Workshop shop;
        shop.writeScript("local/cuda-13.0/bin/nvcc", "");
        QProcessEnvironment variables;
        variables.insert("PATH",
                         typed.replace('@', shop.path()) + "::" + shop.filePath("local/cuda-13.0/bin"));
        const QVector<Folder> path = inspectEnvironment(variables).path;
        QCOMPARE(path.size(), 2);
        QVERIFY(!path[0].exists && path[1].exists && path[1].holdsNvcc);
        QCOMPARE(path[0].likelyMeant, meant.replace('@', shop.path()));
    }

    void findsMisspeltVariablesButNotOtherTools() {
        QProcessEnvironment variables;
        for (const char *name :
             {"CUDA_PTAH", "cuda_dir", "CUDA_VISIBLE_DEVICE", "CUDA_HOME", "CUDAARCHS", "LIBRARY_PATH"})
            variables.insert(name, "1");
        const QMap<QString, QString> expected{{"CUDA_PTAH", "CUDA_PATH"},
                                              {"cuda_dir", "CUDA_DIR"},
                                              {"CUDA_VISIBLE_DEVICE", "CUDA_VISIBLE_DEVICES"}};
        QCOMPARE(inspectEnvironment(variables).misspeltVariables, expected);
    }

    void asksTheToolkitThatIsNamed() {
        const Workshop shop;
        shop.writeScript("my kit/bin/nvcc", "case $1 in --version) echo 'tools, release 12.4, V12.4.1';;\n"
                                            "--list-gpu-code) echo sm_90; echo sm_50;;\n"
                                            "*) echo included from; echo 'error: too new'; exit 1;; esac");
        shop.writeScript("cc", "echo Made-up 99; echo more");
        QProcessEnvironment variables;
        variables.insert("CUDA_PATH", shop.filePath("my kit"));
        variables.insert("CUDA_HOST_COMPILER", shop.filePath("cc"));
        const Toolkit toolkit = inspectToolkit(variables, inspectEnvironment(variables));
        QCOMPARE(toolkit.nvcc, shop.filePath("my kit/bin/nvcc"));
        QCOMPARE(toolkit.version, 12040);
        QCOMPARE(toolkit.architectures, QVector<int>({50, 90}));
        QCOMPARE(toolkit.hostVersion, "Made-up 99");
        QCOMPARE(toolkit.complaint, "error: too new");
    }

    void capturesWhatIsPrinted() {
        QCOMPARE(capturedOutput([] { std::printf("caught"); }), "caught");
    }

    void aGpuThatIsNotThereLeavesNoneInUse() {
        const ContextHandle context = makeContext();
        QCOMPARE(tw_context_choose_gpu(context.get(), -1, nullptr), TW_ERROR_ARGUMENT);
        QCOMPARE(tw_context_chosen_gpu(context.get()), -1);
        QCOMPARE(tw_context_choose_gpu(context.get(), 1000, nullptr), TW_ERROR_UNAVAILABLE);
        QCOMPARE(tw_cuda_engine()->probe(context.get(), nullptr), TW_ERROR_UNAVAILABLE);
    }

    void everyGpuPassesItsTrials() {
        REQUIRE_GPU(test::context());
        const ContextHandle context = makeContext();
        QVERIFY(!listGpus().isEmpty());
        for (int index = listGpus().size() - 1; index >= 0; --index) {
            QCOMPARE(tw_context_choose_gpu(context.get(), index, nullptr), TW_OK);
            const Facts facts = gatherFacts(context.get());
            const Findings findings = judgeGpus(facts) + judgeTrials(facts);
            QVERIFY2(passes(findings) && facts.trials, qPrintable(asText(findings)));
        }
    }

    // A new thread's current device is 0, whichever was chosen.
    void aRunnerStaysOnItsGpu() {
        try {
            using namespace test;
            REQUIRE_GPU(context());
            const Picture frame = makePicture(shapeOf({300, 200}), Content::Noise);
            const Planned planned("gaussian", frame.shape);
            QCOMPARE(tw_context_choose_gpu(context(), listGpus().size() - 1, nullptr), TW_OK);
            const Runner runner(planned, tw_cuda_engine());
            QCOMPARE(tw_context_choose_gpu(context(), 0, nullptr), TW_OK);
            const Picture result(frame.shape);
            const tw_image from = frame.view(), to = result.view();
            std::thread([&] { tw_runner_run(runner.handle(), &from, &to, nullptr, nullptr); }).join();
            expectSame(result, runOnce(tw_cpu_engine(), "gaussian", frame).picture, {}, "on another thread");
        }
        OR_FAIL
    }
};

TWINFRAME_TEST(DoctorFactsTest)

} // namespace twinframe

#include "doctor_facts_test.moc"
