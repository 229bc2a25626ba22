/* A plugin's operator as the planner and the engines see it: one row kernel, which is never fused. */
#ifndef TWINFRAME_PLUGIN_STEP_H
#define TWINFRAME_PLUGIN_STEP_H

#include "pipeline/plane.h"
#include "pipeline/steps.h"

#include <twinframe/plugin.h>

typedef struct tw_hosted_operator {
    tw_operator op; /* first, so that a stage's operator leads here */
    const tw_plugin_operator *plugin;
    char defaults[TW_PLUGIN_PARAMETERS][32];
} tw_hosted_operator;

typedef struct tw_plugin_args {
    const tw_plugin_operator *plugin;
    tw_plugin_stage stage;
} tw_plugin_args;

/* Checks the plugin's description and restates it as an operator, which points into `hosted`. */
tw_status tw_plugin_describe(const tw_plugin_operator *plugin, tw_hosted_operator *hosted, tw_error *error);
tw_status tw_plugin_prepare(struct tw_builder *builder);

tw_plugin_work tw_plugin_work_for(const tw_plugin_args *args, tw_plane in, tw_plane out, int top, int bottom);
/* TW_ERROR_UNSUPPORTED where a step's plugin has no GPU function. */
tw_status tw_plugin_require_gpu(const tw_plan *plan, tw_error *error);

#endif
