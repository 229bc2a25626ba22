#include "team.h"

#include "ops/sample.h"
#include "platform_threads.h"

#include <twinframe/measure.h>

#include <stdlib.h>

/* A spin bridges the gap between two segments, or for longer the wait for a job's last part, and is shorter
 * than a scheduler's time slice. Waking a thread is a system call, so each thread wakes only a few before it
 * starts on its own part. */
enum { SPIN_US = 150, YIELD_AFTER_US = 30, LONGEST_SPIN_US = 1000, WAKES_EACH = 2 };

typedef struct member {
    tw_team *team;
    tw_thread *thread; /* the first member is the caller, and has none */
    tw_semaphore *bell;
    tw_atomic is_asleep; /* another thread that clears it must ring the bell */
} member;

struct tw_team {
    /* The job's threads above its unclaimed parts: one word, so that a claim is good for whichever job is
     * current. `job` may be read only while holding a claim. */
    tw_atomic offer;
    tw_atomic unfinished, is_resting, is_ending;
    tw_job job;
    int size;
    member members[];
};

static int unclaimed_parts(int64_t offer) {
    return (int)(offer & INT32_MAX);
}

static bool is_open_to(int64_t offer, int thread) {
    return unclaimed_parts(offer) > 0 && thread < offer >> 32;
}

static bool wake(member *sleeper) {
    if (!tw_atomic_load(&sleeper->is_asleep) || !tw_atomic_replace(&sleeper->is_asleep, true, false))
        return false;
    tw_semaphore_post(sleeper->bell);
    return true;
}

static bool wait_is_over(const tw_team *team, int thread) {
    if (thread == 0)
        return tw_atomic_load(&team->unfinished) == 0;
    return is_open_to(tw_atomic_load(&team->offer), thread) || tw_atomic_load(&team->is_ending);
}

/* The caller waits for the last part, and the others for a part to claim. It may return early. */
static void wait_a_while(tw_team *team, int thread) {
    const double began = tw_now_us();
    double now = began, end = began + SPIN_US;
    while (now < end && !tw_atomic_load(&team->is_resting)) {
        if (wait_is_over(team, thread))
            return;
        if (tw_atomic_load(&team->unfinished) > 0)
            end = fmin(now + SPIN_US, began + LONGEST_SPIN_US);
        /* The system may have woken this thread on the core of the one that it waits for. */
        if (now > began + YIELD_AFTER_US)
            tw_yield();
        else
            tw_spin();
        now = tw_now_us();
    }
    member *own = &team->members[thread];
    tw_atomic_store(&own->is_asleep, true);
    if (!wait_is_over(team, thread) || !tw_atomic_replace(&own->is_asleep, true, false))
        tw_semaphore_wait(own->bell);
}

static void run_part(const tw_job *job, int64_t index, int thread) {
    job->task(job->context, (tw_part){(int)(index * job->items / job->parts),
                                      (int)((index + 1) * job->items / job->parts), thread});
}

static void take_parts(tw_team *team, int thread) {
    for (int64_t offer = 0; is_open_to(offer = tw_atomic_load(&team->offer), thread);) {
        if (!tw_atomic_replace(&team->offer, offer, offer - 1))
            continue;
        const int left = unclaimed_parts(offer) - 1;
        for (int other = 1, wakes = tw_min(left, WAKES_EACH); other < team->job.threads && wakes; other++)
            wakes -= wake(&team->members[other]);
        run_part(&team->job, team->job.parts - 1 - left, thread);
        if (tw_atomic_add(&team->unfinished, -1) == 0)
            wake(&team->members[0]);
    }
}

static void serve(void *argument) {
    const member *own = argument;
    const int thread = (int)(own - own->team->members);
    while (!tw_atomic_load(&own->team->is_ending)) {
        take_parts(own->team, thread);
        wait_a_while(own->team, thread);
    }
}

void tw_team_run(tw_team *team, tw_job job) {
    job.parts = tw_min(job.parts, job.items);
    job.threads = tw_min(tw_min(job.threads, job.parts), team->size);
    if (job.threads <= 1) {
        for (int index = 0; index < job.parts; index++)
            run_part(&job, index, 0);
        return;
    }
    team->job = job;
    tw_atomic_store(&team->is_resting, false);
    tw_atomic_store(&team->unfinished, job.parts);
    tw_atomic_store(&team->offer, (int64_t)job.threads << 32 | job.parts);
    take_parts(team, 0);
    while (!wait_is_over(team, 0))
        wait_a_while(team, 0);
}

void tw_team_rest(tw_team *team) {
    tw_atomic_store(&team->is_resting, true);
}

tw_team *tw_team_create(int threads) {
    tw_team *team = calloc(1, sizeof *team + sizeof(member) * (size_t)threads);
    if (!team)
        return nullptr;
    tw_team_rest(team);
    /* Where the system gives fewer threads, those do all the parts. */
    for (; team->size < threads; team->size++) {
        member *next = &team->members[team->size];
        *next = (member){.team = team, .bell = tw_semaphore_create()};
        if (next->bell && team->size > 0)
            next->thread = tw_thread_start(serve, next);
        if (!next->bell || (team->size > 0 && !next->thread)) {
            tw_semaphore_destroy(next->bell);
            break;
        }
    }
    return team;
}

void tw_team_destroy(tw_team *team) {
    if (!team)
        return;
    tw_atomic_store(&team->is_ending, true);
    for (int i = 1; i < team->size; i++)
        wake(&team->members[i]);
    for (int i = 1; i < team->size; i++)
        tw_thread_join(team->members[i].thread);
    for (int i = 0; i < team->size; i++)
        tw_semaphore_destroy(team->members[i].bell);
    free(team);
}
