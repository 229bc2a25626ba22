# What both programs are built from.
CONFIG += c11 c++17
CONFIG -= app_bundle
CONFIG(debug, debug|release): OBJECTS_DIR = .objects/$$TARGET/debug
else: OBJECTS_DIR = .objects/$$TARGET/release
RCC_DIR = $$OBJECTS_DIR
HEADERS += engines.h
SOURCES += engines.cpp
