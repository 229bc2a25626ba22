/* A runner's threads. The caller works too, and never waits for a thread that has claimed nothing, so a
 * core that is busy with something else costs a run only that core. */
#ifndef TWINFRAME_CPU_TEAM_H
#define TWINFRAME_CPU_TEAM_H

typedef struct tw_team tw_team;

typedef struct tw_part {
    int first, end; /* its items */
    int thread;     /* below the job's `threads`; no two parts that run at once have the same */
} tw_part;

typedef void tw_task(void *context, tw_part part);

typedef struct tw_job {
    tw_task *task;
    void *context;
    int items, parts; /* the items are cut evenly, and no part is empty */
    int threads;      /* the most that may take part */
} tw_job;

/* `threads` counts the caller. NULL when memory is short. */
tw_team *tw_team_create(int threads);
void tw_team_destroy(tw_team *team);
/* Returns when every part is done. */
void tw_team_run(tw_team *team, tw_job job);
/* Idle threads go to sleep now, without their short spin. */
void tw_team_rest(tw_team *team);

#endif
