/* Measurements, put into one sentence. */
#include "text.h"

#include <twinframe/measure.h>

#include <math.h>

#define DURATION(microseconds) tw_format_duration(microseconds).text

typedef struct sentence {
    char *text;
    size_t size;
} sentence;

#define SAY(s, ...) tw_append((s).text, (s).size, __VA_ARGS__)

static double median_of(const tw_measurement *m) {
    return m->end_to_end_us.median;
}

static void say_ratio(sentence s, double ratio) {
    SAY(s, "%.*fx as fast", ratio < 9.95, ratio);
}

static void say_times(sentence s, const tw_measurement *a, const tw_measurement *b) {
    SAY(s, " (%s on %s against %s on %s)", DURATION(median_of(a)), a->engine->name, DURATION(median_of(b)),
        b->engine->name);
}

typedef struct stage_group {
    int first, count;
    double share; /* of all stages' time; 0 when they were not timed */
} stage_group;

static stage_group costliest_group(const tw_pipeline *pipeline, const tw_measurement *m) {
    const int stages = pipeline ? tw_pipeline_stage_count(pipeline) : 0;
    stage_group costliest = {0};
    double total = 0, most = 0;
    for (int first = 0, end = 0; first < stages; first = end) {
        while (end < stages && m->stages[end].fused_group == m->stages[first].fused_group)
            end++;
        const double time = m->stages[first].compute_us.median;
        total += time;
        if (time > most) {
            most = time;
            costliest = (stage_group){first, end - first, 0};
        }
    }
    costliest.share = total > 0 ? most / total : 0;
    return costliest;
}

static void say_group(sentence s, const tw_pipeline *pipeline, stage_group group) {
    const tw_operator *op = tw_pipeline_stage(pipeline, group.first)->op;
    int namesakes = 0;
    for (int i = 0; i < tw_pipeline_stage_count(pipeline); i++)
        namesakes += tw_pipeline_stage(pipeline, i)->op == op;
    SAY(s, "%s", op->name);
    if (namesakes > 1)
        SAY(s, " (stage %d)", group.first + 1);
    if (group.count > 3)
        SAY(s, " and the %d stages fused with it", group.count - 1);
    for (int i = 1; group.count <= 3 && i < group.count; i++)
        SAY(s, " + %s", tw_pipeline_stage(pipeline, group.first + i)->op->name);
}

static void say_gpu_cost(sentence s, const tw_pipeline *pipeline, const tw_measurement *gpu) {
    const double transfers = gpu->upload_us.median + gpu->download_us.median;
    const double compute = gpu->compute_us.median, overhead = median_of(gpu) - transfers - compute;
    if (compute < fmax(transfers, overhead)) {
        SAY(s, ", and %s dominate the GPU's time (%s, against %s of compute)",
            transfers >= overhead ? "transfers" : "launches and waiting", DURATION(fmax(transfers, overhead)),
            DURATION(compute));
        return;
    }
    SAY(s, ", and compute dominates the GPU's time (%s", DURATION(compute));
    const stage_group group = costliest_group(pipeline, gpu);
    if (group.share > 0) {
        SAY(s, ", %.0f%% of it in ", 100 * group.share);
        say_group(s, pipeline, group);
    }
    SAY(s, ")");
}

static void say_contest(sentence s, const tw_measurement *gpu, const tw_measurement *cpu) {
    const tw_lead lead = tw_lead_of(gpu->end_to_end_us, cpu->end_to_end_us);
    const double ratio = fmax(median_of(cpu) / median_of(gpu), median_of(gpu) / median_of(cpu));
    if (lead != TW_LEVEL) {
        SAY(s, "The GPU is %s ", lead == TW_FIRST_LEADS ? "worth it here:" : "not worth it here: the CPU is");
        say_ratio(s, ratio);
    } else if (ratio < 1.25) {
        SAY(s, "The GPU gains little here: it is about level with the CPU");
    } else {
        SAY(s, "Too noisy to tell whether the GPU is worth it: its times overlap the CPU's");
    }
    SAY(s, " end to end");
    say_times(s, gpu, cpu);
}

static void say_why_no_gpu(sentence s, const tw_measurement *measurements, int count) {
    SAY(s, "No GPU was measured");
    for (int i = 0; i < count; i++)
        if (measurements[i].engine->memory == TW_DEVICE && measurements[i].failure.status != TW_OK) {
            SAY(s, " (%s)", measurements[i].failure.message);
            return;
        }
}

static void say_cpu_alone(sentence s, const tw_pipeline *pipeline, const tw_measurement *measurements,
                          int count, const tw_measurement *fastest) {
    const tw_measurement *second = nullptr;
    for (int i = 0; i < count; i++) {
        const tw_measurement *m = tw_champion(&measurements[i], 1, TW_HOST);
        if (m && m != fastest && (!second || median_of(m) < median_of(second)))
            second = m;
    }
    SAY(s, "; %s ", fastest->engine->name);
    if (!second) {
        SAY(s, "takes %s", DURATION(median_of(fastest)));
    } else if (tw_lead_of(fastest->end_to_end_us, second->end_to_end_us) == TW_LEVEL) {
        SAY(s, "has no clear lead over %s", second->engine->name);
    } else {
        SAY(s, "is ");
        say_ratio(s, median_of(second) / median_of(fastest));
        SAY(s, " as %s", second->engine->name);
    }
    if (second)
        SAY(s, " (%s against %s)", DURATION(median_of(fastest)), DURATION(median_of(second)));
    const stage_group group = costliest_group(pipeline, fastest);
    if (group.share > 0 && group.count < tw_pipeline_stage_count(pipeline)) {
        SAY(s, ", and spends %.0f%% of its time in ", 100 * group.share);
        say_group(s, pipeline, group);
    }
}

void tw_verdict(const tw_pipeline *pipeline, const tw_measurement *measurements, int count, char *text,
                size_t size) {
    if (size == 0)
        return;
    text[0] = '\0';
    const sentence s = {text, size};
    const tw_measurement *gpu = tw_champion(measurements, count, TW_DEVICE);
    const tw_measurement *cpu = tw_champion(measurements, count, TW_HOST);
    if (!gpu) {
        say_why_no_gpu(s, measurements, count);
        if (cpu)
            say_cpu_alone(s, pipeline, measurements, count, cpu);
        SAY(s, "%s.", cpu ? "" : ", and no CPU engine either");
        return;
    }
    if (cpu)
        say_contest(s, gpu, cpu);
    else
        SAY(s, "No CPU engine was measured to compare with; %s takes %s end to end", gpu->engine->name,
            DURATION(median_of(gpu)));
    say_gpu_cost(s, pipeline, gpu);
    /* More than rounding: a plugin's kernel, say, can be fast because it is wrong. */
    if (gpu->difference.largest > 0.01)
        SAY(s, "; but its result differs from cpu's by up to %g", gpu->difference.largest);
    SAY(s, ".");
}
