#include "text.h"

#include "platform.h"

#include <string.h>

tw_status tw_fail(tw_error *error, tw_status status, const char *format, ...) {
    if (!error)
        return status;
    /* Composed apart, so that a caller may quote the old message. */
    tw_error fresh = {.status = status, .stage = -1};
    va_list values;
    va_start(values, format);
    tw_write_text(fresh.message, sizeof fresh.message, format, values);
    va_end(values);
    *error = fresh;
    return status;
}

void tw_append(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    tw_write_text(text + used, size - used, format, values);
    va_end(values);
}

const char *tw_list_separator(int index, int count) {
    return index == 0 ? "" : index == count - 1 ? " or " : ", ";
}

tw_status tw_out_of_memory(tw_error *error) {
    tw_fail(error, TW_ERROR_MEMORY, "out of memory");
    return TW_ERROR_MEMORY;
}
