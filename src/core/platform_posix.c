#ifndef _WIN32
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strtod_l and madvise */
#endif
#include "platform.h"
#include "platform_threads.h"

#include <twinframe/measure.h>

#ifndef _WIN32
#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct tw_mutex {
    pthread_mutex_t handle;
};

tw_mutex *tw_mutex_create(void) {
    tw_mutex *mutex = malloc(sizeof *mutex);
    if (mutex)
        pthread_mutex_init(&mutex->handle, nullptr);
    return mutex;
}

void tw_mutex_destroy(tw_mutex *mutex) {
    if (mutex)
        pthread_mutex_destroy(&mutex->handle);
    free(mutex);
}

void tw_mutex_lock(tw_mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}
void tw_mutex_unlock(tw_mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}

struct tw_thread {
    pthread_t handle;
    void (*body)(void *);
    void *argument;
};

static void *enter_thread(void *opaque) {
    const tw_thread *thread = opaque;
    thread->body(thread->argument);
    return nullptr;
}

tw_thread *tw_thread_start(void (*body)(void *argument), void *argument) {
    tw_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return nullptr;
    *thread = (tw_thread){.body = body, .argument = argument};
    if (pthread_create(&thread->handle, nullptr, enter_thread, thread) == 0)
        return thread;
    free(thread);
    return nullptr;
}

void tw_thread_join(tw_thread *thread) {
    pthread_join(thread->handle, nullptr);
    free(thread);
}

struct tw_semaphore {
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    int count;
};

tw_semaphore *tw_semaphore_create(void) {
    tw_semaphore *semaphore = calloc(1, sizeof *semaphore);
    if (semaphore) {
        pthread_mutex_init(&semaphore->mutex, nullptr);
        pthread_cond_init(&semaphore->posted, nullptr);
    }
    return semaphore;
}

void tw_semaphore_destroy(tw_semaphore *semaphore) {
    if (semaphore) {
        pthread_cond_destroy(&semaphore->posted);
        pthread_mutex_destroy(&semaphore->mutex);
    }
    free(semaphore);
}

void tw_semaphore_post(tw_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->mutex);
    semaphore->count++;
    pthread_mutex_unlock(&semaphore->mutex);
    pthread_cond_signal(&semaphore->posted);
}

void tw_semaphore_wait(tw_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->mutex);
    while (semaphore->count == 0)
        pthread_cond_wait(&semaphore->posted, &semaphore->mutex);
    semaphore->count--;
    pthread_mutex_unlock(&semaphore->mutex);
}

int64_t tw_atomic_load(const tw_atomic *atomic) {
    return __atomic_load_n(&atomic->value, __ATOMIC_SEQ_CST);
}
void tw_atomic_store(tw_atomic *atomic, int64_t value) {
    __atomic_store_n(&atomic->value, value, __ATOMIC_SEQ_CST);
}
int64_t tw_atomic_add(tw_atomic *atomic, int64_t change) {
    return __atomic_add_fetch(&atomic->value, change, __ATOMIC_SEQ_CST);
}
bool tw_atomic_replace(tw_atomic *atomic, int64_t expected, int64_t value) {
    return __atomic_compare_exchange_n(&atomic->value, &expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

void tw_spin(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void tw_yield(void) {
    sched_yield();
}

void *tw_aligned_allocate(size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), huge_page = (size_t)2 << 20;
    const size_t alignment = bytes >= huge_page ? huge_page : bytes >= page ? page : 64;
    const size_t whole = tw_align(bytes ? bytes : 1, alignment < page ? alignment : page);
    void *block = nullptr;
    if (posix_memalign(&block, alignment, whole) != 0)
        return nullptr;
#ifdef MADV_HUGEPAGE
    /* A frame's first touch then takes a few page faults, not thousands. */
    if (bytes >= huge_page)
        madvise(block, whole, MADV_HUGEPAGE);
#endif
    return block;
}

void tw_aligned_free(void *block) {
    free(block);
}

void *tw_library_open(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
}
void *tw_library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

double tw_read_number(const char *text, char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

void tw_write_text(char *text, size_t size, const char *format, va_list values) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    (void)vsnprintf(text, size, format, values);
    uselocale(callers);
    freelocale(plain);
}

void tw_sleep_us(int microseconds) {
    usleep((useconds_t)microseconds);
}

size_t tw_cpu_cache_bytes(void) {
#ifdef _SC_LEVEL3_CACHE_SIZE
    const long bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (bytes > 0)
        return (size_t)bytes;
#endif
    return 0;
}

double tw_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}
#endif
