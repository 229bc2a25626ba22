/* The dialect in which pixel arithmetic is written once, for three types and two compilers.
 *
 * A TW_TYPED function works on `sample`. In CUDA that is a template parameter. In C it is a typedef, and the
 * CPU kernels are compiled once for each TW_SAMPLE_BITS. Floating point here is the same to the bit on both
 * sides: contraction is off, and every fused multiply-add is spelt fmaf. */
#ifndef TWINFRAME_SAMPLE_H
#define TWINFRAME_SAMPLE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define TW_INLINE static __device__ __forceinline__
/* For what a launcher calls too. */
#define TW_HOST_INLINE static __host__ __device__ __forceinline__
#define TW_TYPED                                                                                             \
    template <typename sample>                                                                               \
    TW_INLINE
#define TW_OF(function) function<sample>
#define TW_VALUE decltype(sample() + 0)
#else
#ifdef _MSC_VER
#define TW_INLINE static __forceinline
#else
#define TW_INLINE static inline __attribute__((always_inline))
#endif
#define TW_HOST_INLINE TW_INLINE
#define TW_TYPED TW_INLINE
/* Names a typed function whose arguments do not show the type. */
#define TW_OF(function) function
/* TW_VALUE holds sums and differences of samples. */
#if TW_SAMPLE_BITS == 32
typedef float sample;
#define TW_VALUE float
#elif TW_SAMPLE_BITS == 16
typedef uint16_t sample;
#define TW_VALUE int
#else
typedef uint8_t sample;
#define TW_VALUE int
#endif
#endif

#define TW_IS_U8 (sizeof(sample) == 1)
#define TW_IS_FLOAT (sizeof(sample) == 4)
#define TW_FULL ((sample)(TW_IS_U8 ? 255 : TW_IS_FLOAT ? 1 : 65535))

typedef struct tw_no_args {
    char unused;
} tw_no_args;

TW_INLINE int tw_min(int a, int b) {
    return a < b ? a : b;
}
TW_INLINE int tw_max(int a, int b) {
    return a > b ? a : b;
}
TW_INLINE int tw_clamp(int x, int low, int high) {
    return tw_min(tw_max(x, low), high);
}

TW_INLINE uint32_t tw_bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

TW_INLINE float tw_float_of(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* NaN gives `low`. */
TW_INLINE float tw_clamp_float(float x, float low, float high) {
#ifdef __CUDACC__
    return fminf(fmaxf(x, low), high);
#else
    x = x > low ? x : low;
    return x < high ? x : high;
#endif
}

/* To the nearest, ties to even, for |x| < 2^22. An addition does it: conversions are slow on a GPU. */
TW_INLINE int tw_round(float x) {
    return (int)(tw_bits_of(x + 12582912.0F) - 0x4B400000U);
}

/* For a result that is known to lie within the type's range. */
TW_TYPED sample tw_nearest(float x) {
    return TW_IS_FLOAT ? (sample)x : (sample)tw_round(x);
}

TW_TYPED sample tw_saturate(float x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 860
    /* The same, in one instruction. */
    if (TW_IS_U8) {
        unsigned level;
        asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(level) : "f"(x));
        __builtin_assume(level < 256);
        return (sample)level;
    }
#endif
    return TW_OF(tw_nearest)(TW_IS_FLOAT ? x : tw_clamp_float(x, 0, (float)TW_FULL));
}

/* 1 / x, for a whole number other than 0 unless samples are floats. A GPU then needs no test for tiny values.
 */
TW_TYPED float tw_reciprocal(float x) {
#ifdef __CUDA_ARCH__
    if (!TW_IS_FLOAT) {
        float rough;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(x));
        return fmaf(rough, fmaf(-x, rough, 1), rough);
    }
#endif
    return 1 / x;
}

TW_TYPED sample tw_limit(TW_VALUE x) {
    return TW_IS_FLOAT ? (sample)x : (sample)tw_clamp((int)x, 0, (int)TW_FULL);
}

TW_TYPED TW_VALUE tw_absolute(TW_VALUE x) {
    return TW_IS_FLOAT ? (TW_VALUE)fabsf((float)x) : x < 0 ? -x : x;
}

/* The two maths libraries round differently, so logarithm and power are polynomials here, good to 2e-7. */
TW_INLINE float tw_log2(float positive) {
    const int exponent = (int)(tw_bits_of(positive) - 0x3F3504F3U) >> 23; /* leaves 0.707 to 1.414 */
    const float f = tw_float_of(tw_bits_of(positive) - ((uint32_t)exponent << 23)) - 1;
    float series = 0.123109684F;
    series = fmaf(series, f, -0.20586188F);
    series = fmaf(series, f, 0.216078226F);
    series = fmaf(series, f, -0.239169881F);
    series = fmaf(series, f, 0.287903261F);
    series = fmaf(series, f, -0.360693268F);
    series = fmaf(series, f, 0.480910753F);
    series = fmaf(series, f, -0.721347468F);
    series = fmaf(series, f, 1.442695F);
    return fmaf(series, f, (float)exponent);
}

/* For x up to 0; NaN counts as very negative. */
TW_INLINE float tw_exp2(float x) {
    x = tw_clamp_float(x, -100, 0);
    const float shifted = x + 12582912.0F, f = x - (shifted - 12582912.0F);
    float series = 0.000154531629F;
    series = fmaf(series, f, 0.00133908634F);
    series = fmaf(series, f, 0.00961808256F);
    series = fmaf(series, f, 0.0555035711F);
    series = fmaf(series, f, 0.240226508F);
    series = fmaf(series, f, 0.693147188F);
    return tw_float_of(tw_bits_of(fmaf(series, f, 1)) + (tw_bits_of(shifted) << 23));
}

typedef enum tw_border { TW_REFLECT /* cb|abc|ba */, TW_REPLICATE /* aa|abc|cc */ } tw_border;

TW_INLINE int tw_border_index(int i, int count, tw_border border) {
    if (border == TW_REPLICATE || count == 1)
        return tw_clamp(i, 0, count - 1);
    const int period = 2 * count - 2;
    i = i < 0 ? -i : i;
    if (i > period)
        i %= period;
    return i < count ? i : period - i;
}

#endif
