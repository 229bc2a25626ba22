#include "platform_modules.h"

#include <twinframe/plugin_host.h>

#include <string.h>

static tw_status add_module(tw_context *context, void *module, tw_error *error) {
    void *symbol = tw_library_symbol(module, "twinframe_plugin");
    if (!symbol)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "it is no Twinframe plugin: it exports no function twinframe_plugin");
    const tw_plugin *(*describe)(void) = nullptr;
    memcpy(&describe, &symbol, sizeof symbol);
    return tw_context_add_plugin(context, describe(), error);
}

tw_status tw_context_load_plugin(tw_context *context, const char *path, tw_error *error) {
    void *module = nullptr;
    TW_TRY(tw_module_open(path, &module, error));
    const tw_status status = add_module(context, module, error);
    /* Otherwise the loader would answer with this copy once the file has been mended. */
    if (status != TW_OK)
        tw_module_close(module);
    return status;
}
