// Can this program use the GPU?
#include "jobs/doctor/findings.h"

namespace twinframe::doctor {
namespace {

// Values of cudaError_t, whose header a build without CUDA lacks.
enum DriverError {
    StubLibrary = 34,
    NoDevice = 100,
    SystemNotReady = 802,
    DriverMismatch = 803,
    CompatRefused = 804
};
constexpr int oldestSupported = 70;

int majorOf(int version) {
    return version / 1000 * 1000;
}

Finding judgeRuntime(const Facts &facts) {
    if (facts.cuda.runtime_version == 0)
        return {Level::Failure, "Runtime", "This program was built without CUDA.",
                facts.toolkit.nvcc.isEmpty()
                    ? "Install the CUDA Toolkit 12 or 13, and run scripts/build again."
                    : "There is a toolkit now: run scripts/build again, without CONFIG+=no_cuda."};
    return {Level::Ok, "Runtime",
            "CUDA " + formatVersion(facts.cuda.runtime_version) + ", linked statically"};
}

Finding driverFailure(const QString &detail, const QString &advice) {
    return {Level::Failure, "Driver", detail, advice};
}

Finding judgeMissingDriver(const Facts &facts) {
    if (!facts.driverRelease.isEmpty())
        return driverFailure(
            QString("The kernel has driver %1, but its library libcuda cannot be loaded.")
                .arg(facts.driverRelease),
            "Install the driver's CUDA library (Debian: libcuda1; Ubuntu: libnvidia-compute-NNN). In a "
            "container, pass the GPU in, as with docker run --gpus all.");
    if (facts.cardOnBus == false)
        return driverFailure(
            "There is no NVIDIA driver, and the system lists no NVIDIA card.",
            "Use a machine with an NVIDIA GPU, or pass one through to this virtual machine. The "
            "CPU engines work without.");
    return driverFailure("There is no NVIDIA driver.",
                         updateDriverAdvice(majorOf(facts.cuda.runtime_version)) +
                             ", and restart. With Secure Boot on, its module must be signed.");
}

Finding judgeDriver(const Facts &facts) {
    const tw_cuda_setup &cuda = facts.cuda;
    if (cuda.runtime_version == 0)
        return {Level::Skipped, "Driver", "Only a build with CUDA can ask it."};
    if (cuda.driver_error == StubLibrary)
        return driverFailure("The toolkit's stub of libcuda was loaded in place of the driver.",
                             "Take the toolkit's stubs folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d.");
    if (cuda.driver_error == DriverMismatch)
        return driverFailure(
            "The driver's library and its kernel module are of different releases.",
            "Restart the machine, which a driver update needs. If that does not help, install the "
            "driver again.");
    if (cuda.driver_error == CompatRefused)
        return driverFailure("A forward-compatibility library was loaded, which this GPU does not support.",
                             "Remove the cuda-compat package, or take its folder out of LD_LIBRARY_PATH.");
    if (cuda.driver_version == 0)
        return judgeMissingDriver(facts);

    const QString detail = (facts.driverRelease.isEmpty() ? "Supports" : facts.driverRelease + ", supports") +
                           " CUDA up to " + formatVersion(cuda.driver_version);
    if (cuda.driver_version < majorOf(cuda.runtime_version))
        return driverFailure(
            detail +
                QString(", and this program needs %1.").arg(formatVersion(majorOf(cuda.runtime_version))),
            updateDriverAdvice(majorOf(cuda.runtime_version)) +
                (cuda.driver_version >= 12000 ? ", or build with an older toolkit." : "."));
    return {Level::Ok, "Driver", detail + ", which fits the runtime"};
}

Finding judgeNoGpu(const Facts &facts) {
    const std::optional<QString> &visible = facts.environment.visibleDevices;
    if (facts.cuda.driver_error == SystemNotReady)
        return {Level::Failure, "GPU", "The system is not ready for CUDA.",
                "On a machine with NVSwitch, start the nvidia-fabricmanager service."};
    if (facts.cuda.driver_error == NoDevice && visible)
        return {Level::Failure, "GPU",
                QString("CUDA_VISIBLE_DEVICES is \"%1\", which leaves no GPU.").arg(*visible),
                "Unset it, or set it to numbers that nvidia-smi -L lists."};
    if (facts.cuda.driver_error == NoDevice)
        return {
            Level::Failure, "GPU", "The driver finds no GPU.",
            "Run nvidia-smi. If it lists one, check that you may read and write /dev/nvidia*; if not, check "
            "that this driver supports the card."};
    return {Level::Failure, "GPU", facts.start.failure,
            "Restart the machine. After a suspend it can be enough to reload the module nvidia_uvm."};
}

QString describe(const tw_gpu_properties &properties) {
    const tw_gpu &gpu = properties.gpu;
    return QString("%1: compute capability %2, %3 GiB on a %4-bit bus, %5 multiprocessors, %6 MiB of L2, %7 "
                   "threads and %8 KiB of shared memory a block, %9 copy engines, PCI %10")
        .arg(gpu.name, formatCapability(gpu.compute_capability))
        .arg(double(gpu.memory_bytes) / (1 << 30), 0, 'f', 1)
        .arg(properties.memory_bus_bits)
        .arg(properties.multiprocessors)
        .arg(double(gpu.cache_bytes) / (1 << 20))
        .arg(properties.threads_per_block)
        .arg(properties.shared_bytes >> 10)
        .arg(properties.copy_engines)
        .arg(properties.pci_address);
}

QString rebuildAdvice(const Facts &facts, int capability) {
    if (capability < oldestSupported)
        return "Twinframe's kernels need compute capability 7.0 or later: use a newer GPU.";
    const QVector<int> &possible = facts.toolkit.architectures;
    const QString toolkit = possible.isEmpty() || possible.contains(capability) ? ""
                            : capability < possible.first()                     ? " with CUDA 12"
                                                                                : " with a newer toolkit";
    return QString("Build again%1: scripts/build CUDA_ARCH=%2").arg(toolkit).arg(capability);
}

// Machine code runs on the same major capability, from its own minor one up. PTX runs on all later ones,
// if the driver is new enough to read it.
Finding judgeCode(const Facts &facts, int index) {
    const int capability = facts.gpus[index].gpu.compute_capability;
    const QString topic = QString("Code for GPU %1").arg(index);
    QStringList built;
    int newest = 0;
    bool runsAsItIs = false;
    for (const int *architecture = facts.cuda.architectures; *architecture != 0; ++architecture) {
        built << QString("sm_%1").arg(*architecture);
        runsAsItIs |= *architecture / 10 == capability / 10 && *architecture <= capability;
        newest = *architecture;
    }
    const QString holdings = "this program holds " + built.join(", ");
    const QString advice = rebuildAdvice(facts, capability);
    const Level unusable = index == facts.chosenGpu ? Level::Failure : Level::Warning;
    if (runsAsItIs)
        return {Level::Ok, topic, "Yes: " + holdings};
    if (newest > capability)
        return {unusable, topic, QString("None: it needs sm_%1, and %2.").arg(capability).arg(holdings),
                advice};
    if (facts.cuda.driver_version < facts.cuda.runtime_version)
        return {unusable, topic, "Only PTX, which this driver is too old to compile: " + holdings + '.',
                updateDriverAdvice(facts.cuda.runtime_version) + ". Or: " + advice};
    return {Level::Warning, topic,
            "Only PTX, which the driver compiles at the first start, and which may run slower: " + holdings +
                '.',
            advice};
}

Finding judgeTrial(const QString &topic, const Trial &trial, const QString &success) {
    if (trial.status == TW_OK)
        return {Level::Ok, topic, success};
    const char *advice =
        trial.status == TW_ERROR_MEMORY ? "Close other programs that use the GPU; nvidia-smi lists them."
        : trial.status == TW_ERROR_UNAVAILABLE
            ? "Install cuBLAS of the runtime's major version, and add its folder to LD_LIBRARY_PATH (on "
              "Windows, "
              "PATH). Only the match operator needs it."
            : "Look for Xid errors in dmesg, undo any overclocking, and restart. If it stays, install the "
              "driver again.";
    return {Level::Failure, topic, trial.failure, advice};
}

Findings judgeBandwidth(const Trials &trials) {
    const tw_bandwidth &speed = trials.bandwidth;
    const auto line = [](double pinned, double pageable) {
        return QString("%1 GB/s pinned, %2 GB/s pageable").arg(pinned, 0, 'f', 1).arg(pageable, 0, 'f', 1);
    };
    if (trials.copies.status != TW_OK)
        return {judgeTrial("Bandwidth", trials.copies, {})};
    return {
        {Level::Ok, "Upload", line(speed.pinned_up, speed.pageable_up)},
        {Level::Ok, "Download", line(speed.pinned_down, speed.pageable_down)},
        {Level::Ok, "Device copy", QString("%1 GB/s, read plus written").arg(speed.on_device, 0, 'f', 0)}};
}

} // namespace

Findings judgeGpus(const Facts &facts) {
    Findings findings{judgeRuntime(facts), judgeDriver(facts)};
    if (!passes(findings))
        return findings;
    if (facts.gpus.isEmpty())
        return findings << judgeNoGpu(facts);
    for (int index = 0; index < facts.gpus.size(); ++index) {
        const bool isMarked = index == facts.chosenGpu && facts.gpus.size() > 1;
        findings << Finding{Level::Ok, QString("GPU %1").arg(index),
                            (isMarked ? "(in use) " : "") + describe(facts.gpus[index])}
                 << judgeCode(facts, index);
    }
    if (facts.chosenGpu >= facts.gpus.size())
        findings << Finding{Level::Failure, "GPU", QString("There is no GPU %1.").arg(facts.chosenGpu),
                            "Give --device one of the numbers above."};
    else if (facts.start.status != TW_OK && passes(findings))
        findings << Finding{Level::Failure, "GPU", facts.start.failure,
                            "See with nvidia-smi whether another program holds it exclusively or fills its "
                            "memory."};
    return findings;
}

Findings judgeTrials(const Facts &facts) {
    if (!facts.trials)
        return {
            {Level::Skipped, "Trials", "Hello, the vector sum, cuBLAS and bandwidth need a working GPU."}};
    const Trials &trials = *facts.trials;
    Trial hello = trials.hello;
    if (hello.status == TW_OK && !trials.printed.contains(TW_GPU_HELLO))
        hello = {TW_ERROR_RUN, "The kernel ran, but its line was not printed."};
    return Findings{judgeTrial("Hello", hello, QString("A kernel printed \"%1\"").arg(trials.printed)),
                    judgeTrial("Vector sum", trials.sum, "A million sums are right"),
                    judgeTrial("cuBLAS", trials.cublas, "A 64x64 product is right")} +
           judgeBandwidth(trials);
}

} // namespace twinframe::doctor
