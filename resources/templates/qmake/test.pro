# "make check" runs it.
TARGET = viewer-test
QT = core gui
CONFIG += console testcase
HEADERS += checks.h
SOURCES += test.cpp
include(engines.pri)
