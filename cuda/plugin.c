/* The launcher that hands a step to its plugin. */
#include "launch.h"

#include "plugin/step.h"

void tw_cuda_plugin(tw_launch *launch) {
    if (launch->sizing)
        return;
    const tw_plugin_args *args = launch->step->args;
    const tw_plugin_work work =
        tw_plugin_work_for(args, launch->in[0], launch->out, launch->top, launch->bottom);
    launch->result = (cudaError_t)args->plugin->gpu(&work, launch->stream);
}
