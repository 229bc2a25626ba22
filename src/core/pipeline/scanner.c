#include "scanner.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_QUOTE = 48, LONGEST_NEAR_NAME = 32 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}
static bool is_continuation_byte(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}
static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

/* Text copied from a web page or a word processor has no-break spaces. */
static int blank_length(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : starts_with(text, "\xC2\xA0") ? 2 : 0;
}

static int first_offset(const tw_scanner *scanner) {
    return starts_with(scanner->text, byte_order_mark) ? (int)strlen(byte_order_mark) : 0;
}

tw_status tw_scan_start(tw_scanner *scanner) {
    if ((int)strlen(scanner->text) != scanner->length)
        return TW_SCAN_FAIL(scanner, 0, "this is not UTF-8 text: it holds a zero byte, as UTF-16 does");
    scanner->offset = first_offset(scanner);
    return TW_OK;
}

char tw_scan_peek(tw_scanner *scanner) {
    while (blank_length(scanner->text + scanner->offset))
        scanner->offset += blank_length(scanner->text + scanner->offset);
    if (scanner->text[scanner->offset] == '#')
        while (!is_line_end(scanner->text[scanner->offset]))
            scanner->offset++;
    return scanner->text[scanner->offset];
}

bool tw_scan_at_stage_end(tw_scanner *scanner) {
    const char next = tw_scan_peek(scanner);
    return is_line_end(next) || next == '|';
}

bool tw_scan_take(tw_scanner *scanner, char symbol) {
    if (tw_scan_peek(scanner) != symbol)
        return false;
    scanner->offset++;
    return true;
}

tw_span tw_scan_word(tw_scanner *scanner) {
    tw_scan_peek(scanner);
    const int start = scanner->offset;
    while (!strchr("\n\r|#=,\"'", scanner->text[scanner->offset]) &&
           !blank_length(scanner->text + scanner->offset))
        scanner->offset++;
    return (tw_span){start, scanner->offset - start};
}

tw_status tw_scan_quoted(tw_scanner *scanner, tw_span *inside) {
    const char quote = tw_scan_peek(scanner);
    const int start = ++scanner->offset;
    for (; scanner->text[scanner->offset] != quote; scanner->offset++)
        if (is_line_end(scanner->text[scanner->offset]))
            return TW_SCAN_FAIL(scanner, start - 1, "this quote is not closed on its line");
    *inside = (tw_span){start, scanner->offset++ - start};
    return TW_OK;
}

bool tw_scan_at_argument(tw_scanner *scanner) {
    tw_scanner ahead = *scanner;
    return tw_scan_word(&ahead).length > 0 && tw_scan_peek(&ahead) == '=';
}

void tw_scan_position(const tw_scanner *scanner, int offset, int *line, int *column) {
    *line = *column = 1;
    for (int i = first_offset(scanner); i < offset; i++) {
        const char byte = scanner->text[i];
        if (byte == '\n' || (byte == '\r' && scanner->text[i + 1] != '\n')) {
            ++*line;
            *column = 1;
        } else if (!is_continuation_byte(byte)) {
            ++*column;
        }
    }
}

tw_status tw_scan_blame(const tw_scanner *scanner, int offset, tw_status status) {
    if (scanner->error)
        tw_scan_position(scanner, offset, &scanner->error->line, &scanner->error->column);
    return status;
}

int tw_scan_quote_length(const tw_scanner *scanner, tw_span span) {
    if (span.length <= LONGEST_QUOTE)
        return span.length;
    int length = LONGEST_QUOTE;
    while (length > 0 && is_continuation_byte(scanner->text[span.offset + length]))
        length--;
    return length;
}

static int lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}
static int smaller(int a, int b) {
    return a < b ? a : b;
}

/* Levenshtein's distance between the first letters of the two. */
static int edit_distance(const char *word, int length, const char *name) {
    int costs[LONGEST_NEAR_NAME + 1] = {0};
    length = smaller(length, LONGEST_NEAR_NAME);
    for (int i = 0; i <= length; i++)
        costs[i] = i;
    for (int j = 0; name[j] && j < LONGEST_NEAR_NAME; j++) {
        int diagonal = costs[0]++;
        for (int i = 1; i <= length; i++) {
            const int replaced = diagonal + (lower(word[i - 1]) != lower(name[j]));
            diagonal = costs[i];
            costs[i] = smaller(replaced, smaller(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[length];
}

tw_name_search tw_search_for(const tw_scanner *scanner, tw_span word) {
    return (tw_name_search){scanner->text + word.offset, word.length, "", INT_MAX};
}

bool tw_search_matches(tw_name_search *search, const char *name) {
    int same = 0;
    while (same < search->length && lower(search->word[same]) == lower(name[same]))
        same++;
    if (same == search->length && !name[same])
        return true;
    /* An abbreviation, or a name with more after it, is as near as one slip. */
    const bool shares_start = same >= 3 && (same == search->length || !name[same]);
    const int distance = shares_start ? 1 : edit_distance(search->word, search->length, name);
    if (distance < search->distance) {
        search->distance = distance;
        search->nearest = name;
    }
    return false;
}

bool tw_scan_is(const tw_scanner *scanner, tw_span word, const char *name) {
    tw_name_search search = tw_search_for(scanner, word);
    return tw_search_matches(&search, name);
}
