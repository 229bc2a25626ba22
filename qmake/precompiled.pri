# For parts with many C++ files. Include it after support.pri.
msvc: return()
CONFIG += precompile_header
PRECOMPILED_HEADER = $$SOURCE_ROOT/src/precompiled.h
PRECOMPILED_DIR = $$OBJECTS_DIR
rebuild_rules.commands += $$escape_expand(\\n)$$OBJECTS_DIR/$${TARGET}.gch/c $$OBJECTS_DIR/$${TARGET}.gch/c++: $$options_file
