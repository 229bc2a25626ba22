/* The choice of instruction set. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

typedef enum level { BASELINE, AVX2, AVX512, LEVEL_COUNT } level;

static tw_status highest_allowed(level *allowed, tw_error *error) {
    static const char *const names[LEVEL_COUNT] = {"baseline", "avx2", "avx512"};
    const char *cap = getenv("TWINFRAME_CPU");
    for (*allowed = LEVEL_COUNT - 1; cap && *cap && strcmp(cap, names[*allowed]) != 0; --*allowed)
        if (*allowed == BASELINE)
            return tw_fail(error, TW_ERROR_ARGUMENT, "TWINFRAME_CPU must be baseline, avx2 or avx512");
    return TW_OK;
}

#define TW_USE_LEVEL(name)                                                                                   \
    (by_type[TW_U8] = tw_cpu_kernels_u8_##name, by_type[TW_U16] = tw_cpu_kernels_u16_##name,                 \
     by_type[TW_F32] = tw_cpu_kernels_f32_##name)

tw_status tw_cpu_choose_kernels(tw_cpu_kernel *const *by_type[TW_TYPE_COUNT], tw_error *error) {
    level allowed = BASELINE;
    TW_TRY(highest_allowed(&allowed, error));
    TW_USE_LEVEL(baseline);
#ifdef TW_HAVE_X86_LEVELS
    if (allowed >= AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        TW_USE_LEVEL(avx2);
    if (allowed >= AVX512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        TW_USE_LEVEL(avx512);
#endif
    return TW_OK;
}
