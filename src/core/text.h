/* Composing messages. */
#ifndef TWINFRAME_TEXT_H
#define TWINFRAME_TEXT_H

#include <twinframe/status.h>

#include <stddef.h>

/* Appends to the string in `text`, and cuts what does not fit. */
void tw_append(char *text, size_t size, const char *format, ...) TW_PRINTF(3, 4);
/* What goes before item `index` in "a, b or c". */
const char *tw_list_separator(int index, int count);
tw_status tw_out_of_memory(tw_error *error);

#endif
