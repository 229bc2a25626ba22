#define TW_SAMPLE_BITS 16
#define TW_KERNEL_TABLE tw_cpu_kernels_u16_baseline
#include "cpu/kernels.inc"
