#include "threads.h"

#include <twinframe/engine.h>

#include <omp.h>

int tw_thread_count(int asked) {
    const int count = asked ? asked : omp_get_max_threads();
    return count < TW_MAX_THREADS ? count : TW_MAX_THREADS;
}
