#include "platform.h"

#include <twinframe/measure.h>

#ifdef _WIN32
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

struct tw_mutex {
    SRWLOCK handle;
};

tw_mutex *tw_mutex_create(void) {
    return calloc(1, sizeof(tw_mutex));
}
void tw_mutex_destroy(tw_mutex *mutex) {
    free(mutex);
}
void tw_mutex_lock(tw_mutex *mutex) {
    AcquireSRWLockExclusive(&mutex->handle);
}
void tw_mutex_unlock(tw_mutex *mutex) {
    ReleaseSRWLockExclusive(&mutex->handle);
}

void *tw_aligned_allocate(size_t bytes) {
    const size_t alignment = bytes >= 4096 ? 4096 : 64;
    return _aligned_malloc(tw_align(bytes ? bytes : 1, alignment), alignment);
}

void tw_aligned_free(void *block) {
    _aligned_free(block);
}

void *tw_library_open(const char *file) {
    return LoadLibraryA(file);
}
void *tw_library_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

double tw_read_number(const char *text, char **end) {
    _locale_t plain = _create_locale(LC_ALL, "C");
    const double number = _strtod_l(text, end, plain);
    _free_locale(plain);
    return number;
}

void tw_write_text(char *text, size_t size, const char *format, va_list values) {
    _locale_t plain = _create_locale(LC_ALL, "C");
    _vsnprintf_s_l(text, size, _TRUNCATE, format, plain, values);
    _free_locale(plain);
}

void tw_sleep_us(int microseconds) {
    Sleep((DWORD)(microseconds + 999) / 1000);
}
size_t tw_cpu_cache_bytes(void) {
    return 0;
}

double tw_now_us(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart * 1e6 / (double)rate.QuadPart;
}
#endif
