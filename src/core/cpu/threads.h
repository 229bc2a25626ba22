/* How many threads an engine gets. */
#ifndef TWINFRAME_CPU_THREADS_H
#define TWINFRAME_CPU_THREADS_H

/* 0 asks for every core that the process may use, or for OMP_NUM_THREADS. */
int tw_thread_count(int asked);

#endif
