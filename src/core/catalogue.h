/* A context's operators: the built-in ones, and then those of plugins. Readers take no lock. */
#ifndef TWINFRAME_CATALOGUE_H
#define TWINFRAME_CATALOGUE_H

#include <twinframe/plugin_host.h>

typedef struct tw_catalogue tw_catalogue;

/* NULL when memory is short. */
tw_catalogue *tw_catalogue_create(void);
void tw_catalogue_destroy(tw_catalogue *catalogue);

int tw_catalogue_count(const tw_catalogue *catalogue);
const tw_operator *tw_catalogue_at(const tw_catalogue *catalogue, int index);
tw_status tw_catalogue_add(tw_catalogue *catalogue, const tw_plugin *plugin, tw_error *error);

#endif
