TARGET = viewer
QT = core gui widgets
SOURCES += window.cpp
include(engines.pri)
