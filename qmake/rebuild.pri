# Makes make rebuild in the cases that qmake's own rules miss. write_file() leaves an unchanged file alone.
msvc: return()

options_file = $$OBJECTS_DIR/options
options = $$QMAKE_CXX $$DEFINES $$INCLUDEPATH $$QMAKE_CFLAGS $$QMAKE_CXXFLAGS $$QMAKE_CFLAGS_RELEASE
write_file($$OUT_PWD/$$options_file, options)|error()

# The compiler's own header lists know templates that are included through a macro.
rebuild_rules.commands = $$escape_expand(\\n)$(OBJECTS): $$options_file \
                         $$escape_expand(\\n)-include $(OBJECTS:.o=.d)
QMAKE_EXTRA_TARGETS += rebuild_rules
