# What both programs are built from.
# C23 and C++23, under the newest names that Qt 5's qmake has.
CONFIG += c11 c++2a strict_c strict_c++
!msvc: QMAKE_CFLAGS_C11 = -std=c23
!msvc: QMAKE_CXXFLAGS_CXX2A = -std=c++23
CONFIG -= app_bundle
CONFIG(debug, debug|release): OBJECTS_DIR = .objects/$$TARGET/debug
else: OBJECTS_DIR = .objects/$$TARGET/release
RCC_DIR = $$OBJECTS_DIR
HEADERS += engines.h
SOURCES += engines.cpp
