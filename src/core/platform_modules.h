/* Shared libraries that the user names. tw_library_symbol finds their functions. */
#ifndef TWINFRAME_PLATFORM_MODULES_H
#define TWINFRAME_PLATFORM_MODULES_H

#include "platform.h"

#include <twinframe/status.h>

/* Opens exactly that file, and fails now, not at a later call, if it needs a function that is missing. */
tw_status tw_module_open(const char *path, void **module, tw_error *error);
void tw_module_close(void *module);

#endif
