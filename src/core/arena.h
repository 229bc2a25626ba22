/* Blocks that are freed together. */
#ifndef TWINFRAME_ARENA_H
#define TWINFRAME_ARENA_H

#include <stddef.h>

typedef struct tw_arena {
    struct tw_arena_block *newest;
    bool exhausted; /* some request has failed, so that one check can serve many */
} tw_arena;

/* Zeroed and aligned for any type; NULL when memory is short. */
void *tw_arena_take(tw_arena *arena, size_t bytes);
#define TW_ARENA_ARRAY(arena, type, count) ((type *)tw_arena_take(arena, sizeof(type) * (size_t)(count)))
/* The copy is followed by a zero byte. */
void *tw_arena_copy(tw_arena *arena, const void *data, size_t bytes);
/* Gives a list of `count` items room for one more, moving it if need be; NULL when memory is short. */
void *tw_arena_grow(tw_arena *arena, void *items, int count, size_t item_bytes);
void tw_arena_free(tw_arena *arena);

#endif
