/* Every CPU kernel, for the type and the instruction set that the including file chose. */
#if defined(__GNUC__) && !defined(__clang__)
/* Jump threading turns a chain of selections into branches, and the loop then stays scalar. */
#pragma GCC optimize("no-thread-jumps")
#endif

#include "cpu/rows.h"

#include "cpu/point_rows.inc"
#include "ops/bilateral_rows.inc"
#include "ops/box_rows.inc"
#include "ops/demosaic_rows.inc"
#include "ops/edges_rows.inc"
#include "ops/gather_rows.inc"
#include "ops/gaussian_rows.inc"
#include "ops/histogram_rows.inc"
#include "ops/large_median_rows.inc"
#include "ops/match_rows.inc"
#include "ops/median_rows.inc"
#include "ops/morphology_rows.inc"
#include "ops/nlmeans_rows.inc"
#include "ops/resize_rows.inc"
#include "ops/tone_rows.inc"
#include "ops/warp_rows.inc"

/* Their input is always bytes. */
#if TW_SAMPLE_BITS == 8
#include "ops/blobs_frame.inc"
#include "ops/hysteresis_frame.inc"
#else
#define blobs_frame nullptr
#define hysteresis_frame nullptr
#endif

#define plugin_rows tw_plugin_rows
#define infer_frame tw_infer_frame
#define classify_frame tw_classify_frame
#define detect_frame tw_detect_frame
#define segment_frame tw_segment_frame

#define TW_POINT_ENTRY(name, ...) [TW_KERNEL_##name] = name##_rows,
#define TW_ROW_ENTRY(name) [TW_KERNEL_##name] = name##_rows,
#define TW_FRAME_ENTRY(name) [TW_KERNEL_##name] = name##_frame,
tw_cpu_kernels TW_KERNEL_TABLE = {TW_SAMPLE_KERNELS(TW_POINT_ENTRY) TW_PIXEL_KERNELS(TW_POINT_ENTRY)
                                      TW_ROW_KERNELS(TW_ROW_ENTRY) TW_FRAME_KERNELS(TW_FRAME_ENTRY)};
