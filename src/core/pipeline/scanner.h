/* Pipeline text, cut into words and separators. */
#ifndef TWINFRAME_SCANNER_H
#define TWINFRAME_SCANNER_H

#include <twinframe/pipeline.h>

typedef struct tw_scanner {
    const char *text; /* followed by a zero byte */
    int length, offset;
    tw_error *error;
} tw_scanner;

/* Refuses what is not text, and passes over a byte-order mark. */
tw_status tw_scan_start(tw_scanner *scanner);
/* Passes over blanks and a comment, and returns the next byte: 0 at the end. */
char tw_scan_peek(tw_scanner *scanner);
bool tw_scan_at_stage_end(tw_scanner *scanner);
/* Takes `symbol` if it comes next. */
bool tw_scan_take(tw_scanner *scanner, char symbol);
/* A name or a number; empty where none comes next. */
tw_span tw_scan_word(tw_scanner *scanner);
/* The text between the quotes that come next. */
tw_status tw_scan_quoted(tw_scanner *scanner, tw_span *inside);
/* Whether a word and "=" come next. */
bool tw_scan_at_argument(tw_scanner *scanner);

void tw_scan_position(const tw_scanner *scanner, int offset, int *line, int *column);
/* Gives the message that tw_fail has just written the position of `offset`. */
tw_status tw_scan_blame(const tw_scanner *scanner, int offset, tw_status status);
#define TW_SCAN_FAIL(scanner, offset, ...)                                                                   \
    tw_scan_blame(scanner, offset, tw_fail((scanner)->error, TW_ERROR_PIPELINE, __VA_ARGS__))

/* The two arguments of "%.*s" that quote a span, shortened at a character's boundary. */
int tw_scan_quote_length(const tw_scanner *scanner, tw_span span);
#define TW_QUOTE(scanner, span) tw_scan_quote_length(scanner, span), (scanner)->text + (span).offset

/* Looks a word up among names, whatever its letter case, and remembers the nearest. */
typedef struct tw_name_search {
    const char *word;
    int length;
    const char *nearest;
    int distance;
} tw_name_search;

tw_name_search tw_search_for(const tw_scanner *scanner, tw_span word);
bool tw_search_matches(tw_name_search *search, const char *name);
bool tw_scan_is(const tw_scanner *scanner, tw_span word, const char *name);

#endif
