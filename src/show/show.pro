# The window of "twinframe-cli run --show". Only this program pays for loading highgui.
TEMPLATE = app
TARGET = twinframe-show
CONFIG += console thread no_cuda
CONFIG -= qt

SOURCES = main.cpp
LIBS += -lopencv_highgui$$OPENCV_SUFFIX
include(../../qmake/opencv.pri)
include(../../qmake/common.pri)
include(../../packaging/install.pri)
