/* Errors are values: a call returns a status and describes a failure in the caller's tw_error. */
#ifndef TWINFRAME_STATUS_H
#define TWINFRAME_STATUS_H

#ifdef __cplusplus
#define TW_BEGIN_DECLARATIONS extern "C" {
#define TW_END_DECLARATIONS }
#else
#define TW_BEGIN_DECLARATIONS
#define TW_END_DECLARATIONS
#endif

#ifdef __GNUC__
#define TW_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TW_PRINTF(text, first)
#endif

TW_BEGIN_DECLARATIONS

typedef enum tw_status {
    TW_OK,
    TW_ERROR_ARGUMENT,    /* the call itself is wrong, such as a view that does not fit the plan */
    TW_ERROR_PIPELINE,    /* the text is wrong, or a stage cannot take its input */
    TW_ERROR_UNAVAILABLE, /* no GPU, driver or library */
    TW_ERROR_UNSUPPORTED, /* the engine lacks a stage */
    TW_ERROR_LIMIT,       /* past a stated limit */
    TW_ERROR_MEMORY,
    TW_ERROR_RUN, /* the run failed: a CUDA error, or pixels that a stage cannot use */
    TW_CANCELLED
} tw_status;

typedef struct tw_error {
    tw_status status;
    int stage;         /* from 0; -1 when no stage is at fault */
    int line, column;  /* in the pipeline text, from 1; 0 when the text is not at fault */
    char message[320]; /* UTF-8, without the position */
} tw_error;

/* Fills `error`, which may be NULL here as everywhere, and returns `status`. */
tw_status tw_fail(tw_error *error, tw_status status, const char *format, ...) TW_PRINTF(3, 4);

/* Returns from the calling function when `call` fails. */
#define TW_TRY(call)                                                                                         \
    do {                                                                                                     \
        const tw_status tw_tried = (call);                                                                   \
        if (tw_tried != TW_OK)                                                                               \
            return tw_tried;                                                                                 \
    } while (0)

TW_END_DECLARATIONS
#endif
