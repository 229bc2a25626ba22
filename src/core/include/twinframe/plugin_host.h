/* Adding plugins' operators to a context. It is safe while other threads use the context: operators keep
 * their places and addresses, and new ones follow them. Of one plugin, all are added or none. */
#ifndef TWINFRAME_PLUGIN_HOST_H
#define TWINFRAME_PLUGIN_HOST_H

#include "context.h"
#include "plugin.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_PLUGIN_OPERATORS = 256 };

/* Runs the library's code, so name only one that you trust. `path` is a file's, and is never searched for.
 * The library stays loaded until the process ends, and loading it again changes nothing. */
tw_status tw_context_load_plugin(tw_context *context, const char *path, tw_error *error);
/* The same for operators that are part of your program. They must outlive the context. */
tw_status tw_context_add_plugin(tw_context *context, const tw_plugin *plugin, tw_error *error);

bool tw_operator_is_from_plugin(const tw_operator *op);

TW_END_DECLARATIONS
#endif
