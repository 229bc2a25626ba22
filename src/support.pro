# What the window and the command line share: media, the peer engines and jobs.
TEMPLATE = lib
TARGET = twinframe-support
CONFIG += staticlib
QT = core
include(../qmake/files.pri)

addFolders(src/media src/peers src/jobs)
# For the test scene's loops.
!msvc: QMAKE_CFLAGS_RELEASE = -O3 -fno-math-errno
include(../qmake/support.pri)
include(../qmake/precompiled.pri)

!npp_found {
    removeFolders(src/peers/npp)
    cuda_found: message("No NPP from CUDA 12.4 or later was found, so the npp engine is left out. Install the toolkit's NPP, or set NPP_DIR.")
}
