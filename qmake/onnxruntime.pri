# ONNX Runtime's headers, where there are any. Its library is loaded at run time and never linked.
no_onnxruntime: return()
isEmpty(ONNXRUNTIME_DIR): ONNXRUNTIME_DIR = $$getenv(ONNXRUNTIME_DIR)
# The first is where scripts/fetch-onnxruntime puts it.
isEmpty(ONNXRUNTIME_DIR): onnxruntime_places = $$SOURCE_ROOT/build/onnxruntime /usr/local /usr
else: onnxruntime_places = $$ONNXRUNTIME_DIR

for(place, onnxruntime_places): for(folder, $$list(include include/onnxruntime include/onnxruntime/core/session)) {
    header = $$place/$$folder/onnxruntime_c_api.h
    onnxruntime_found|!exists($$header): next()
    # This function came with 1.24.
    header_text = $$cat($$header, blob)
    !contains(header_text, .*Session_GetEpGraphAssignmentInfo.*): next()
    CONFIG += onnxruntime_found
    isEmpty(ONNXRUNTIME_LIBRARY_DIR): ONNXRUNTIME_LIBRARY_DIR = $$place/lib
    # Not through DEFINES, which would have nvcc build every kernel again.
    onnxruntime_flags = -DTW_HAVE_ONNXRUNTIME -DTW_ONNXRUNTIME_FOLDER=$$shell_quote(\"$$ONNXRUNTIME_LIBRARY_DIR\")
    msvc: onnxruntime_flags += -I$$shell_quote($$place/$$folder)
    else: onnxruntime_flags += -isystem $$shell_quote($$place/$$folder)
    QMAKE_CFLAGS += $$onnxruntime_flags
    QMAKE_CXXFLAGS += $$onnxruntime_flags
}

!onnxruntime_found:!isEmpty(ONNXRUNTIME_DIR) {
    error("ONNXRUNTIME_DIR is $$ONNXRUNTIME_DIR, which holds no headers of ONNX Runtime 1.24 or later.")
}
