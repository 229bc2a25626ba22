#ifndef _WIN32
#define _GNU_SOURCE /* for realpath */
#endif
#include "platform_modules.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

tw_status tw_module_open(const char *path, void **module, tw_error *error) {
    char *whole_path = _fullpath(nullptr, path, 0);
    *module = whole_path ? LoadLibraryExA(whole_path, nullptr, LOAD_WITH_ALTERED_SEARCH_PATH) : nullptr;
    const DWORD code = GetLastError();
    free(whole_path);
    return *module ? TW_OK
                   : tw_fail(error, TW_ERROR_ARGUMENT, "it cannot be loaded: Windows error %lu", code);
}

void tw_module_close(void *module) {
    FreeLibrary(module);
}
#else
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

tw_status tw_module_open(const char *path, void **module, tw_error *error) {
    char *whole_path = realpath(path, nullptr);
    if (!whole_path)
        return tw_fail(error, TW_ERROR_ARGUMENT, "%s", strerror(errno));
    *module = dlopen(whole_path, RTLD_NOW | RTLD_LOCAL);
    if (!*module) {
        /* The caller knows the path, and a long one would crowd out the reason. */
        const char *reason = dlerror();
        const size_t length = strlen(whole_path);
        const bool has_path = strncmp(reason, whole_path, length) == 0 && reason[length] == ':';
        tw_fail(error, TW_ERROR_ARGUMENT, "it cannot be loaded as a shared library: %s",
                has_path ? reason + length + 2 : reason);
    }
    free(whole_path);
    return *module ? TW_OK : TW_ERROR_ARGUMENT;
}

void tw_module_close(void *module) {
    dlclose(module);
}
#endif
