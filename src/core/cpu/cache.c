#include "cache.h"

#include "platform.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A server reports a cache that is split among groups of cores, or shared with other machines. */
bool tw_exceeds_cache(size_t bytes) {
    const size_t most_to_count_on = 32 << 20, cache = tw_cpu_cache_bytes();
    return bytes > most_to_count_on || (cache && bytes > cache);
}

static void copy_row(char *to, const char *from, size_t bytes) {
    size_t done = 0;
#ifdef __SSE2__
    const size_t head = -(uintptr_t)to % CACHE_LINE;
    if (head + CACHE_LINE <= bytes) {
        memcpy(to, from, head);
        for (done = head; done + CACHE_LINE <= bytes; done += CACHE_LINE)
            for (size_t i = done; i < done + CACHE_LINE; i += sizeof(__m128i))
                _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
    }
#endif
    memcpy(to + done, from + done, bytes - done);
}

void tw_copy_past_cache(const tw_image *from, const tw_image *to, int top, int bottom) {
    const size_t row_bytes = tw_shape_row_bytes(from->shape);
    for (int y = top; y < bottom; y++)
        copy_row(tw_image_row(to, y), tw_image_row(from, y), row_bytes);
#ifdef __SSE2__
    _mm_sfence();
#endif
}
