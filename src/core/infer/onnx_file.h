/* What an ONNX file says of its input and outputs. A plan needs that on every engine, so also where ONNX
 * Runtime is missing. */
#ifndef TWINFRAME_INFER_ONNX_FILE_H
#define TWINFRAME_INFER_ONNX_FILE_H

#include "arena.h"

#include <twinframe/network.h>

typedef struct tw_declared_port {
    tw_port port; /* an open size is -1; the count of axes is 0 where the file gives none */
    const char *size_names[TW_MAX_AXES]; /* of open sizes, or NULL */
} tw_declared_port;

typedef struct tw_onnx_file {
    tw_declared_port input, *outputs;
    int output_count;
    bool has_external_weights;
} tw_onnx_file;

tw_status tw_onnx_file_read(const void *bytes, size_t size, tw_arena *arena, tw_onnx_file *file,
                            tw_error *error);

/* 0 for a type that no stage takes. */
size_t tw_element_size(tw_element element);
size_t tw_port_bytes(const tw_port *port);

#endif
