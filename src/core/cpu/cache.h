/* Frames that the processor's cache cannot help with. */
#ifndef TWINFRAME_CPU_CACHE_H
#define TWINFRAME_CPU_CACHE_H

#include <twinframe/image.h>

TW_BEGIN_DECLARATIONS

enum { CACHE_LINE = 64 };

bool tw_exceeds_cache(size_t bytes);

/* Copies rows between two host images of one shape, without first reading the lines that it fills. memcpy
 * does so only for one huge block, and a thread's share of a frame is not that. */
void tw_copy_past_cache(const tw_image *from, const tw_image *to, int top, int bottom);

TW_END_DECLARATIONS

#endif
