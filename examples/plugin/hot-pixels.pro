# A Twinframe plugin: qmake TWINFRAME_DIR=/usr/local && make
# TWINFRAME_DIR is where Twinframe is installed, or its build/release. By default pkg-config is asked.
TEMPLATE = lib
TARGET = hot-pixels
CONFIG += plugin no_plugin_name_prefix hide_symbols c++2a strict_c++
!msvc: QMAKE_CXXFLAGS_CXX2A = -std=c++23
CONFIG -= qt

isEmpty(TWINFRAME_DIR): TWINFRAME_DIR = $$system(pkg-config --variable=prefix twinframe, lines)
TWINFRAME_DIR = $$absolute_path($$join(TWINFRAME_DIR, " "), $$OUT_PWD)
!exists($$TWINFRAME_DIR/include/twinframe/plugin.h): error("Set TWINFRAME_DIR to where Twinframe is installed.")
INCLUDEPATH += $$TWINFRAME_DIR/include

HEADERS += hot_pixels.h
SOURCES += plugin.cpp
CUDA_SOURCES += kernel.cu
# GCC vectorises the row loop only at -O3.
!msvc: QMAKE_CXXFLAGS_RELEASE = -O3

# Without a toolkit the operator runs on the CPU alone.
CONFIG += cuda_optional
!no_cuda: include($$TWINFRAME_DIR/share/twinframe/cuda.pri)
cuda_found: DEFINES += WITH_CUDA
