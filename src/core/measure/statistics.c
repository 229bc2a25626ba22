#include <twinframe/measure.h>

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

tw_summary tw_summarize(double *samples, int count) {
    if (count <= 0)
        return (tw_summary){0};
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    /* p99 is by nearest rank: a time that was really seen. */
    return (tw_summary){(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[count - 1 - count / 100],
                        count};
}
