#include "jobs/doctor/diagnosis.h"
#include "main/registry.h"
#include "support/check.h"
#include "tools/made_up_facts.h"

#include <QJsonDocument>

#include <algorithm>

namespace twinframe {

using namespace doctor;

namespace {

struct Case {
    const char *name;
    void (*spoil)(Facts &);
    Level level;
    const char *topic, *detail, *advice;
};

void withoutGpus(Facts &facts, int driverVersion, int error) {
    facts.cuda.driver_version = driverVersion;
    facts.cuda.driver_error = error;
    facts.gpus.clear();
    facts.start = {TW_ERROR_UNAVAILABLE, "did not start"};
    facts.trials.reset();
}

constexpr Level failure = Level::Failure, warning = Level::Warning;

// clang-format off
const Case cases[] = {
    {"built without CUDA", [](Facts &f) { withoutGpus(f, 0, 0); f.cuda = {}; },
     failure, "Runtime", "without CUDA", "scripts/build again"},
    {"no cuDNN", [](Facts &f) { f.onnxRuntime.cuda = {TW_ERROR_UNAVAILABLE, "needs cuDNN 9"}; },
     warning, "ONNX Runtime", "1.27.0, with the providers CUDA, CPU", "cuDNN 9"},
    {"no driver", [](Facts &f) { withoutGpus(f, 0, 35); f.driverRelease.clear(); },
     failure, "Driver", "no NVIDIA driver.", "580 or later"},
    {"no card", [](Facts &f) { withoutGpus(f, 0, 35); f.driverRelease.clear(); f.cardOnBus = false; },
     failure, "Driver", "no NVIDIA card", "CPU engines work"},
    {"container", [](Facts &f) { withoutGpus(f, 0, 35); }, failure, "Driver", "libcuda cannot be loaded", "--gpus all"},
    {"old driver", [](Facts &f) { withoutGpus(f, 12020, 35); },
     failure, "Driver", "up to 12.2, and this program needs 13.0", "580 or later), or build with an older toolkit"},
    {"stub", [](Facts &f) { withoutGpus(f, 0, 34); }, failure, "Driver", "stub", "LD_LIBRARY_PATH"},
    {"updated but not restarted", [](Facts &f) { withoutGpus(f, 13000, 803); }, failure, "Driver", "different releases", "Restart"},
    {"hidden GPUs", [](Facts &f) { withoutGpus(f, 13000, 100); f.environment.visibleDevices = ""; },
     failure, "GPU", "CUDA_VISIBLE_DEVICES is \"\"", "Unset it"},
    {"no GPU", [](Facts &f) { withoutGpus(f, 13000, 100); }, failure, "GPU", "finds no GPU", "nvidia-smi"},
    {"after a suspend", [](Facts &f) { withoutGpus(f, 13000, 999); }, failure, "GPU", "did not start", "nvidia_uvm"},
    {"busy GPU", [](Facts &f) { f.start = {TW_ERROR_UNAVAILABLE, "busy"}; }, failure, "GPU", "busy", "another program"},
    {"wrong --device", [](Facts &f) { f.chosenGpu = 1; }, failure, "GPU", "no GPU 1", "--device"},
    {"no code", [](Facts &f) { f.gpus = {madeUpGpu(80)}; }, failure, "Code for GPU 0", "needs sm_80", "again: scripts/build CUDA_ARCH=80"},
    {"no code for another GPU", [](Facts &f) { f.gpus << madeUpGpu(80); }, warning, "Code for GPU 1", "None", "CUDA_ARCH=80"},
    {"dropped by the toolkit", [](Facts &f) { f.gpus = {madeUpGpu(70)}; }, failure, "Code for GPU 0", "None", "with CUDA 12"},
    {"too old for the kernels", [](Facts &f) { f.gpus = {madeUpGpu(61)}; }, failure, "Code for GPU 0", "None", "7.0 or later"},
    {"later minor capability", [](Facts &f) { f.gpus = {madeUpGpu(89)}; }, Level::Ok, "Code for GPU 0", "Yes", ""},
    {"PTX", [](Facts &f) { f.gpus = {madeUpGpu(120)}; }, warning, "Code for GPU 0", "Only PTX", "newer toolkit"},
    {"PTX newer than the driver", [](Facts &f) { f.gpus = {madeUpGpu(90)}; f.cuda.runtime_version = 13010; },
     failure, "Code for GPU 0", "too old to compile", "CUDA 13.1"},
    {"runtime a minor version ahead", [](Facts &f) { f.cuda.runtime_version = 13010; }, Level::Ok, "Driver", "fits", ""},
    {"silent hello", [](Facts &f) { f.trials->printed.clear(); }, failure, "Hello", "not printed", "driver"},
    {"wrong sum", [](Facts &f) { f.trials->sum = {TW_ERROR_RUN, "sum 3 is 0"}; }, failure, "Vector sum", "sum 3", "Xid"},
    {"no cuBLAS", [](Facts &f) { f.trials->cublas = {TW_ERROR_UNAVAILABLE, "gone"}; }, failure, "cuBLAS", "gone", "Install cuBLAS"},
    {"full GPU", [](Facts &f) { f.trials->copies = {TW_ERROR_MEMORY, "full"}; }, failure, "Bandwidth", "full", "Close other"},
    {"no nvcc", [](Facts &f) { f.toolkit = {}; }, warning, "nvcc", "Only building needs one", "Install"},
    {"old nvcc", [](Facts &f) { f.toolkit.version = 11080; }, failure, "nvcc", "11.8", "12 or 13"},
    {"nvcc ahead of the driver", [](Facts &f) { f.cuda.runtime_version = f.cuda.driver_version = 12040; },
     failure, "nvcc", "cannot run", "580 or later"},
    {"nvcc past the card", [](Facts &f) { f.gpus = {madeUpGpu(70)}; }, failure, "nvcc", "7.0", "older toolkit"},
    {"rejected compiler", [](Facts &f) { f.toolkit.complaint = "unsupported GNU version"; },
     failure, "Host compiler", "unsupported GNU version", "CUDA_HOST_COMPILER"},
    {"older compiler beside it", [](Facts &f) { f.toolkit.complaint = "no"; f.toolkit.acceptedInstead = "g++-11"; },
     Level::Note, "Host compiler", "HOST_COMPILER=g++-11", ""},
    {"only an older compiler",
     [](Facts &f) { f.toolkit.hostVersion = ""; f.toolkit.complaint = "no"; f.toolkit.acceptedInstead = "g++-11"; },
     warning, "Host compiler", "was not found", "HOST_COMPILER=g++-11"},
    {"misspelt PATH", [](Facts &f) { f.environment.path << Folder{"/cdua/bin", false, "/cuda/bin"}; },
     warning, "PATH", "\"/cdua/bin\" does not exist", "Did you mean /cuda/bin?"},
    {"removed toolkit", [](Facts &f) { f.environment.libraryPath << Folder{"/cuda-9/lib"}; },
     warning, "LD_LIBRARY_PATH", "/cuda-9/lib", "Take it out"},
    {"other dead entry", [](Facts &f) { f.environment.path << Folder{"/games"}; }, Level::Note, "PATH", "/games", ""},
    {"nvcc not on PATH", [](Facts &f) { f.environment.path.clear(); }, warning, "PATH", "no nvcc", "Add /cuda/bin"},
    {"CUDA_PATH one too deep", [](Facts &f) { f.environment.toolkitVariables["CUDA_PATH"] = {"/cuda/bin", true, {}, true}; },
     warning, "CUDA_PATH", "holds no bin/nvcc", "Did you mean /cuda?"},
    {"dead CUDA_DIR", [](Facts &f) { f.environment.toolkitVariables["CUDA_DIR"] = {"/gone"}; },
     failure, "CUDA_DIR", "does not exist", "unset it"},
    {"misspelt variable", [](Facts &f) { f.environment.misspeltVariables["CUDA_PTAH"] = "CUDA_PATH"; },
     warning, "CUDA_PTAH", "misspelt", "CUDA_PATH?"},
    {"OpenCV", [](Facts &f) { f.opencvHasCuda = true; }, Level::Note, "OpenCV", "4.6.0, built with CUDA", ""},
};
// clang-format on

} // namespace

class DoctorJudgingTest : public QObject {
    Q_OBJECT

private slots:
    void passesAHealthyMachine() {
        const Findings findings = judge(healthyFacts());
        const QString text = asText(findings);
        QVERIFY2(countProblems(findings).isEmpty() && text.endsWith("\nPASS\n"), qPrintable(text));
        VERIFY_MENTIONS(
            text, "Made-up GPU: compute capability 8.6, 8.0 GiB on a 256-bit bus, 40 multiprocessors, 4 MiB "
                  "of L2, 1024 threads and 99 KiB of shared memory a block, 2 copy engines, PCI 0000:01:00");
        VERIFY_MENTIONS(text, "1.0 GB/s pinned, 3.0 GB/s pageable");
        const QJsonDocument json = QJsonDocument::fromJson(asJson(healthyFacts(), findings).toUtf8());
        QCOMPARE(json["result"].toString(), "PASS");
        QCOMPARE(json["gpus"][0]["compute_capability"].toString(), "8.6");
        QCOMPARE(json["bandwidth_gb_per_s"]["pageable_down"].toDouble(), 4.0);
    }

    void namesTheCauseAndTheCure_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; index < int(std::size(cases)); ++index)
            QTest::newRow(cases[index].name) << index;
    }
    void namesTheCauseAndTheCure() {
        QFETCH(int, index);
        const Case &expected = cases[index];
        Facts facts = healthyFacts();
        expected.spoil(facts);
        const Findings findings = judge(facts);
        const QString text = asText(findings);
        QVERIFY2(std::ranges::any_of(findings,
                                     [&](const Finding &finding) {
                                         return finding.level == expected.level &&
                                                finding.topic == expected.topic &&
                                                finding.detail.contains(expected.detail) &&
                                                finding.advice.contains(expected.advice);
                                     }),
                 qPrintable(text));
        QVERIFY2(text.endsWith(expected.level == failure ? "\nFAIL\n" : "\nPASS\n"), qPrintable(text));
        for (const Finding &finding : findings)
            QCOMPARE(!finding.advice.isEmpty(), finding.level == failure || finding.level == warning);
    }
};

TWINFRAME_TEST(DoctorJudgingTest)

} // namespace twinframe

#include "doctor_judging_test.moc"
