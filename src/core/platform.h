/* What the core needs from the operating system. */
#ifndef TWINFRAME_PLATFORM_H
#define TWINFRAME_PLATFORM_H

#include <stdarg.h>
#include <stddef.h>

typedef struct tw_mutex tw_mutex;
tw_mutex *tw_mutex_create(void);
void tw_mutex_destroy(tw_mutex *mutex);
void tw_mutex_lock(tw_mutex *mutex);
void tw_mutex_unlock(tw_mutex *mutex);

/* Large blocks own whole pages, so that they can be pinned. */
void *tw_aligned_allocate(size_t bytes);
void tw_aligned_free(void *block);

void *tw_library_open(const char *file);
void *tw_library_symbol(void *library, const char *name);

/* Numbers use a point in every locale. */
double tw_read_number(const char *text, char **end);
void tw_write_text(char *text, size_t size, const char *format, va_list values);

void tw_sleep_us(int microseconds);
size_t tw_cpu_cache_bytes(void);

static inline size_t tw_align(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
