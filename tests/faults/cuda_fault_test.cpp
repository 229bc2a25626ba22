#include "faults/stand_in_runtime.h"
#include "gui/live/session.h"
#include "jobs/run.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#include "support/check.h"

#include <cstring>

extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                         void (*)(const volatile void *));

Q_DECLARE_METATYPE(twinframe::stand_in::Faults)

namespace twinframe {
namespace {

using stand_in::Faults;
using stand_in::inject;
using stand_in::ledger;

// Of the test's own thread: a new thread's start and Qt Test's watchdog allocate when they will.
thread_local long hostAllocations = 0;

Faults failing(const char *name, cudaError_t error, bool isSticky = false) {
    Faults faults;
    faults.failingName = name;
    faults.error = error;
    faults.isSticky = isSticky;
    return faults;
}

Faults withMemory(size_t bytes) {
    Faults faults;
    faults.memoryBytes = bytes;
    return faults;
}

// A tall gray frame crosses the bus in bands, and a low one by ferry. Both are staged unless they are pinned.
struct Trip {
    static constexpr int tall = 1000, low = 100;

    Trip(const QString &text, bool isPinned, int height)
        : shape{1280, height, TW_U8, TW_GRAY, false}, pipeline(Pipeline::load(context.get(), {text, {}})) {
        if (isPinned)
            tw_context_gpu(context.get(), nullptr, nullptr);
        input = Frame::acquire(context.get(), shape, "input");
        output = Frame::acquire(context.get(), shape, "output");
        for (int y = 0; y < shape.height; ++y) {
            std::memset(tw_image_row(&input.image(), y), y % 251, shape.width);
            std::memset(tw_image_row(&output.image(), y), 255, shape.width);
        }
    }

    void prepare(const tw_engine *engine) {
        tw_runner *made = nullptr;
        call(tw_runner_create, context.get(), engine, plan.get(), nullptr, &made);
        runner.reset(made);
    }
    void run() const { call(tw_runner_run, runner.get(), &input.image(), &output.image(), nullptr); }
    bool hasCopied() const {
        return std::memcmp(input.image().data, output.image().data, size_t(shape.width) * shape.height) == 0;
    }

    tw_shape shape;
    ContextHandle context = makeContext();
    std::shared_ptr<const Pipeline> pipeline;
    PlanHandle plan = pipeline->plan(shape);
    Frame input, output;
    RunnerHandle runner;
};

struct Ending {
    ExitStatus status = ExitStatus::Done;
    QStringList errors, engines;
};

Ending convert(const Engines &engines, const QStringList &inputs, const QString &output,
               const std::function<void(const RunStatus &)> &progressed = {}) {
    const ContextHandle context = makeContext();
    RunRequest request{Pipeline::load(context.get(), {}), engines, inputs, output};
    request.overwrite = Overwrite::Allow;
    Ending ending;
    RunObserver observer;
    observer.progressed = progressed;
    observer.finished = [&](const RunStatus &status) { ending.engines << status.engine->name; };
    observer.failed = [&](const RunStatus &, const Error &error) { ending.errors << error.message(); };
    try {
        ending.status = run(context.get(), request, observer);
    } catch (const Error &error) {
        ending = {error.exitStatus, {error.message()}, {}};
    }
    return ending;
}

} // namespace

class CudaFaultTest : public QObject {
    Q_OBJECT

    static void addTrips() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("isPinned");
        QTest::addColumn<int>("height");
        for (const int height : {Trip::tall, Trip::low}) {
            QTest::addRow("copy, pinned, %d", height) << "" << true << height;
            QTest::addRow("copy, pageable, %d", height) << "" << false << height;
            QTest::addRow("barriers and a table, %d", height) << "gaussian | canny | blobs" << true << height;
        }
        QTest::newRow("a few rows") << "crop y=3 height=9 | resize width=1280 height=100" << false
                                    << Trip::low;
    }

private slots:
    void cleanup() {
        inject({});
        QCOMPARE(ledger().held, 0);
        QCOMPARE(ledger().misuses, 0);
    }

    void namesTheFaultAndAutoTakesTheCpu_data() {
        QTest::addColumn<Faults>("faults");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        Faults old = failing("cudaGetDevice", cudaErrorInsufficientDriver);
        old.driverVersion = 11040;
        QTest::newRow("no driver") << Faults{0} << 3 << "no NVIDIA driver is installed";
        QTest::newRow("old driver") << old << 3
                                    << "the NVIDIA driver supports CUDA 11.4, and this build needs";
        QTest::newRow("no GPU") << failing("cudaGetDevice", cudaErrorNoDevice) << 3
                                << "no CUDA GPU was found";
        QTest::newRow("no code") << failing("tw_cuda_check_code", cudaErrorNoKernelImageForDevice) << 3
                                 << "no code for the Stand-in: build with CUDA_ARCH=90";
        QTest::newRow("no memory") << withMemory(1000) << 1 << "the GPU has too little free memory";
    }
    void namesTheFaultAndAutoTakesTheCpu() {
        QFETCH(Faults, faults);
        QFETCH(int, status);
        QFETCH(QString, says);
        const ScratchFolder folder;
        const QString input = folder.write("in.png", twoBlobs()), output = folder.write("out.png", "old");
        inject(faults);
        const Ending chosen = convert({tw_cuda_engine()}, {input}, output);
        VERIFY_MENTIONS(chosen.errors.join('\n'), says);
        QCOMPARE(int(chosen.status), status);
        QCOMPARE(folder.read("out.png"), "old");

        QCOMPARE(convert(automaticEngines(), {input}, output).engines, QStringList{"cpu"});
        QCOMPARE(folder.picture("out.png"), twoBlobs());
    }

    void onlyThePictureThatDoesNotFitLeavesTheGpu() {
        const ScratchFolder folder;
        const QStringList inputs{folder.write("a.png", twoBlobs()),
                                 folder.write("b.png", flatPicture(7, {999, 999})),
                                 folder.write("c.png", twoBlobs())};
        inject(withMemory(1 << 20));
        QCOMPARE(convert(automaticEngines(), inputs, folder.filePath("out")).engines,
                 QStringList({"cuda", "cpu", "cuda"}));
        for (const QString &name : folder.names("out"))
            QCOMPARE(folder.picture("out/" + name), folder.picture(name));
    }

    void aKernelFaultMidwayLeavesTheOldVideo() {
        const ScratchFolder folder;
        const Ending ending = convert(
            automaticEngines(), {"scene:64x48"}, folder.write("out.mp4", "old"), [](const RunStatus &status) {
                if (status.framesDone == 20)
                    inject(failing("cudaStreamSynchronize", cudaErrorIllegalAddress, true));
            });
        QCOMPARE(ending.status, ExitStatus::Failed);
        QCOMPARE(ending.errors, QStringList{"CUDA failed: an injected error (cudaErrorIllegalAddress)"});
        QCOMPARE(folder.names(), QStringList{"out.mp4"});
        QCOMPARE(folder.read("out.mp4"), "old");
    }

    void theWindowCarriesOnWithTheCpuAndItsPipeline_data() {
        QTest::addColumn<Faults>("faults");
        QTest::addColumn<QString>("says");
        QTest::newRow("no memory") << withMemory(1000) << "too little free memory";
        QTest::newRow("kernel fault")
            << failing("cudaStreamSynchronize", cudaErrorIllegalAddress, true) << "cudaErrorIllegalAddress";
    }
    void theWindowCarriesOnWithTheCpuAndItsPipeline() {
        QFETCH(Faults, faults);
        QFETCH(QString, says);
        constexpr int cpu = 0, gpu = 1, patienceMs = 120000;
        const ContextHandle context = makeContext();
        Session session(context.get(), {tw_cpu_engine(), tw_cuda_engine()});
        session.setEnabled(cpu, true);
        session.setEnabled(gpu, true);
        session.open({"scene:64x48"});
        session.setPipeline({"invert", {}}, -1);
        QVERIFY(QTest::qWaitFor([&] { return session.isFresh(gpu); }, patienceMs));

        inject(faults);
        session.setPipeline({"gray", {}}, -1);
        QVERIFY(QTest::qWaitFor([&] { return session.engineError(gpu).has_value(); }, patienceMs));
        VERIFY_MENTIONS(session.engineError(gpu)->message(), says);
        QVERIFY(session.lane(gpu).hasFailed());
        const qint64 enough = session.lane(cpu).framesDone + 3;
        QVERIFY(QTest::qWaitFor([&] { return session.isFresh(cpu) && session.lane(cpu).framesDone > enough; },
                                patienceMs));
        QCOMPARE(session.leadingLane()->engine, tw_cpu_engine());
        QVERIFY(!session.pipelineError());
        QCOMPARE(session.pipeline()->text(), "gray");
    }

    // Each call that a runner makes fails in its turn, once or from then on.
    void noFailureLeaksOrPassesForAResult_data() { addTrips(); }
    void noFailureLeaksOrPassesForAResult() {
        QFETCH(QString, text);
        QFETCH(bool, isPinned);
        QFETCH(int, height);
        long reported = 0;
        for (const bool isSticky : {false, true})
            for (long number = 1; number == 1 || ledger().failures > 0; ++number) {
                Faults faults =
                    failing("", isSticky ? cudaErrorIllegalAddress : cudaErrorMemoryAllocation, isSticky);
                faults.failingNumber = number;
                inject(faults);
                try {
                    Trip trip(text, isPinned, height);
                    trip.prepare(tw_cuda_engine());
                    trip.run();
                    QVERIFY2(!text.isEmpty() || trip.hasCopied(), QByteArray::number(qint64{number}));
                    QVERIFY2(!isSticky || ledger().failures == 0, QByteArray::number(qint64{number}));
                } catch (const Error &error) {
                    QVERIFY2(ledger().failures > 0 && error.message().contains(QRegExp("CUDA|GPU|driver")),
                             error.what());
                    ++reported;
                }
                QVERIFY2(ledger().held == 0, "after call " + QByteArray::number(qint64{number}));
            }
        QVERIFY(reported > 100);
    }

    void aRunnerWorksAgainAfterAPassingFailure() {
        Trip trip("", false, Trip::tall);
        trip.prepare(tw_cuda_engine());
        inject(failing("launch", cudaErrorLaunchOutOfResources));
        QVERIFY_EXCEPTION_THROWN(trip.run(), Error);
        inject({});
        trip.run();
        QVERIFY(trip.hasCopied());
    }

    void nothingIsAllocatedAfterTheFirstFrame_data() { addTrips(); }
    void nothingIsAllocatedAfterTheFirstFrame() {
        QFETCH(QString, text);
        QFETCH(bool, isPinned);
        QFETCH(int, height);
        static const int hooked = __sanitizer_install_malloc_and_free_hooks(
            [](const volatile void *, size_t) { ++hostAllocations; }, [](const volatile void *) {});
        QVERIFY(hooked);
        for (const tw_engine *engine : {tw_cuda_engine(), tw_cpu_engine()}) {
            Trip trip(text, isPinned, height);
            const long unprepared = hostAllocations;
            trip.prepare(engine);
            trip.run();
            const std::pair first(ledger().made, hostAllocations);
            for (int frame = 0; frame < 3; ++frame)
                trip.run();
            const std::pair last(ledger().made, hostAllocations);
            QVERIFY(first.second > unprepared);
            QCOMPARE(last, first);
        }
    }
};

TWINFRAME_TEST(CudaFaultTest)

} // namespace twinframe

#include "cuda_fault_test.moc"
