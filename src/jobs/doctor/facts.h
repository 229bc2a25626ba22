// What the doctor finds on a machine, before any of it is judged.
#pragma once

#include <twinframe/gpu.h>

#include <QMap>
#include <QProcessEnvironment>
#include <QVector>

#include <optional>

namespace twinframe::doctor {

// A folder that an environment variable names.
struct Folder {
    QString path;
    bool exists = false;
    QString likelyMeant; // an existing folder, where this one is not
    bool holdsNvcc = false, holdsBinNvcc = false, holdsDriverStub = false;
};

struct Environment {
    QMap<QString, Folder> toolkitVariables;   // CUDA_DIR and CUDA_PATH, if set
    QMap<QString, QString> misspeltVariables; // and the name that each resembles
    QVector<Folder> path, libraryPath;
    std::optional<QString> visibleDevices;
};

// The nvcc that cuda.pri would choose. Versions are written as in tw_cuda_setup.
struct Toolkit {
    QString nvcc;    // empty without one
    int version = 0; // 0 if it does not run
    QVector<int> architectures;
    QString hostCompiler, hostVersion; // the version is empty if it does not run
    QString complaint;                 // why nvcc cannot compile a kernel with it
    QString acceptedInstead;           // another compiler, with which it can
};

// Of something that was tried on the GPU.
struct Trial {
    tw_status status = TW_OK;
    QString failure;
};

struct Trials {
    Trial hello, sum, cublas, copies;
    QString printed;
    tw_bandwidth bandwidth{};
};

struct OnnxRuntime {
    Trial load, cuda; // the second is tried only where a GPU has started
    QString version;
    QStringList providers;
};

struct Facts {
    tw_cuda_setup cuda{};
    QString driverRelease;         // "580.65.06", where the kernel's module says
    std::optional<bool> cardOnBus; // whether the system lists an NVIDIA card, driver or none
    QVector<tw_gpu_properties> gpus;
    int chosenGpu = 0;
    Trial start;
    std::optional<Trials> trials; // if it started
    Environment environment;
    Toolkit toolkit;
    QString opencvVersion;
    bool opencvHasCuda = false, opencvHasCudaNetworks = false;
    OnnxRuntime onnxRuntime;
};

Environment inspectEnvironment(const QProcessEnvironment &variables);
// Compiles a kernel, which takes a second or two.
Toolkit inspectToolkit(const QProcessEnvironment &variables, const Environment &environment);
// Starts the driver.
QVector<tw_gpu_properties> listGpus();
// Takes a few seconds, and for a moment diverts the process's standard output.
Facts gatherFacts(tw_context *context);

} // namespace twinframe::doctor
