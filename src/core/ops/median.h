#ifndef TWINFRAME_MEDIAN_H
#define TWINFRAME_MEDIAN_H

#include "sample.h"

typedef struct tw_median_args {
    int radius;
} tw_median_args;

/* A key orders as its sample does, and puts NaN last. */
TW_TYPED uint32_t tw_key_of(sample x) {
    if (!TW_IS_FLOAT)
        return (uint32_t)x;
    const uint32_t bits = tw_bits_of((float)x);
    return isnan((float)x) ? UINT32_MAX : bits ^ (bits >> 31 ? UINT32_MAX : 0x80000000U);
}

TW_TYPED sample tw_sample_of(uint32_t key) {
    return TW_IS_FLOAT ? (sample)tw_float_of(key ^ (key >> 31 ? 0x80000000U : UINT32_MAX)) : (sample)key;
}

/* Sorting networks for sizes 3 and 5, over a `lane` that tw_lower and tw_upper compare: one key in C, and in
 * CUDA a type that may pack several. */
#ifdef __CUDACC__
#define TW_NETWORK                                                                                           \
    template <typename lane>                                                                                 \
    TW_INLINE
#else
#define TW_NETWORK TW_INLINE
#if TW_SAMPLE_BITS == 32
typedef uint32_t lane;
#else
typedef sample lane;
#endif
TW_INLINE lane tw_lower(lane a, lane b) {
    return a < b ? a : b;
}
TW_INLINE lane tw_upper(lane a, lane b) {
    return a > b ? a : b;
}
#endif

TW_NETWORK void tw_order(lane *v, int low, int high) {
    const lane lower = tw_lower(v[low], v[high]);
    v[high] = tw_upper(v[low], v[high]);
    v[low] = lower;
}

TW_NETWORK lane tw_middle(lane a, lane b, lane c) {
    return tw_upper(tw_lower(a, b), tw_lower(tw_upper(a, b), c));
}

/* Of three sorted triples. */
TW_NETWORK lane tw_median_of_9(const lane a[3], const lane b[3], const lane c[3]) {
    return tw_middle(tw_upper(tw_upper(a[0], b[0]), c[0]), tw_middle(a[1], b[1], c[1]),
                     tw_lower(tw_lower(a[2], b[2]), c[2]));
}

/* clang-format off */
#define TW_ORDER(low, high) tw_order(v, low, high);

TW_NETWORK void tw_sort_3(lane v[3]) { TW_ORDER(0, 1) TW_ORDER(1, 2) TW_ORDER(0, 1) }

TW_NETWORK void tw_sort_5(lane v[5]) {
    TW_ORDER(0, 1) TW_ORDER(3, 4) TW_ORDER(2, 4) TW_ORDER(2, 3) TW_ORDER(0, 3)
    TW_ORDER(0, 2) TW_ORDER(1, 4) TW_ORDER(1, 3) TW_ORDER(1, 2)
}

/* Batcher's odd-even merge of two sorted fives. */
TW_NETWORK void tw_merge_5(const lane a[5], const lane b[5], lane merged[10]) {
    lane v[10] = {a[0], a[1], a[2], a[3], a[4], b[0], b[1], b[2], b[3], b[4]};
    TW_ORDER(0, 5) TW_ORDER(4, 9) TW_ORDER(4, 5) TW_ORDER(2, 7) TW_ORDER(2, 4) TW_ORDER(7, 5) TW_ORDER(1, 6)
    TW_ORDER(3, 8) TW_ORDER(3, 6) TW_ORDER(1, 2) TW_ORDER(3, 4) TW_ORDER(6, 7) TW_ORDER(8, 5)
    merged[0] = v[0], merged[1] = v[1], merged[2] = v[2], merged[3] = v[3], merged[4] = v[4];
    merged[5] = v[6], merged[6] = v[7], merged[7] = v[8], merged[8] = v[5], merged[9] = v[9];
}

/* Of two sorted tens, the six that five more values could make the median. Two windows share them. */
TW_NETWORK void tw_middle_6(const lane a[10], const lane b[10], lane six[6]) {
    lane v[20] = {a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                  b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9]};
    TW_ORDER(0, 10) TW_ORDER(8, 18) TW_ORDER(8, 10) TW_ORDER(4, 14) TW_ORDER(4, 8) TW_ORDER(14, 10)
    TW_ORDER(2, 12) TW_ORDER(6, 16) TW_ORDER(6, 12) TW_ORDER(6, 8) TW_ORDER(12, 14) TW_ORDER(1, 11)
    TW_ORDER(9, 19) TW_ORDER(9, 11) TW_ORDER(5, 15) TW_ORDER(5, 9) TW_ORDER(15, 11) TW_ORDER(3, 13)
    TW_ORDER(7, 17) TW_ORDER(7, 13) TW_ORDER(7, 9) TW_ORDER(13, 15) TW_ORDER(7, 8) TW_ORDER(9, 12)
    TW_ORDER(13, 14)
    six[0] = v[7], six[1] = v[8], six[2] = v[9], six[3] = v[12], six[4] = v[13], six[5] = v[14];
}
/* clang-format on */

TW_NETWORK lane tw_median_of_11(const lane six[6], const lane five[5]) {
    lane median = six[5];
    for (int i = 0; i < 5; i++)
        median = tw_lower(median, tw_upper(six[i], five[4 - i]));
    return median;
}

#endif
