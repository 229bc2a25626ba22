#include "catalogue.h"

#include "platform.h"
#include "platform_threads.h"
#include "plugin/step.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define TW_DECLARE(name) extern const tw_operator tw_##name##_operator;
TW_OPERATORS(TW_DECLARE)

#define TW_ADDRESS(name) &tw_##name##_operator,
static const tw_operator *const built_in[] = {TW_OPERATORS(TW_ADDRESS)};
enum { BUILT_IN_COUNT = sizeof built_in / sizeof(const tw_operator *) };

struct tw_catalogue {
    tw_mutex *adding;
    tw_arena arena;
    tw_atomic hosted_count; /* rises only when the new entries are complete */
    tw_hosted_operator *hosted[TW_MAX_PLUGIN_OPERATORS];
};

tw_catalogue *tw_catalogue_create(void) {
    tw_catalogue *catalogue = calloc(1, sizeof *catalogue);
    if (!catalogue)
        return nullptr;
    catalogue->adding = tw_mutex_create();
    if (catalogue->adding)
        return catalogue;
    free(catalogue);
    return nullptr;
}

void tw_catalogue_destroy(tw_catalogue *catalogue) {
    if (!catalogue)
        return;
    tw_mutex_destroy(catalogue->adding);
    tw_arena_free(&catalogue->arena);
    free(catalogue);
}

int tw_catalogue_count(const tw_catalogue *catalogue) {
    return BUILT_IN_COUNT + (int)tw_atomic_load(&catalogue->hosted_count);
}

const tw_operator *tw_catalogue_at(const tw_catalogue *catalogue, int index) {
    return index < BUILT_IN_COUNT ? built_in[index] : &catalogue->hosted[index - BUILT_IN_COUNT]->op;
}

static tw_status host(tw_catalogue *catalogue, int place, const tw_plugin_operator *plugin, tw_error *error) {
    tw_hosted_operator *hosted = TW_ARENA_ARRAY(&catalogue->arena, tw_hosted_operator, 1);
    if (!hosted)
        return tw_out_of_memory(error);
    TW_TRY(tw_plugin_describe(plugin, hosted, error));
    for (int i = 0; i < BUILT_IN_COUNT + place; i++)
        if (strcmp(tw_catalogue_at(catalogue, i)->name, plugin->name) == 0)
            return tw_fail(error, TW_ERROR_ARGUMENT, "there already is an operator named %s", plugin->name);
    catalogue->hosted[place] = hosted;
    return TW_OK;
}

static tw_status add_locked(tw_catalogue *catalogue, const tw_plugin *plugin, tw_error *error) {
    const int count = (int)tw_atomic_load(&catalogue->hosted_count);
    for (int i = 0; i < count; i++)
        if (catalogue->hosted[i]->plugin == plugin->operators)
            return TW_OK;
    if (plugin->operator_count > TW_MAX_PLUGIN_OPERATORS - count)
        return tw_fail(error, TW_ERROR_LIMIT, "plugins may add %d operators in all", TW_MAX_PLUGIN_OPERATORS);
    for (int i = 0; i < plugin->operator_count; i++)
        TW_TRY(host(catalogue, count + i, &plugin->operators[i], error));
    tw_atomic_add(&catalogue->hosted_count, plugin->operator_count);
    return TW_OK;
}

tw_status tw_catalogue_add(tw_catalogue *catalogue, const tw_plugin *plugin, tw_error *error) {
    if (plugin && plugin->version != TW_PLUGIN_VERSION)
        return tw_fail(
            error, TW_ERROR_ARGUMENT,
            "it was built for version %d of the plugin interface, and this is version %d: build it "
            "again with this Twinframe's headers",
            plugin->version, TW_PLUGIN_VERSION);
    if (!plugin || !plugin->operators || plugin->operator_count < 1)
        return tw_fail(error, TW_ERROR_ARGUMENT, "it describes no operator");
    tw_mutex_lock(catalogue->adding);
    const tw_status status = add_locked(catalogue, plugin, error);
    tw_mutex_unlock(catalogue->adding);
    return status;
}
