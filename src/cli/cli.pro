TEMPLATE = app
TARGET = twinframe-cli
CONFIG += console
QT = core
include(../../qmake/files.pri)

requires(exists(main.cpp))
addFolders(src/cli)
linkLibraries(twinframe-support twinframe)
include(../../qmake/support.pri)
include(../../qmake/precompiled.pri)
include(../../packaging/install.pri)
