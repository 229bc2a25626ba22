/* One stage on NPP. An operator is one function that queues the stage's calls. Its first pass, on blank
 * images while the runner is made, also finds NPP's functions and allocates; later passes get the same ones
 * back. After a failure the remaining calls do nothing, so an operator need not check each. */
#ifndef TWINFRAME_PEERS_NPP_STEP_H
#define TWINFRAME_PEERS_NPP_STEP_H

#include <twinframe/engine.h>

#include <cuda_runtime_api.h>
#include <npp.h>

enum { NPP_MAX_FUNCTIONS = 16, NPP_MAX_BUFFERS = 16 };

typedef struct npp_function {
    const char *pattern;
    tw_type type;
    int channels;
    void (*address)(void);
} npp_function;

typedef struct npp_buffer {
    void *data;
    tw_memory memory;
} npp_buffer;

typedef struct npp_step {
    tw_context *context;
    const tw_stage *stage;
    const tw_image *images; /* of this run, by the pipeline's numbering */
    NppStreamContext stream;
    int form;       /* which of the operator's equivalent call sequences to queue */
    bool preparing; /* the first pass */
    tw_error error;
    npp_function functions[NPP_MAX_FUNCTIONS];
    npp_buffer buffers[NPP_MAX_BUFFERS];
    int function_count, next_buffer;
} npp_step;

typedef struct npp_operator {
    const char *name;
    /* Writes into `out`, or points it at pixels that exist already. */
    void (*queue)(npp_step *step, tw_image in, tw_image *out);
    int forms; /* the fastest is kept, since it changes with type, channels, size and card */
    const char *note;
} npp_operator;

/* Each ends with a NULL name. */
extern const npp_operator npp_point_operators[], npp_filter_operators[], npp_morphology_operators[],
    npp_transform_operators[], npp_analysis_operators[];

/* Calls the NPP function whose name is `name` with its first "8u" replaced by the type of the image `like`,
 * and its first "_C1" or "_C3" by that image's channel count. The header's prototype checks the arguments. */
#define NPP_HOST(step, library, like, name, ...)                                                             \
    do {                                                                                                     \
        __typeof__(&(name)) found = (__typeof__(&(name)))npp_find(step, library, #name, (like).shape);       \
        if (found)                                                                                           \
            npp_check(step, #name, found(__VA_ARGS__));                                                      \
    } while (0)

/* The same for a function that works on the stream. */
#define NPP(step, library, like, name, ...)                                                                  \
    NPP_HOST(step, library, like, name##_Ctx, __VA_ARGS__, (step)->stream)

/* For functions that take a sample by value, so that each type has a prototype of its own. */
#define NPP_TYPED(step, library, like, stem, layout, ...)                                                    \
    do {                                                                                                     \
        if ((like).shape.type == TW_U8)                                                                      \
            NPP(step, library, like, stem##_8u_##layout, __VA_ARGS__);                                       \
        else if ((like).shape.type == TW_U16)                                                                \
            NPP(step, library, like, stem##_16u_##layout, __VA_ARGS__);                                      \
        else                                                                                                 \
            NPP(step, library, like, stem##_32f_##layout, __VA_ARGS__);                                      \
    } while (0)

/* Runs of arguments that NPP's functions share. */
#define ROWS(image) (image).data, (int)(image).stride
#define AREA(image) ROWS(image), npp_size(image)
#define BORDERED(image) AREA(image), (NppiPoint){0, 0}

void (*npp_find(npp_step *step, const char *library, const char *pattern, tw_shape like))(void);
void npp_check(npp_step *step, const char *name, NppStatus status);
void npp_check_cuda(npp_step *step, cudaError_t status);
/* Refuses the stage, or this form of it, unless NPP `can`; `limit` says what it is limited to. */
bool npp_require(npp_step *step, bool can, const char *limit);

static inline bool npp_ok(const npp_step *step) {
    return step->error.status == TW_OK;
}

/* Every pass must ask for its buffers in the same order. Host memory is pinned. NULL after a failure. */
void *npp_bytes(npp_step *step, size_t size, tw_memory memory);
tw_image npp_scratch(npp_step *step, tw_shape shape);
/* Device memory that `fill` writes once, while preparing. */
void *npp_constant(npp_step *step, size_t size,
                   void (*fill)(const npp_step *step, void *host, const void *user), const void *user);
/* Frees the buffers and forgets a failure, so that the next pass prepares again. */
void npp_reset(npp_step *step);

double npp_number(const npp_step *step, const char *name);
double npp_number_or(const npp_step *step, const char *name, double fallback);
bool npp_chose(const npp_step *step, const char *name, const char *choice);
tw_image npp_operand(const npp_step *step, const char *name);
/* Overwrites `values` with a list of 1, 3 or 4 numbers and puts them into storage order. */
void npp_per_channel(const npp_step *step, const char *name, tw_channels order, double values[4]);

static inline NppiSize npp_size(tw_image image) {
    return (NppiSize){image.shape.width, image.shape.height};
}

static inline NppiRect npp_rect(tw_image image) {
    return (NppiRect){0, 0, image.shape.width, image.shape.height};
}

static inline int npp_channels(tw_image image) {
    return tw_channel_count(image.shape.channels);
}

static inline tw_shape npp_shape_as(tw_image image, tw_type type, tw_channels channels) {
    return (tw_shape){image.shape.width, image.shape.height, type, channels, false};
}

/* All samples as one gray image, which NPP's point functions take at least as fast and in more types. */
static inline tw_image npp_flat(tw_image image) {
    image.shape.width *= npp_channels(image);
    image.shape.channels = TW_GRAY;
    return image;
}

/* NPP picks a channel by a pointer to its first sample. */
static inline tw_image npp_from_channel(tw_image image, int channel) {
    image.data = (char *)image.data + channel * tw_type_size(image.shape.type);
    return image;
}

#endif
