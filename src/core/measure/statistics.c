#include "text.h"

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
                        count, samples[count / 4], samples[count - 1 - count / 4]};
}

tw_duration tw_format_duration(double microseconds) {
    static const char *const units[] = {"\xC2\xB5s", "ms", "s"};
    double value = microseconds;
    int unit = 0;
    for (; unit < 2 && value >= 999.5; unit++)
        value /= 1000;
    tw_duration duration = {""};
    tw_append(duration.text, sizeof duration.text, "%.*f %s", (value < 9.995) + (value < 99.95), value,
              units[unit]);
    return duration;
}
