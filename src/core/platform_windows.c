#include "platform.h"
#include "platform_threads.h"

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

struct tw_thread {
    HANDLE handle;
    void (*body)(void *);
    void *argument;
};

static DWORD WINAPI enter_thread(void *opaque) {
    const tw_thread *thread = opaque;
    thread->body(thread->argument);
    return 0;
}

tw_thread *tw_thread_start(void (*body)(void *argument), void *argument) {
    tw_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return nullptr;
    *thread = (tw_thread){.body = body, .argument = argument};
    thread->handle = CreateThread(nullptr, 0, enter_thread, thread, 0, nullptr);
    if (thread->handle)
        return thread;
    free(thread);
    return nullptr;
}

void tw_thread_join(tw_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

/* A tw_semaphore is the system's handle itself. */
tw_semaphore *tw_semaphore_create(void) {
    return CreateSemaphoreA(nullptr, 0, MAXLONG, nullptr);
}
void tw_semaphore_destroy(tw_semaphore *semaphore) {
    if (semaphore)
        CloseHandle(semaphore);
}
void tw_semaphore_post(tw_semaphore *semaphore) {
    ReleaseSemaphore(semaphore, 1, nullptr);
}
void tw_semaphore_wait(tw_semaphore *semaphore) {
    WaitForSingleObject(semaphore, INFINITE);
}

int64_t tw_atomic_load(const tw_atomic *atomic) {
    return ReadAcquire64(&atomic->value);
}
void tw_atomic_store(tw_atomic *atomic, int64_t value) {
    InterlockedExchange64(&atomic->value, value);
}
int64_t tw_atomic_add(tw_atomic *atomic, int64_t change) {
    return InterlockedAdd64(&atomic->value, change);
}
bool tw_atomic_replace(tw_atomic *atomic, int64_t expected, int64_t value) {
    return InterlockedCompareExchange64(&atomic->value, value, expected) == expected;
}

void tw_spin(void) {
    YieldProcessor();
}

void tw_yield(void) {
    SwitchToThread();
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
