#define TW_SAMPLE_BITS 8
#define TW_KERNEL_TABLE tw_cpu_kernels_u8_baseline
#include "cpu/kernels.inc"
