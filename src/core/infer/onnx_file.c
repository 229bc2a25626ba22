#include "onnx_file.h"

#include "text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Field numbers, from onnx.proto. */
enum { MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum { NODE_ATTRIBUTE = 5, ATTRIBUTE_NAME = 1, ATTRIBUTE_INTEGERS = 8 };
enum { GRAPH_NODE = 1, GRAPH_WEIGHTS = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum {
    WEIGHTS_SIZES = 1,
    WEIGHTS_ELEMENT = 2,
    WEIGHTS_FLOATS = 4,
    WEIGHTS_NAME = 8,
    WEIGHTS_BYTES = 9,
    WEIGHTS_ELSEWHERE = 13
};
enum { PORT_NAME = 1, PORT_TYPE = 2, TYPE_TENSOR = 1, TENSOR_ELEMENT = 1, TENSOR_AXES = 2 };
enum { AXIS_SIZE = 1, AXIS_NAME = 2 };

/* The unread part of a protocol buffer's message. */
typedef struct message {
    const uint8_t *next;
    size_t left;
    bool *damaged; /* shared by the whole file */
} message;

typedef struct field {
    uint64_t number; /* 0 where there is none */
    uint64_t value;
    message inside;
} field;

static uint64_t read_varint(message *m) {
    uint64_t value = 0;
    for (int shift = 0; m->left > 0 && shift < 64; shift += 7) {
        m->left--;
        value |= (uint64_t)(*m->next & 127) << shift;
        if (*m->next++ < 128)
            return value;
    }
    *m->damaged = true;
    return 0;
}

static bool read_field(message *m, field *f) {
    enum { VARINT = 0, EIGHT_BYTES = 1, COUNTED = 2, FOUR_BYTES = 5 };
    if (m->left == 0 || *m->damaged)
        return false;
    const uint64_t tag = read_varint(m), kind = tag & 7;
    const uint64_t value = kind == VARINT ? read_varint(m) : 0;
    const uint64_t length = kind == VARINT        ? 0
                            : kind == COUNTED     ? read_varint(m)
                            : kind == EIGHT_BYTES ? 8
                            : kind == FOUR_BYTES  ? 4
                                                  : UINT64_MAX;
    *m->damaged |= tag < 8 || length > m->left;
    if (*m->damaged)
        return false;
    *f = (field){tag >> 3, value, {m->next, (size_t)length, m->damaged}};
    m->next += length;
    m->left -= (size_t)length;
    return true;
}

static field find(message m, uint64_t number) {
    field found = {.inside = {m.next, 0, m.damaged}};
    for (field f; read_field(&m, &f);)
        if (f.number == number)
            found = f;
    return found;
}

static int count_fields(message m, uint64_t number) {
    int count = 0;
    for (field f; read_field(&m, &f);)
        count += f.number == number;
    return count;
}

size_t tw_element_size(tw_element element) {
    static const size_t sizes[] = {[TW_ELEMENT_F32] = 4, [TW_ELEMENT_U8] = 1,   [TW_ELEMENT_I32] = 4,
                                   [TW_ELEMENT_I64] = 8, [TW_ELEMENT_BOOL] = 1, [TW_ELEMENT_F16] = 2,
                                   [TW_ELEMENT_F64] = 8};
    return (size_t)element < sizeof sizes / sizeof *sizes ? sizes[element] : 0;
}

size_t tw_port_bytes(const tw_port *port) {
    size_t bytes = tw_element_size(port->element);
    for (int i = 0; i < port->axes.count; i++)
        bytes *= (size_t)port->axes.sizes[i];
    return bytes;
}

/* A list of integers comes as one field, or as a field for each. */
static double product_of(message m, uint64_t number) {
    double product = 1;
    for (field f; read_field(&m, &f);) {
        if (f.number == number && f.inside.left == 0)
            product *= (double)f.value;
        while (f.number == number && f.inside.left > 0 && !*m.damaged)
            product *= (double)read_varint(&f.inside);
    }
    return product;
}

/* Gives their name. OpenCV reads as many numbers as the sizes promise, so those must be there. */
static message check_weights(message weights, tw_onnx_file *file) {
    const tw_element element = (tw_element)find(weights, WEIGHTS_ELEMENT).value;
    const bool are_elsewhere = find(weights, WEIGHTS_ELSEWHERE).number != 0;
    size_t stored = 0;
    message rest = weights;
    for (field f; read_field(&rest, &f);)
        stored += f.number == WEIGHTS_BYTES || f.number == WEIGHTS_FLOATS ? f.inside.left : 0;
    if (stored > 0 || (element == TW_ELEMENT_F32 && !are_elsewhere))
        *weights.damaged |=
            product_of(weights, WEIGHTS_SIZES) * (double)tw_element_size(element) > (double)stored;
    file->has_external_weights |= are_elsewhere;
    return find(weights, WEIGHTS_NAME).inside;
}

/* ONNX Runtime divides by a stride before it checks it. */
static void check_node(message node) {
    for (field f; read_field(&node, &f);) {
        const message name =
            f.number == NODE_ATTRIBUTE ? find(f.inside, ATTRIBUTE_NAME).inside : (message){nullptr};
        if (name.left == 7 && memcmp(name.next, "strides", 7) == 0 &&
            product_of(f.inside, ATTRIBUTE_INTEGERS) == 0)
            *node.damaged = true;
    }
}

static int compare_names(const void *first, const void *second) {
    const message *a = first, *b = second;
    return a->left == b->left ? memcmp(a->next, b->next, a->left) : a->left < b->left ? -1 : 1;
}

static const char *text_of(message m, tw_arena *arena) {
    const char *text = tw_arena_copy(arena, m.next, m.left);
    return text ? text : "";
}

static tw_declared_port read_port(message m, tw_arena *arena) {
    const message tensor = find(find(m, PORT_TYPE).inside, TYPE_TENSOR).inside;
    tw_declared_port declared = {
        {text_of(find(m, PORT_NAME).inside, arena), (tw_element)find(tensor, TENSOR_ELEMENT).value}};
    tw_axes *axes = &declared.port.axes;
    message list = find(tensor, TENSOR_AXES).inside;
    for (field axis; read_field(&list, &axis); axes->count++) {
        if (axes->count == TW_MAX_AXES)
            return (tw_declared_port){{declared.port.name}};
        const uint64_t size = find(axis.inside, AXIS_SIZE).value;
        const message name = find(axis.inside, AXIS_NAME).inside;
        axes->sizes[axes->count] = size > 0 && size <= INT32_MAX ? (int)size : -1;
        declared.size_names[axes->count] = name.left ? text_of(name, arena) : nullptr;
    }
    return declared;
}

static tw_status refuse_as_damaged(const void *bytes, size_t size, tw_error *error) {
    const bool is_zip = size > 4 && memcmp(bytes, "PK\3\4", 4) == 0;
    const bool is_pointer = size > 8 && size < 1024 && memcmp(bytes, "version ", 8) == 0;
    return tw_fail(error, TW_ERROR_RUN, "%s",
                   is_zip       ? "it is a zip archive, such as PyTorch saves; export the model to ONNX"
                   : is_pointer ? "it is a Git LFS pointer, not the model; fetch that with \"git lfs pull\""
                                : "it is not an ONNX model, or it is damaged or cut short");
}

tw_status tw_onnx_file_read(const void *bytes, size_t size, tw_arena *arena, tw_onnx_file *file,
                            tw_error *error) {
    bool damaged = false;
    const message model = {bytes, size, &damaged}, graph = find(model, MODEL_GRAPH).inside;
    message *weight_names = TW_ARENA_ARRAY(arena, message, count_fields(graph, GRAPH_WEIGHTS));
    *file =
        (tw_onnx_file){.outputs = TW_ARENA_ARRAY(arena, tw_declared_port, count_fields(graph, GRAPH_OUTPUT))};
    if (arena->exhausted)
        return tw_out_of_memory(error);
    size_t weight_count = 0;
    message rest = graph;
    for (field f; read_field(&rest, &f);)
        if (f.number == GRAPH_NODE)
            check_node(f.inside);
        else if (f.number == GRAPH_WEIGHTS)
            weight_names[weight_count++] = check_weights(f.inside, file);
        else if (f.number == GRAPH_OUTPUT)
            file->outputs[file->output_count++] = read_port(f.inside, arena);

    /* Older exporters list the weights among the inputs. */
    qsort(weight_names, weight_count, sizeof *weight_names, compare_names);
    int input_count = 0;
    char names[128] = "";
    rest = graph;
    for (field f; read_field(&rest, &f);) {
        if (f.number != GRAPH_INPUT)
            continue;
        const message name = find(f.inside, PORT_NAME).inside;
        if (bsearch(&name, weight_names, weight_count, sizeof name, compare_names))
            continue;
        file->input = read_port(f.inside, arena);
        tw_append(names, sizeof names, "%s%s", input_count++ ? ", " : "", file->input.port.name);
    }
    if (arena->exhausted)
        return tw_out_of_memory(error);
    if (!find(model, MODEL_OPSET).number || damaged || input_count == 0 || file->output_count == 0)
        return refuse_as_damaged(bytes, size, error);
    return input_count == 1 ? TW_OK
                            : tw_fail(error, TW_ERROR_RUN,
                                      "infer gives a model one picture, and this one has %d inputs: %s",
                                      input_count, names);
}
