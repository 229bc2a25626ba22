/* The widest x86 register that the file is compiled for, and what differs between the two widths. */
#ifndef TWINFRAME_CPU_X86_REGISTERS_H
#define TWINFRAME_CPU_X86_REGISTERS_H

#include "ops/sample.h"

#include <twinframe/image.h>

#include <immintrin.h>

/* Packing and unpacking work within each 16 bytes. TW_PAIR_ORDER and TW_QUAD_ORDER put two or four packed
 * registers back in order, and TW_FIRST_UNPACKED and TW_SECOND_UNPACKED an unpacked one.
 * TW_SPREAD_TWELVES starts each 16 bytes with the next twelve, and TW_CLOSE_TWELVES undoes that. */
#ifdef __AVX512BW__
typedef __m512i packed;
typedef __m512 floats;
typedef __m256i half_packed;
#define TW_X86(name) _mm512_##name
#define TW_PAIR_ORDER(v) _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), v)
#define TW_QUAD_ORDER(v)                                                                                     \
    _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), v)
#define TW_FIRST_UNPACKED(low, high)                                                                         \
    _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high)
#define TW_SECOND_UNPACKED(low, high)                                                                        \
    _mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high)
#define TW_SPREAD_TWELVES(v)                                                                                 \
    _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0), v)
#define TW_CLOSE_TWELVES(v)                                                                                  \
    _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0), v)
#define TW_IN_EACH_16(v) _mm512_broadcast_i32x4(v)
#define TW_BY_SIGN(clear, set, bytes) _mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), clear, set)
#else
typedef __m256i packed;
typedef __m256 floats;
typedef __m128i half_packed;
#define TW_X86(name) _mm256_##name
#define TW_PAIR_ORDER(v) _mm256_permute4x64_epi64(v, 0xD8)
#define TW_QUAD_ORDER(v) _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
#define TW_FIRST_UNPACKED(low, high) _mm256_permute2x128_si256(low, high, 0x20)
#define TW_SECOND_UNPACKED(low, high) _mm256_permute2x128_si256(low, high, 0x31)
#define TW_SPREAD_TWELVES(v) _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0))
#define TW_CLOSE_TWELVES(v) _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0))
#define TW_IN_EACH_16(v) _mm256_broadcastsi128_si256(v)
#define TW_BY_SIGN(clear, set, bytes) _mm256_blendv_epi8(clear, set, bytes)
#endif

#if TW_SAMPLE_BITS == 8
#define TW_HAVE_BYTE_PRODUCTS
#endif

enum { PACKED_BYTES = sizeof(packed), FLOAT_LANES = PACKED_BYTES / 4 };

/* Covers `count` items in blocks, of which the last overlaps the one before. It leaves `i` at `count`, or at
 * 0 when there is less than a block. */
#define TW_EACH_BLOCK(i, count, block)                                                                       \
    for (; (count) >= (block) && (i) < (count) && ((i) = tw_min(i, (count) - (block)), true); (i) += (block))

/* A byte shuffle for both halves of 32 bytes, whose byte j is `source(j, ...)`; -1 clears it. */
#define TW_FOUR_SOURCES(source, j, ...)                                                                      \
    (char)source(j, __VA_ARGS__), (char)source((j) + 1, __VA_ARGS__), (char)source((j) + 2, __VA_ARGS__),    \
        (char)source((j) + 3, __VA_ARGS__)
#define TW_SHUFFLE(bytes, ...)                                                                               \
    _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(TW_SOURCES(__VA_ARGS__)))
#define TW_SHUFFLE_PACKED(bytes, ...) TW_X86(shuffle_epi8)(bytes, TW_IN_EACH_16(TW_SOURCES(__VA_ARGS__)))
#define TW_SOURCES(...)                                                                                      \
    _mm_setr_epi8(TW_SOURCES_FROM(0, __VA_ARGS__), TW_SOURCES_FROM(4, __VA_ARGS__),                          \
                  TW_SOURCES_FROM(8, __VA_ARGS__), TW_SOURCES_FROM(12, __VA_ARGS__))
#define TW_SOURCES_FROM(j, source, ...) TW_FOUR_SOURCES(source, j, __VA_ARGS__)

TW_INLINE __m256i load_32(const void *from) {
    return _mm256_loadu_si256(from);
}
TW_INLINE void store_32(void *to, __m256i bytes) {
    _mm256_storeu_si256(to, bytes);
}

TW_INLINE __m256i word_pairs(int low, int high) {
    return _mm256_set1_epi32(low | high << 16);
}

TW_INLINE packed load_packed(const void *from) {
    packed bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}
TW_INLINE void store_packed(void *to, packed bytes) {
    memcpy(to, &bytes, sizeof bytes);
}

/* Saturates 32 integers to bytes, in order. */
TW_INLINE __m256i narrow_to_bytes(const __m256i four[4]) {
    const __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32(four[0], four[1]), _mm256_packs_epi32(four[2], four[3]));
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

TW_INLINE floats load_floats(tw_type type, const void *row, ptrdiff_t i) {
    if (type == TW_F32)
        return TW_X86(loadu_ps)((const float *)row + i);
    if (type == TW_U16) {
        half_packed words;
        memcpy(&words, (const uint16_t *)row + i, sizeof words);
        return TW_X86(cvtepi32_ps)(TW_X86(cvtepu16_epi32)(words));
    }
    const void *bytes = (const uint8_t *)row + i;
    return TW_X86(cvtepi32_ps)(
        TW_X86(cvtepu8_epi32)(FLOAT_LANES == 8 ? _mm_loadl_epi64(bytes) : _mm_loadu_si128(bytes)));
}

/* NaN passes the minimum and becomes the lowest integer, which packs to 0. */
TW_INLINE packed round_for_packing(floats values) {
    return TW_X86(cvtps_epi32)(TW_X86(min_ps)(TW_X86(set1_ps)(65535), values));
}

/* Rounds and saturates four registers to the row's type. */
TW_INLINE void store_floats(tw_type type, void *row, ptrdiff_t i, const floats four[4]) {
    packed whole[4];
    for (int k = 0; k < 4; k++) {
        if (type == TW_F32)
            TW_X86(storeu_ps)((float *)row + i + FLOAT_LANES * k, four[k]);
        whole[k] = round_for_packing(four[k]);
    }
    if (type == TW_U8)
        store_packed((uint8_t *)row + i,
                     TW_QUAD_ORDER(TW_X86(packus_epi16)(TW_X86(packs_epi32)(whole[0], whole[1]),
                                                        TW_X86(packs_epi32)(whole[2], whole[3]))));
    for (int k = 0; type == TW_U16 && k < 4; k += 2)
        store_packed((uint16_t *)row + i + FLOAT_LANES * k,
                     TW_PAIR_ORDER(TW_X86(packus_epi32)(whole[k], whole[k + 1])));
}

/* The four bytes at each of eight offsets, which count in `unit` bytes and are not negative. Broadcasts and
 * blends take half the time of the gather instruction on AMD's processors, and on Intel's whose microcode
 * slows it. */
TW_INLINE __m256i gather_8(const void *base, const int offsets[8], size_t unit) {
    __m256 pairs[4];
    for (int k = 0; k < 4; k++) {
        uint64_t two;
        memcpy(&two, offsets + 2 * k, sizeof two);
        float first, second;
        memcpy(&first, (const char *)base + (uint32_t)two * unit, sizeof first);
        memcpy(&second, (const char *)base + (two >> 32) * unit, sizeof second);
        pairs[k] = _mm256_blend_ps(_mm256_set1_ps(first), _mm256_set1_ps(second), 0xAA);
    }
    return _mm256_castps_si256(_mm256_blend_ps(_mm256_blend_ps(pairs[0], pairs[1], 0xCC),
                                               _mm256_blend_ps(pairs[2], pairs[3], 0xCC), 0xF0));
}

#endif
