#ifndef _WIN32
#define _GNU_SOURCE /* for setenv */
#endif
#include <twinframe/network.h>

#ifdef TW_HAVE_ONNXRUNTIME
#include "runtime.h"

#include "platform_modules.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* The first that tells which provider has which node. */
enum { OLDEST_MINOR_VERSION = 24 };

#ifdef _WIN32
#define LIBRARY "onnxruntime.dll"
#define CUDNN "cudnn64_9.dll"
#else
#define LIBRARY "libonnxruntime.so.1"
#define CUDNN "libcudnn.so.9"
#endif

/* Never closed, so the system's loader keeps one copy. */
static tw_status open_library(void **library, tw_error *error) {
#ifndef _WIN32
    /* Later releases report to their makers over the network from the moment they start. */
    if (!getenv("ORT_DISABLE_TELEMETRY"))
        setenv("ORT_DISABLE_TELEMETRY", "1", 0);
#endif
    const char *chosen = getenv("TWINFRAME_ONNXRUNTIME");
    if (chosen && *chosen) {
        tw_error cause;
        return tw_module_open(chosen, library, &cause) == TW_OK
                   ? TW_OK
                   : tw_fail(error, TW_ERROR_UNAVAILABLE,
                             "ONNX Runtime is not at TWINFRAME_ONNXRUNTIME, %s: %s", chosen, cause.message);
    }
    *library = tw_library_open(TW_ONNXRUNTIME_FOLDER "/" LIBRARY);
    if (!*library)
        *library = tw_library_open(LIBRARY);
    return *library ? TW_OK
                    : tw_fail(error, TW_ERROR_UNAVAILABLE,
                              "ONNX Runtime cannot be loaded: run scripts/fetch-onnxruntime, or set "
                              "TWINFRAME_ONNXRUNTIME to the path of " LIBRARY);
}

static void ORT_API_CALL stay_silent(void *user, OrtLoggingLevel level, const char *category, const char *id,
                                     const char *place, const char *text) {
    (void)user, (void)level, (void)category, (void)id, (void)place, (void)text;
}

tw_status tw_runtime_load(tw_runtime *runtime, tw_error *error) {
    void *library = nullptr;
    TW_TRY(open_library(&library, error));
    void *symbol = tw_library_symbol(library, "OrtGetApiBase");
    if (!symbol)
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "the library that was loaded as ONNX Runtime is another");
    const OrtApiBase *(ORT_API_CALL * get_base)(void) = nullptr;
    memcpy(&get_base, &symbol, sizeof symbol);
    const char *version = get_base()->GetVersionString();
    /* Asked for a version that it lacks, it would print. */
    const bool is_old =
        strncmp(version, "1.", 2) == 0 && strtol(version + 2, nullptr, 10) < OLDEST_MINOR_VERSION;
    const OrtApi *api = is_old ? nullptr : get_base()->GetApi(OLDEST_MINOR_VERSION);
    if (!api)
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "ONNX Runtime %s is installed, and 1.%d or later is needed", version,
                       OLDEST_MINOR_VERSION);
    *runtime = (tw_runtime){api, nullptr, version};
    /* Every call gives the process's one environment. */
    TW_ORT_TRY(CreateEnvWithCustomLogger(stay_silent, nullptr, ORT_LOGGING_LEVEL_FATAL, "twinframe",
                                         &runtime->environment));
    return tw_runtime_status(api, api->DisableTelemetryEvents(runtime->environment), error);
}

static const char *after_last(const char *text, const char *mark) {
    for (const char *found; (found = strstr(text, mark)) && found[strlen(mark)];)
        text = found + strlen(mark);
    return text;
}

/* Past "123 name " or "123 type space::name(parameters) const ". */
static const char *after_function(const char *text) {
    const char *name = text + strcspn(text, " "), *scope = strstr(name, "::"), *end = strchr(name, '(');
    if (!scope || !end || end < scope)
        end = *name ? name + 1 + strcspn(name + 1, " ") : name;
    for (int depth = 0; *end == '(' || (*end && depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    end += strncmp(end, " const ", 7) == 0 ? 6 : 0;
    return end + (*end == ' ');
}

/* Its messages begin with the places in its own source that they have passed through. */
static const char *without_sources(const char *message) {
    const char *line = after_last(after_last(message, ".cc:"), ".h:");
    message = line == message ? message : after_function(line);
    static const char *const marks[] = {
        " was false. ", "Status Message: ", "with error: ", " : FAIL : ", " : INVALID_ARGUMENT : "};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        message = after_last(message, marks[i]);
    return message;
}

tw_status tw_runtime_status(const OrtApi *api, OrtStatus *result, tw_error *error) {
    if (!result)
        return TW_OK;
    const char *message = api->GetErrorMessage(result);
    const bool lacks_operator = api->GetErrorCode(result) == ORT_NOT_IMPLEMENTED ||
                                strstr(message, "No Op registered") || strstr(message, "not a registered");
    const bool lacks_memory = strstr(message, "Failed to allocate") || strstr(message, "out of memory");
    const tw_status status = lacks_operator ? TW_ERROR_UNSUPPORTED
                             : lacks_memory ? TW_ERROR_MEMORY
                                            : TW_ERROR_RUN;
    message = without_sources(message);
    const char *details = strstr(message, " ; GPU=");
    tw_fail(error, status, "ONNX Runtime %s: %.*s",
            lacks_operator ? "lacks an operator of the model" : "cannot run the model",
            details ? (int)(details - message) : (int)strcspn(message, "\n"), message);
    api->ReleaseStatus(result);
    return status;
}

static tw_status list_providers(const OrtApi *api, char *text, size_t size, tw_error *error) {
    char **names = nullptr;
    int count = 0;
    TW_ORT_TRY(GetAvailableProviders(&names, &count));
    text[0] = '\0';
    for (int i = 0; i < count; i++) {
        const char *ending = strstr(names[i], "ExecutionProvider");
        tw_append(text, size, "%s%.*s", i ? ", " : "",
                  (int)(ending ? (size_t)(ending - names[i]) : strlen(names[i])), names[i]);
    }
    return tw_runtime_status(api, api->ReleaseAvailableProviders(names, count), error);
}

static const char *cut_at(char **rest, const char *separator) {
    char *word = *rest, *end = word + strcspn(word, separator);
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static tw_status add_cuda(const OrtApi *api, OrtSessionOptions *options, OrtCUDAProviderOptionsV2 **cuda,
                          tw_cuda_choices choices, tw_error *error) {
    /* Of two settings with one key, the later holds. */
    enum { MOST_SETTINGS = 32 };
    const char *own = getenv("TWINFRAME_CUDA_PROVIDER"), *keys[MOST_SETTINGS], *values[MOST_SETTINGS];
    char text[1024] = "";
    tw_append(text, sizeof text, "device_id=%d,use_tf32=%d,prefer_nhwc=%d,%s", choices.gpu, !choices.exact,
              choices.interleaves, own ? own : "");
    size_t count = 0;
    for (char *rest = text; *rest && count < MOST_SETTINGS; count++) {
        keys[count] = cut_at(&rest, "=");
        values[count] = cut_at(&rest, ",");
    }
    TW_ORT_TRY(CreateCUDAProviderOptions(cuda));
    TW_ORT_TRY(UpdateCUDAProviderOptions(*cuda, keys, values, count));
    if (choices.stream)
        TW_ORT_TRY(UpdateCUDAProviderOptionsWithValue(*cuda, "user_compute_stream", choices.stream));
    return tw_runtime_status(api, api->SessionOptionsAppendExecutionProvider_CUDA_V2(options, *cuda), error);
}

tw_status tw_runtime_use_cuda(const OrtApi *api, OrtSessionOptions *options, tw_cuda_choices choices,
                              tw_error *error) {
    tw_onnx_runtime runtime;
    TW_TRY(list_providers(api, runtime.providers, sizeof runtime.providers, error));
    if (!strstr(runtime.providers, "CUDA"))
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "this ONNX Runtime has no CUDA provider: run \"scripts/fetch-onnxruntime gpu\"");
    if (!tw_library_open(CUDNN))
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "ONNX Runtime needs cuDNN 9 on the GPU, and " CUDNN
                       " cannot be loaded: install it, or add its folder to the library path");
    OrtCUDAProviderOptionsV2 *cuda = nullptr;
    tw_error cause;
    const tw_status status = add_cuda(api, options, &cuda, choices, &cause);
    if (cuda)
        api->ReleaseCUDAProviderOptions(cuda);
    if (status == TW_OK)
        return TW_OK;
    return tw_fail(error, TW_ERROR_UNAVAILABLE, "ONNX Runtime's CUDA provider did not start%s",
                   strchr(cause.message, ':'));
}

tw_status tw_onnx_runtime_describe(tw_onnx_runtime *runtime, tw_error *error) {
    tw_runtime loaded = {nullptr};
    *runtime = (tw_onnx_runtime){"", ""};
    TW_TRY(tw_runtime_load(&loaded, error));
    tw_append(runtime->version, sizeof runtime->version, "%s", loaded.version);
    return list_providers(loaded.api, runtime->providers, sizeof runtime->providers, error);
}

tw_status tw_onnx_runtime_check_cuda(tw_error *error) {
    tw_runtime loaded = {nullptr};
    TW_TRY(tw_runtime_load(&loaded, error));
    const OrtApi *api = loaded.api;
    OrtSessionOptions *options = nullptr;
    TW_ORT_TRY(CreateSessionOptions(&options));
    const tw_status status = tw_runtime_use_cuda(api, options, (tw_cuda_choices){0}, error);
    api->ReleaseSessionOptions(options);
    return status;
}
#endif
