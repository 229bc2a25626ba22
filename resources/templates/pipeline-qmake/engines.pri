HEADERS += exported.h pixels.h
RESOURCES += pipeline.qrc
CONFIG += resources_big

isEmpty(TWINFRAME_DIR): TWINFRAME_DIR = @PREFIX@
TWINFRAME_DIR = $$join(TWINFRAME_DIR, " ")
!exists($$TWINFRAME_DIR/share/twinframe/twinframe.pri) {
    error("There is no Twinframe in $${TWINFRAME_DIR}. Set TWINFRAME_DIR to where it is installed.")
}
include($$TWINFRAME_DIR/share/twinframe/twinframe.pri)
