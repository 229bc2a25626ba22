# Times a classifier against what people deploy. Its peers call ONNX Runtime themselves.
TEMPLATE = app
TARGET = twinframe-network-bench
CONFIG += console
QT = core
include(../qmake/files.pri)

SOURCES = network_bench.cpp deployed_network.cpp
HEADERS = deployed_network.h
INCLUDEPATH += $$SOURCE_ROOT/src/core
linkLibraries(twinframe-support twinframe)
include(../qmake/onnxruntime.pri)
include(../qmake/support.pri)
