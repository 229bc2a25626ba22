#include "cpu/kernels.h"

#ifdef TW_HAVE_X86_LEVELS
#pragma GCC target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi,bmi2,prefer-vector-width=512")
#define TW_SAMPLE_BITS 16
#define TW_KERNEL_TABLE tw_cpu_kernels_u16_avx512
#include "cpu/kernels.inc"
#endif
