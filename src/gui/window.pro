TEMPLATE = app
TARGET = twinframe
QT = core gui widgets svg charts
include(../../qmake/files.pri)

requires(exists(main.cpp))
SOURCES = main.cpp
linkLibraries(twinframe-gui twinframe-support twinframe)
include(../../qmake/support.pri)
