#include "arena.h"

#include <stdlib.h>
#include <string.h>

struct tw_arena_block {
    struct tw_arena_block *older;
    long double data[];
};

void *tw_arena_take(tw_arena *arena, size_t bytes) {
    struct tw_arena_block *block = calloc(1, sizeof *block + bytes);
    arena->exhausted |= !block;
    if (!block)
        return nullptr;
    block->older = arena->newest;
    arena->newest = block;
    return block->data;
}

void *tw_arena_copy(tw_arena *arena, const void *data, size_t bytes) {
    void *copy = tw_arena_take(arena, bytes + 1);
    if (copy && bytes)
        memcpy(copy, data, bytes);
    return copy;
}

void *tw_arena_grow(tw_arena *arena, void *items, int count, size_t item_bytes) {
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1))
        return items;
    void *larger = tw_arena_take(arena, (count ? 2 * (size_t)count : 1) * item_bytes);
    if (larger && count)
        memcpy(larger, items, (size_t)count * item_bytes);
    return larger;
}

void tw_arena_free(tw_arena *arena) {
    while (arena->newest) {
        struct tw_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
