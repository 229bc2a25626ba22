
set(TWINFRAME_DIR @PREFIX@ CACHE PATH "Where Twinframe is installed")
find_package(Twinframe REQUIRED HINTS "${TWINFRAME_DIR}")
target_sources(engines PRIVATE exported.h pixels.h)
target_link_libraries(engines PUBLIC Twinframe::twinframe)

# Into each program, since a linker drops resources from a static library.
qt5_add_big_resources(resources pipeline.qrc)
add_custom_target(compiled-resources DEPENDS ${resources})
foreach(program viewer viewer-test)
    target_sources(${program} PRIVATE ${resources})
    add_dependencies(${program} compiled-resources)
endforeach()
