TEMPLATE = subdirs
SUBDIRS = file_bench.pro
include(../qmake/onnxruntime.pri)
onnxruntime_found: SUBDIRS += network_bench.pro
