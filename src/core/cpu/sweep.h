/* How a loop passes along a row. */
#ifndef TWINFRAME_CPU_SWEEP_H
#define TWINFRAME_CPU_SWEEP_H

#include "cache.h"
#include "ops/sample.h"

#include <stddef.h>

/* Before a loop whose output overlaps none of its inputs. It spares the compiler's checks at run time, of
 * which it would make only so many before giving up on vectors. */
#if defined(__GNUC__) && !defined(__clang__)
#define TW_INDEPENDENT _Pragma("GCC ivdep")
#else
#define TW_INDEPENDENT
#endif

enum { BLOCK = 64 };

/* Asks for `count` samples of a row, from sample `i`. */
TW_INLINE void fetch_samples(const void *row, ptrdiff_t i, int count) {
#ifdef __GNUC__
    for (int k = 0; k < count; k += CACHE_LINE / (int)sizeof(sample))
        __builtin_prefetch((const sample *)row + i + k);
#else
    (void)row, (void)i, (void)count;
#endif
}

/* Runs the statement for each `i` below `count`, and for some twice: the last block overlaps the one before,
 * so that no scalar tail is left. On the way it fetches the row `ahead`, which a later pass needs. Memory
 * would otherwise stand idle during a pass that works in the cache. */
#define TW_SWEEP(count, ahead, ...) TW_SWEEP_FETCHING(count, fetch_samples(ahead, block, BLOCK), __VA_ARGS__)

/* `fetching` runs before the BLOCK items from `block`. */
#define TW_SWEEP_FETCHING(count, fetching, ...)                                                              \
    do {                                                                                                     \
        const ptrdiff_t last_block = (ptrdiff_t)(count) - BLOCK;                                             \
        for (ptrdiff_t block = 0; last_block >= 0 && block < last_block + BLOCK; block += BLOCK) {           \
            block = block < last_block ? block : last_block;                                                 \
            fetching;                                                                                        \
            TW_INDEPENDENT                                                                                   \
            for (ptrdiff_t i = block; i < block + BLOCK; i++) {                                              \
                __VA_ARGS__;                                                                                 \
            }                                                                                                \
        }                                                                                                    \
        /* Volatile, so that the compiler makes no second vector loop for such short rows. */                \
        for (volatile ptrdiff_t to_go = last_block < 0 ? (count) : 0; to_go > 0; to_go--) {                  \
            const ptrdiff_t i = (count) - to_go;                                                             \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
    } while (0)

#endif
