#include "text.h"

#include <twinframe/measure.h>

#include <string.h>

/* Within this ratio, the next run could tell the other way. */
static const double even_ratio = 1.1;

static void append_time(char *text, size_t size, double microseconds) {
    if (microseconds < 1000)
        tw_append(text, size, "%.0f \xC2\xB5s", microseconds);
    else
        tw_append(text, size, "%.*f ms",
                  microseconds < 1e4   ? 2
                  : microseconds < 1e5 ? 1
                                       : 0,
                  microseconds / 1000);
}

static void append_engine(char *text, size_t size, const tw_measurement *measured) {
    append_time(text, size, measured->end_to_end_us.median);
    tw_append(text, size, " on %s", measured->engine->name);
}

static void append_comparison(char *text, size_t size, const tw_measurement *gpu, const tw_measurement *cpu) {
    const double speed_up = cpu->end_to_end_us.median / gpu->end_to_end_us.median;
    if (speed_up >= even_ratio)
        tw_append(text, size, "The GPU is worth it here: %.1fx as fast end to end (", speed_up);
    else if (speed_up <= 1 / even_ratio)
        tw_append(text, size, "The GPU is not worth it here: the CPU is %.1fx as fast end to end (",
                  1 / speed_up);
    else
        tw_append(text, size, "The GPU gains little here: it is about level with the CPU end to end (");
    append_engine(text, size, gpu);
    tw_append(text, size, " against ");
    append_engine(text, size, cpu);
    const bool computes = 2 * gpu->compute_us.median > gpu->end_to_end_us.median;
    tw_append(text, size, "), and most of the GPU's time is %s.",
              computes ? "compute" : "transfers and launches");
}

void tw_verdict(const tw_measurement *measurements, int count, char *text, size_t size) {
    const tw_measurement *gpu = NULL, *cpu = NULL;
    for (const tw_measurement *m = measurements; m < measurements + count; m++) {
        if (strcmp(m->engine->name, tw_cuda_engine()->name) == 0)
            gpu = m;
        else if (m->engine->memory == TW_HOST && m->failure.status == TW_OK && m->end_to_end_us.count > 0 &&
                 (!cpu || m->end_to_end_us.median < cpu->end_to_end_us.median))
            cpu = m;
    }
    if (size == 0)
        return;
    text[0] = '\0';
    if (gpu && gpu->failure.status == TW_OK && gpu->end_to_end_us.count > 0 && cpu) {
        append_comparison(text, size, gpu, cpu);
        return;
    }
    tw_append(text, size, "No verdict: ");
    if (gpu && gpu->failure.status != TW_OK)
        tw_append(text, size, "the GPU did not run (%s)", gpu->failure.message);
    else
        tw_append(text, size, "it needs cuda and a CPU engine, both measured end to end");
    if (cpu) {
        tw_append(text, size, "; the CPU takes ");
        append_engine(text, size, cpu);
    }
    tw_append(text, size, ".");
}
