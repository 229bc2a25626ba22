TEMPLATE = app
TARGET = twinframe
QT = core gui widgets svg charts
include(../../qmake/files.pri)

requires(exists(main.cpp))
SOURCES = main.cpp
linkLibraries(twinframe-gui twinframe-support twinframe)
include(../../qmake/support.pri)

include(../../packaging/install.pri)
installInto(desktop_entry, share/applications, $$SOURCE_ROOT/packaging/twinframe.desktop)
installInto(application_icon, share/icons/hicolor/scalable/apps, $$SOURCE_ROOT/resources/icons/twinframe.svg)
