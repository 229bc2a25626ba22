/* How many threads an engine gets, and OpenMP's threads, which the cuda engine copies with. */
#ifndef TWINFRAME_CPU_THREADS_H
#define TWINFRAME_CPU_THREADS_H

/* 0 asks for every core. */
int tw_thread_count(int asked);
/* An engine's `rest`: the calling thread's team stops spinning. */
void tw_rest_threads(void *state);

#endif
