/* Who leads, and at what size the lead changes. */
#include <twinframe/measure.h>

#include <math.h>
#include <string.h>

/* Within this ratio, the next run could tell the other way. */
static const double even_ratio = 1.1;

static bool beats(tw_summary winner, tw_summary loser) {
    return loser.median >= even_ratio * winner.median && loser.p25 > winner.p75;
}

tw_lead tw_lead_of(tw_summary first, tw_summary second) {
    if (first.count <= 0 || second.count <= 0)
        return TW_NO_CONTEST;
    return beats(first, second) ? TW_FIRST_LEADS : beats(second, first) ? TW_SECOND_LEADS : TW_LEVEL;
}

const tw_measurement *tw_champion(const tw_measurement *measurements, int count, tw_memory side) {
    const tw_measurement *best = nullptr;
    for (int i = 0; i < count; i++) {
        const tw_measurement *m = &measurements[i];
        if (m->engine->memory != side || m->failure.status != TW_OK || m->end_to_end_us.count <= 0)
            continue;
        /* A peer on the GPU makes no promise of the same result. */
        if (strcmp(m->engine->name, tw_cuda_engine()->name) == 0)
            return m;
        if (!best || m->end_to_end_us.median < best->end_to_end_us.median)
            best = m;
    }
    return best;
}

static double log_ratio(const tw_duel *duel) {
    return log(duel->first.median / duel->second.median);
}

/* Level duels in between may cross back and forth: the answer is the middle of those meetings. */
static double meeting_pixels(const tw_duel *from, const tw_duel *to) {
    double sum = 0;
    int meetings = 0;
    for (const tw_duel *last = from, *next = from + 1; next <= to; next++) {
        if (tw_lead_of(next->first, next->second) == TW_NO_CONTEST)
            continue;
        const double before = log_ratio(last), after = log_ratio(next);
        if ((before < 0) != (after < 0)) {
            sum += log(last->pixels) + before / (before - after) * log(next->pixels / last->pixels);
            meetings++;
        }
        last = next;
    }
    return exp(sum / meetings);
}

int tw_find_crossings(const tw_duel *duels, int count, tw_crossing *crossings) {
    int found = 0, held_at = 0;
    tw_lead held = TW_LEVEL;
    for (int i = 0; i < count; i++) {
        const tw_lead lead = tw_lead_of(duels[i].first, duels[i].second);
        if (lead != TW_FIRST_LEADS && lead != TW_SECOND_LEADS)
            continue;
        if (held != TW_LEVEL && lead != held)
            crossings[found++] = (tw_crossing){meeting_pixels(&duels[held_at], &duels[i]), held_at, i};
        held = lead;
        held_at = i;
    }
    return found;
}
