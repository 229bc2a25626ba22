# The window's classes, as a library that the tests link too.
TEMPLATE = lib
TARGET = twinframe-gui
CONFIG += staticlib
QT = core gui widgets svg charts
include(../../qmake/files.pri)

addFolders(src/gui)
SOURCES -= $$PWD/main.cpp
FORMS += $$filesUnder(ui, ui)
include(../../qmake/support.pri)
include(../../qmake/precompiled.pri)
