# libtwinframe: the C core and the CUDA engine, without Qt or OpenCV.
TEMPLATE = lib
TARGET = twinframe
CONFIG += staticlib
CONFIG -= qt
include(../../qmake/files.pri)

addFolders(src/core)
OTHER_FILES += $$filesUnder(src/core, inc)
INCLUDEPATH += $$PWD $$SOURCE_ROOT

# A contracted multiply-add would round differently from the GPU. GCC vectorises row loops only at -O3.
msvc {
    QMAKE_CFLAGS += /fp:precise
} else {
    QMAKE_CFLAGS += -ffp-contract=off -fno-math-errno -fno-trapping-math
    QMAKE_CFLAGS_RELEASE = -O3
}

include(../../qmake/onnxruntime.pri)
include(../../qmake/openmp.pri)
include(../../qmake/common.pri)

include(../../packaging/library.pri)

cuda_found {
    addFolders(cuda)
    CUDA_SOURCES += $$filesUnder(cuda, cu)
    HEADERS += $$filesUnder(cuda, cuh)
    message("CUDA: $$CUDA_NVCC, for architectures $$CUDA_ARCH")
} else:!no_cuda {
    message("No nvcc was found, so this build has only the CPU engines. For the GPU engines install the CUDA Toolkit 12 or 13 (Ubuntu 24.04 and later: sudo apt install nvidia-cuda-toolkit), or set CUDA_DIR.")
}
