/* What a CPU kernel is given, and the tables of kernels for each type and instruction set. */
#ifndef TWINFRAME_CPU_KERNELS_H
#define TWINFRAME_CPU_KERNELS_H

#include "pipeline/outcome.h"
#include "pipeline/plane.h"
#include "platform.h"
#include "team.h"

typedef struct tw_work {
    const tw_step *step;
    tw_plane in[TW_STEP_INPUTS], out;
    int top, bottom; /* the output rows to make */
    bool resumes;    /* the last call ended at `top`, and the scratch is as it left it */
    bool streams;    /* the frames overflow the cache, so the output may as well pass it by */
    /* A first call has no pixels and no scratch: the kernel makes its tw_take calls and no rows. */
    char *scratch;
    size_t taken;
    tw_team *team; /* for frame kernels, which share out their own work */
    int threads;
    tw_outcome *outcome;
    struct tw_host_network *network; /* of an infer step */
    tw_status status;                /* only a network can fail, and `error` then says why */
    tw_error *error;
} tw_work;

static inline bool tw_is_sizing(const tw_work *work) {
    return !work->scratch;
}

static inline void *tw_take(tw_work *work, size_t count, size_t item_bytes) {
    const size_t offset = work->taken;
    work->taken += tw_align(count * item_bytes, 64);
    return work->scratch ? work->scratch + offset : nullptr;
}

/* A few parts for each thread even out their pace. */
static inline void tw_share(const tw_work *work, int items, tw_task *task, void *context) {
    tw_team_run(work->team, (tw_job){task, context, items, 4 * work->threads, work->threads});
}

static inline void *tw_row(const tw_plane *plane, int y) {
    return plane->data + (size_t)(y & plane->row_mask) * plane->stride;
}

typedef void tw_cpu_kernel(tw_work *work);
typedef tw_cpu_kernel *const tw_cpu_kernels[TW_KERNEL_COUNT];

/* GCC can switch instruction sets within a file, so the build needs no flags for them. Threads are the same
 * at every level, so their sanitizer builds only one. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TW_HAVE_X86_LEVELS
#endif

extern tw_cpu_kernels tw_cpu_kernels_u8_baseline, tw_cpu_kernels_u16_baseline, tw_cpu_kernels_f32_baseline;
extern tw_cpu_kernels tw_cpu_kernels_u8_avx2, tw_cpu_kernels_u16_avx2, tw_cpu_kernels_f32_avx2;
extern tw_cpu_kernels tw_cpu_kernels_u8_avx512, tw_cpu_kernels_u16_avx512, tw_cpu_kernels_f32_avx512;

/* Fills `by_type` with the best tables that the processor and TWINFRAME_CPU allow. */
tw_status tw_cpu_choose_kernels(tw_cpu_kernel *const *by_type[TW_TYPE_COUNT], tw_error *error);

/* It only calls the plugin, so one build serves all. */
void tw_plugin_rows(tw_work *work);
/* These cost little beside their network, so one build serves them too. */
tw_cpu_kernel tw_infer_frame, tw_classify_frame, tw_detect_frame, tw_segment_frame;

#endif
