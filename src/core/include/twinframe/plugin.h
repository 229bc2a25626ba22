/* Operators of your own, in a shared library that links nothing of Twinframe's. This header is the whole
 * interface, for C, C++ and CUDA. docs/adding-an-operator.md walks through an example. */
#ifndef TWINFRAME_PLUGIN_H
#define TWINFRAME_PLUGIN_H

#include "image.h"

TW_BEGIN_DECLARATIONS

/* Rises when a structure below changes. A plugin of a version that the host does not know is refused. */
enum { TW_PLUGIN_VERSION = 1 };
enum { TW_PLUGIN_PARAMETERS = 4, TW_PLUGIN_LONGEST_RADIUS = 127, TW_PLUGIN_ANY_ROW = -1 };

typedef enum tw_plugin_kind { TW_PLUGIN_INTEGER, TW_PLUGIN_REAL, TW_PLUGIN_CHOICE } tw_plugin_kind;

/* Names, here and below, are a lower-case letter and then such letters, digits and "-". */
typedef struct tw_plugin_parameter {
    const char *name; /* NULL in the places left over */
    const char *help;
    tw_plugin_kind kind;
    double usual;    /* the default; for a choice, its index */
    double min, max; /* of a number */
    /* May be NULL. With "levels", `usual` is for u8 and becomes the same share of any type's full scale. */
    const char *unit;
    const char *const *choices; /* ends with NULL */
} tw_plugin_parameter;

/* Channels are interleaved, in the order that `channels` names. */
typedef struct tw_plugin_format {
    int width, height;
    tw_type type;
    tw_channels channels;
    int channel_count; /* the host fills it in */
} tw_plugin_format;

typedef struct tw_plugin_stage {
    double values[TW_PLUGIN_PARAMETERS]; /* checked against their ranges; a choice is its index */
    tw_plugin_format input, output;
    /* How many input rows above and below its own an output row reads. TW_PLUGIN_ANY_ROW is all of them, and
     * is implied by an output of another height. */
    int radius;
} tw_plugin_stage;

/* Reach its rows through tw_plugin_row alone: the host may hold only those within the radius. */
typedef struct tw_plugin_plane {
    char *data;
    size_t stride;
    int row_mask;
} tw_plugin_plane;

/* A request for the output's rows from `top` to before `bottom`. Pass it to a kernel by value. */
typedef struct tw_plugin_work {
    tw_plugin_stage stage;
    tw_plugin_plane input, output;
    int top, bottom;
} tw_plugin_work;

/* Several threads call these at once, and may ask for the same row twice. They must not throw. */
typedef struct tw_plugin_operator {
    const char *name;
    const char *help;
    tw_plugin_parameter parameters[TW_PLUGIN_PARAMETERS];
    unsigned types;    /* that it takes, as 1 << TW_U8 and so on; 0 is all */
    unsigned channels; /* likewise, by tw_channels */
    /* May change the output, which starts as the input, the radius, which starts at 0, and the values.
     * Returns NULL, or a constant text that says why it refuses. May itself be NULL. */
    const char *(*prepare)(tw_plugin_stage *stage);
    void (*cpu)(const tw_plugin_work *work);
    /* Queues the same work, now in device memory, on the cudaStream_t, and returns a cudaError_t without
     * waiting. Without it the operator runs only on the cpu engine. */
    int (*gpu)(const tw_plugin_work *work, void *stream);
} tw_plugin_operator;

typedef struct tw_plugin {
    int version; /* TW_PLUGIN_VERSION */
    int operator_count;
    const tw_plugin_operator *operators;
} tw_plugin;

#ifdef _WIN32
#define TW_PLUGIN_EXPORT __declspec(dllexport)
#else
#define TW_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif

/* The one function that a plugin defines. What it returns must stay valid and unchanged. */
TW_PLUGIN_EXPORT const tw_plugin *twinframe_plugin(void);

/* Marks a function that both the CPU's code and a kernel call. */
#ifdef __CUDACC__
#define TW_PLUGIN_SHARED static inline __host__ __device__
#else
#define TW_PLUGIN_SHARED static inline
#endif

/* `y` lies inside the image. */
TW_PLUGIN_SHARED void *tw_plugin_row(const tw_plugin_plane *plane, int y) {
    return plane->data + (size_t)(y & plane->row_mask) * plane->stride;
}

TW_END_DECLARATIONS
#endif
