# All tests, in one program.
TEMPLATE = app
TARGET = twinframe-tests
CONFIG += console
QT = core gui widgets svg charts testlib
include(../qmake/files.pri)

# TEST_FOLDERS="media core" builds only those, for a quicker turn.
isEmpty(TEST_FOLDERS): TEST_FOLDERS = $$getenv(TEST_FOLDERS)
isEmpty(TEST_FOLDERS) {
    folders = tests
} else {
    folders = main support $$split(TEST_FOLDERS, " ")
    folders ~= s,^,tests/,g
}
addFolders($$folders)
removeFolders(tests/faults tests/fuzz)
RESOURCES += $$filesUnder($$folders, qrc)
INCLUDEPATH += $$PWD $$SOURCE_ROOT/src/core

isEmpty(TEST_FOLDERS)|contains(folders, tests/gui): linkLibraries(twinframe-gui)
linkLibraries(twinframe-support twinframe)
include(../qmake/support.pri)
include(../qmake/precompiled.pri)

# Tests that need these skip on a machine that lacks them.
DEFINES += TWINFRAME_SOURCE_DIR=$$shell_quote(\"$$SOURCE_ROOT\") \
           TWINFRAME_QMAKE=$$shell_quote(\"$$QMAKE_QMAKE\") \
           TWINFRAME_CUDA_DIR=$$shell_quote(\"$$CUDA_DIR\")
