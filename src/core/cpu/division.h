/* How a segment is cut among threads and into bands, and how many rows its steps keep. */
#ifndef TWINFRAME_CPU_DIVISION_H
#define TWINFRAME_CPU_DIVISION_H

#include "pipeline/steps.h"

typedef struct tw_division {
    int band, threads, strips;
    int lead; /* rows above a strip at which its first band starts, so that no step need run far ahead */
} tw_division;

tw_division tw_divide_segment(const tw_plan *plan, const tw_segment *segment, int threads);
/* Whether only its own segment reads the buffer, so that each thread keeps a ring of its rows. */
bool tw_is_ring(const tw_plan *plan, int buffer);
/* A power of two. */
int tw_ring_rows(const tw_plan *plan, const tw_segment *segment, const tw_step *maker, int band);
bool tw_overflows_cache(const tw_plan *plan, const tw_step *step);

#endif
