#define TW_SAMPLE_BITS 32
#define TW_KERNEL_TABLE tw_cpu_kernels_f32_baseline
#include "cpu/kernels.inc"
