/* The host's side of a runner's ferries. */
#ifndef TWINFRAME_CUDA_FERRY_SERVICE_H
#define TWINFRAME_CUDA_FERRY_SERVICE_H

#include "ferry.h"
#include "program.h"
#include "transfer.h"

typedef struct tw_ferry_service {
    const tw_program *program;
    const tw_transfer *up, *down;
    int *rows; /* of the frame, that the plan reads; NULL for all */
    int row_count;

    /* Made for the first frame that is ferried. The list of rows follows the log. */
    tw_ferry_log *log;
    tw_ferry_times *times;
} tw_ferry_service;

/* `service` starts zeroed, and is to be destroyed even if this fails. */
tw_status tw_ferry_service_create(tw_ferry_service *service, tw_program *program, const tw_transfer *up,
                                  const tw_transfer *down, tw_error *error);
void tw_ferry_service_destroy(tw_ferry_service *service);

/* Whether ferries would be quicker than the copy engines. */
bool tw_ferry_service_pays(const tw_ferry_service *service, const tw_image *input, const tw_image *output);

/* The program's launches go between the first two. */
tw_status tw_ferry_service_upload(tw_ferry_service *service, tw_error *error);
tw_status tw_ferry_service_download(const tw_ferry_service *service, tw_error *error);
tw_status tw_ferry_service_finish(const tw_ferry_service *service, tw_report *report, tw_error *error);

#endif
