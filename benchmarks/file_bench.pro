# Times twinframe-cli on files. It is a program of its own because its peer needs imgcodecs.
TEMPLATE = app
TARGET = twinframe-file-bench
CONFIG += console
QT = core
include(../qmake/files.pri)

SOURCES = file_bench.cpp
linkLibraries(twinframe-support twinframe)
LIBS += -lopencv_imgcodecs$$OPENCV_SUFFIX
include(../qmake/support.pri)
