# NPP's headers, where there are any. Its libraries are loaded at run time and never linked.
isEmpty(NPP_DIR): NPP_DIR = $$getenv(NPP_DIR)
!isEmpty(NPP_DIR) {
    npp_include_dir = $$cudaFolderWith(npp.h, $$NPP_DIR/include)
    isEmpty(npp_include_dir): error("NPP_DIR is $$NPP_DIR, which holds no include/npp.h.")
} else {
    # The second place is where scripts/fetch-npp puts them.
    npp_places = $$CUDA_INCLUDE_DIR $$files($$SOURCE_ROOT/build/npp/targets/*)
    npp_places ~= s,(/targets/[^/]+)$,\\1/include,
    npp_include_dir = $$cudaFolderWith(npp.h, $$npp_places)
}

# Before NPP 12.2.5, which came with CUDA 12.4, some functions take other arguments.
!isEmpty(npp_include_dir) {
    npp_header = $$cat($$npp_include_dir/npp.h, lines)
    npp_version = $$find(npp_header, "define +NPP_VER_(MAJOR|MINOR|PATCH) ")
    npp_version = $$replace(npp_version, "[^0-9]", )
    npp_version = $$join(npp_version, .)
    !versionAtLeast(npp_version, 12.2.5): npp_include_dir =
}

!isEmpty(npp_include_dir) {
    CONFIG += npp_found
    DEFINES += TW_HAVE_NPP
    !equals(npp_include_dir, $$CUDA_INCLUDE_DIR): INCLUDEPATH += $$npp_include_dir
}
