# What other projects need to use libtwinframe. It is laid out in the build folder as it is once installed,
# and names nothing by an absolute path but the CUDA Toolkit, so either place serves and may be moved.
include(install.pri)

cuda_major = 0
cuda_libraries =
cuda_found {
    cuda_major = $$CUDA_MAJOR_VERSION
    cuda_libraries = -L${cudalibdir} -lcudart_static -lrt -lstdc++
}

# configureInto(NAME, FOLDER, FILES) fills in the FILE.in beside this file.
defineTest(configureInto) {
    for(name, 3) {
        text = $$cat($$SOURCE_ROOT/packaging/$${name}.in, lines)
        text = $$replace(text, @VERSION@, $$TWINFRAME_VERSION)
        text = $$replace(text, @CUDA_MAJOR@, $$cuda_major)
        text = $$replace(text, @CUDA_DIR@, $$CUDA_DIR)
        text = $$replace(text, @CUDA_LIBRARY_DIR@, $$CUDA_LIBRARY_DIR)
        text = $$replace(text, @CUDA_LINK_FLAGS@, $$join(cuda_libraries, " "))
        write_file($$BUILD_ROOT/$$2/$$name, text)|error()
        written += $$BUILD_ROOT/$$2/$$name
    }
    installInto($$1, $$2, $$written)
}

defineTest(copyInto) {
    $${1}_copies.path = $$BUILD_ROOT/$$2
    $${1}_copies.files = $$3
    COPIES += $${1}_copies
    export($${1}_copies.path)
    export($${1}_copies.files)
    export(COPIES)
    installInto($$1, $$2, $$3)
}

configureInto(qmake_package, share/twinframe, twinframe.pri)
configureInto(pkg_config, lib/pkgconfig, twinframe.pc)
configureInto(cmake_package, lib/cmake/Twinframe, TwinframeConfig.cmake TwinframeConfigVersion.cmake)
copyInto(public_headers, include/twinframe, $$files($$SOURCE_ROOT/src/core/include/twinframe/*.h))
copyInto(cuda_rules, share/twinframe, $$SOURCE_ROOT/qmake/cuda.pri)
installInto(example, share/twinframe/examples/plugin, $$files($$SOURCE_ROOT/examples/plugin/*))
installInto(overview, share/doc/twinframe, $$SOURCE_ROOT/README.md $$SOURCE_ROOT/LICENSE)
installInto(manual, share/doc/twinframe/docs, $$files($$SOURCE_ROOT/docs/*))
