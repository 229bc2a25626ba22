cmake_minimum_required(VERSION 4.4)
project(viewer LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(Qt5 REQUIRED COMPONENTS Widgets)

add_library(engines STATIC engines.h engines.cpp)
target_link_libraries(engines PUBLIC Qt5::Gui)

add_executable(viewer WIN32 window.cpp)
target_link_libraries(viewer PRIVATE engines Qt5::Widgets)

add_executable(viewer-test checks.h test.cpp)
target_link_libraries(viewer-test PRIVATE engines)
enable_testing()
add_test(NAME engines COMMAND viewer-test)
