#include "host_network.h"

#include "cpu/kernels.h"
#include "session.h"
#include "step.h"
#include "text.h"

#include <stdlib.h>

struct tw_host_network {
    tw_prepared prepared;
    tw_session_place place;
    tw_session *session;
};

static void destroy(tw_prepared *prepared) {
    tw_host_network *network = (tw_host_network *)prepared;
    tw_session_destroy(network->session);
    tw_aligned_free(network->place.input);
    tw_aligned_free(network->place.output);
    free(network);
}

tw_status tw_host_network_take(const tw_plan *plan, const tw_step *step, int threads,
                               tw_host_network **network, tw_error *error) {
    const tw_purpose purpose = {((const tw_infer_args *)step->args)->network, threads, -1};
    *network = (tw_host_network *)tw_model_take(&purpose);
    if (*network)
        return TW_OK;
    tw_host_network *made = malloc(sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    *made = (tw_host_network){{purpose, destroy},
                              {tw_aligned_allocate(tw_port_bytes(&purpose.network.input)),
                               tw_aligned_allocate(tw_port_bytes(&purpose.network.output))}};
    const tw_status status = made->place.input && made->place.output
                                 ? tw_session_create(&purpose, made->place, &made->session, error)
                                 : tw_out_of_memory(error);
    if (status == TW_OK)
        *network = made;
    else
        destroy(&made->prepared);
    return tw_infer_blame(plan, step, status, error);
}

void tw_host_network_leave(tw_host_network *network) {
    if (network)
        tw_prepared_release(tw_model_keep(&network->prepared));
}

static void convert(tw_packing p, bool packs) {
    const int count = p.plane.width * p.plane.channels;
    for (int y = 0; y < p.plane.height; y++) {
        if (p.element == TW_ELEMENT_F32 && !p.reordered) {
            float *row = tw_floats_of(&p.plane, y), *packed = (float *)p.tensor + tw_packed_index(&p, 0, y);
            memcpy(packs ? packed : row, packs ? row : packed, sizeof(float) * (size_t)count);
            continue;
        }
        for (int x = 0; x < count; x++)
            packs ? tw_pack_sample(&p, x, y) : tw_unpack_sample(&p, x, y);
    }
}

void tw_infer_frame(tw_work *work) {
    if (tw_is_sizing(work))
        return;
    const tw_infer_args *args = work->step->args;
    tw_host_network *network = work->network;
    /* The session has threads of its own. */
    tw_team_rest(work->team);
    convert(
        (tw_packing){work->in[0], network->place.input, args->network.input.element, args->reordered_input},
        true);
    work->status = tw_session_run(network->session, false, work->error);
    if (work->status == TW_OK)
        convert((tw_packing){work->out, network->place.output, args->network.output.element,
                             args->reordered_output},
                false);
}
