#ifndef TWINFRAME_PEERS_BLAME_H
#define TWINFRAME_PEERS_BLAME_H

#include <twinframe/pipeline.h>

/* Points a filled error at a stage. An index past the last stage leaves it as it is. */
static inline void tw_peer_blame(const tw_pipeline *pipeline, int stage, tw_error *error) {
    if (!error || stage >= tw_pipeline_stage_count(pipeline))
        return;
    error->stage = stage;
    error->line = tw_pipeline_stage(pipeline, stage)->line;
    error->column = tw_pipeline_stage(pipeline, stage)->column;
}

#endif
