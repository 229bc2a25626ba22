# The cuda engine's host code on a stand-in for the CUDA runtime. For TSan, also the tests that work threads hardest.
# Only the sanitize and threads builds have it: they leave the real runtime out.
TEMPLATE = app
TARGET = twinframe-fault-tests
CONFIG += console
QT = core gui widgets testlib
include(../../qmake/files.pri)

addFolders(tests/main)
sanitize_threads: SOURCES += ../jobs/run_test.cpp ../jobs/soak_test.cpp ../gui/session_soak_test.cpp
# The window's threads, without its widgets.
for(name, $$list(live/judge live/lane live/player live/session live_timings newest_only)) {
    SOURCES += $$SOURCE_ROOT/src/gui/$${name}.cpp
    HEADERS += $$SOURCE_ROOT/src/gui/$${name}.h
}
INCLUDEPATH += $$SOURCE_ROOT/tests

# Only the toolkit's headers are used.
CONFIG += cuda_optional
include(../../qmake/cuda.pri)
LIBS =
cuda_found {
    addFolders(tests/faults)
    for(name, $$list(device engine ferry_service program transfer)): SOURCES += $$SOURCE_ROOT/cuda/$${name}.c
    INCLUDEPATH += $$SOURCE_ROOT $$SOURCE_ROOT/src/core
    DEFINES += TW_HAVE_CUDA
    # These come before the core's no_cuda.c, which answers for the rest.
    QMAKE_LFLAGS += -Wl,--allow-multiple-definition
} else {
    message("No CUDA Toolkit was found, so CUDA's faults are not tested.")
}
CONFIG -= cuda_found

linkLibraries(twinframe-support twinframe)
include(../../qmake/support.pri)
include(../../qmake/precompiled.pri)
