#include "cpu/kernels.h"

#ifdef TW_HAVE_X86_LEVELS
#pragma GCC target("avx2,fma,bmi,bmi2")
#define TW_SAMPLE_BITS 16
#define TW_KERNEL_TABLE tw_cpu_kernels_u16_avx2
#include "cpu/kernels.inc"
#endif
