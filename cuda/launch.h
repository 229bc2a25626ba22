/* What the engine gives a kernel's launcher.
 *
 * Every plane starts on a multiple of 16 bytes, and so do its rows, which may be read and written up to the
 * next such multiple: kernels move whole 16-byte chunks. */
#ifndef TWINFRAME_CUDA_LAUNCH_H
#define TWINFRAME_CUDA_LAUNCH_H

#include "check.h"
#include "pipeline/outcome.h"
#include "pipeline/plane.h"

#include <string.h>

TW_BEGIN_DECLARATIONS

enum { TW_MOST_AFTER = 2 };

/* A sample step that runs on a kernel's results before they are stored. */
typedef struct tw_after {
    tw_kernel kernel;
    bool keeps_alpha;
    bool other_first; /* the kernel's result is the step's second image */
    float args[4];
    tw_plane other; /* its other image or its table, if it has one */
} tw_after;

static inline tw_after tw_after_of(const tw_step *step, tw_plane other, int channels) {
    tw_after after = {step->kernel, step->keeps_alpha && channels == 4, false, {0}, other};
    if (step->args)
        memcpy(after.args, step->args,
               step->args_size < sizeof after.args ? step->args_size : sizeof after.args);
    return after;
}

typedef enum tw_ability {
    TW_LOADS_GRAY = 1, /* it can convert u8 colour to gray as it loads */
    TW_RUNS_AFTER = 2,
    TW_TAKES_BEFORE = 4 /* it can run `before` too, and then also convert to gray */
} tw_ability;

typedef struct tw_cuda_device {
    size_t shared_bytes; /* the most that one block may have */
    int multiprocessors, threads_per_multiprocessor;
    bool overlaps_launches;              /* a kernel may start while the one before it drains */
    struct tw_blas *blas;                /* NULL unless the plan needs it */
    struct tw_device_network **networks; /* by stage; NULL but for infer */
} tw_cuda_device;

typedef struct tw_launch {
    const tw_step *step;
    const tw_step *before; /* a window that is fused ahead of it, whose input is in[0]; or NULL */
    tw_plane in[TW_STEP_INPUTS], out;
    int top, bottom; /* the output rows to make */
    const tw_cuda_device *device;
    cudaStream_t stream;
    tw_outcome *outcome;
    bool loads_gray, blue_first; /* in[0] is then the colour image */
    tw_after after[TW_MOST_AFTER];
    int after_count;

    /* A first call is for all rows and only sizes: the launcher takes its memory and states its abilities. */
    bool sizing;
    unsigned abilities;
    char *scratch; /* shared by all steps */
    char *zeroed;  /* shared too, and each launcher leaves it zeroed */
    size_t scratch_taken, zeroed_taken;
    cudaError_t result;
    tw_status status; /* of a failure that is not CUDA's, which `error` describes */
    tw_error *error;
} tw_launch;

typedef void tw_launcher(tw_launch *launch);

#define TW_DECLARE_LAUNCHER(name) tw_launcher tw_cuda_##name;
#define TW_DECLARE_POINT_LAUNCHER(name, ...) tw_launcher tw_cuda_##name;
TW_SAMPLE_KERNELS(TW_DECLARE_POINT_LAUNCHER)
TW_PIXEL_KERNELS(TW_DECLARE_POINT_LAUNCHER)
TW_ROW_KERNELS(TW_DECLARE_LAUNCHER)
TW_FRAME_KERNELS(TW_DECLARE_LAUNCHER)

/* Whether the kernels that this GPU runs were compiled to wait for their predecessors themselves. */
bool tw_cuda_kernels_wait(void);

TW_END_DECLARATIONS
#endif
