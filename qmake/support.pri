# What the layers above the core are compiled and linked with.
INCLUDEPATH += $$SOURCE_ROOT/src
include(opencv.pri)
include(codecs.pri)
include(openmp.pri)

# Resources go into each program, since a linker drops them from a static library.
equals(TEMPLATE, app): RESOURCES += $$filesUnder(resources, qrc)

include(common.pri)
