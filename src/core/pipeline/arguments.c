/* The value after "=": a number, a list, a choice, an image, a path or a name. */
#include "stages.h"

#include "platform.h"
#include "text.h"

#include <math.h>
#include <string.h>

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static tw_status read_number(tw_scanner *scanner, const tw_parameter *parameter, double *number) {
    const tw_span word = tw_scan_word(scanner);
    const char *text = scanner->text + word.offset;
    char *end = nullptr;
    *number = tw_read_number(text, &end);
    if (word.length == 0)
        return TW_SCAN_FAIL(scanner, word.offset, "%s needs a number here", parameter->name);
    if (end != text + word.length || (int)strspn(text, "+-.0123456789eE") < word.length)
        return TW_SCAN_FAIL(scanner, word.offset, "%s must be a number, not \"%.*s\"", parameter->name,
                            TW_QUOTE(scanner, word));
    if (parameter->type != TW_LIST && end[0] == ',' && is_digit(end[1]))
        return TW_SCAN_FAIL(
            scanner, word.offset,
            "%s takes one number: write a decimal point, not a comma, and no thousands separator",
            parameter->name);
    if (parameter->type == TW_INTEGER && *number != floor(*number))
        return TW_SCAN_FAIL(scanner, word.offset, "%s must be a whole number, not %.*s", parameter->name,
                            TW_QUOTE(scanner, word));
    if (*number < parameter->min || *number > parameter->max)
        return TW_SCAN_FAIL(scanner, word.offset, "%s must be from %.10g to %.10g, not %.*s", parameter->name,
                            parameter->min, parameter->max, TW_QUOTE(scanner, word));
    if (parameter->odd && fmod(*number, 2) == 0)
        return TW_SCAN_FAIL(scanner, word.offset, "%s must be odd, from %.10g to %.10g, not %.*s",
                            parameter->name, parameter->min, parameter->max, TW_QUOTE(scanner, word));
    return TW_OK;
}

static tw_status check_length(tw_scanner *scanner, const tw_parameter *parameter,
                              const tw_argument *argument) {
    enum { MOST_SHOWN = 5 };
    int count = 0;
    for (; parameter->lengths[count]; count++)
        if (parameter->lengths[count] == argument->count)
            return TW_OK;
    char lengths[96] = "";
    for (int i = 0; i < count; i++)
        if (i < MOST_SHOWN || i == count - 1)
            tw_append(lengths, sizeof lengths, "%s%d", i > MOST_SHOWN ? " ... " : tw_list_separator(i, count),
                      parameter->lengths[i]);
    return TW_SCAN_FAIL(scanner, argument->span.offset,
                        "%s takes %s numbers, not %d (commas separate them; decimals take a point)",
                        parameter->name, lengths, argument->count);
}

static tw_status read_list(tw_scanner *scanner, tw_pipeline *pipeline, const tw_parameter *parameter,
                           tw_argument *argument) {
    double *list = nullptr;
    for (argument->count = 0;;) {
        list = tw_arena_grow(&pipeline->arena, list, argument->count, sizeof *list);
        if (!list)
            return tw_out_of_memory(scanner->error);
        TW_TRY(read_number(scanner, parameter, &list[argument->count++]));
        tw_scanner ahead = *scanner;
        if (!tw_scan_take(&ahead, ','))
            break;
        /* A matrix may be typed a row a line. */
        while (tw_scan_take(&ahead, '\r') || tw_scan_take(&ahead, '\n')) {
        }
        *scanner = ahead;
    }
    argument->list = list;
    argument->number = list[0];
    return check_length(scanner, parameter, argument);
}

static bool at_quote(tw_scanner *scanner) {
    return tw_scan_peek(scanner) == '"' || tw_scan_peek(scanner) == '\'';
}

static tw_status read_choice(tw_scanner *scanner, const tw_parameter *parameter, int *choice) {
    tw_span word = {0};
    if (at_quote(scanner))
        TW_TRY(tw_scan_quoted(scanner, &word));
    else
        word = tw_scan_word(scanner);
    tw_name_search search = tw_search_for(scanner, word);
    for (*choice = 0; parameter->choices[*choice]; ++*choice)
        if (tw_search_matches(&search, parameter->choices[*choice]))
            return TW_OK;
    char choices[128] = "";
    for (int i = 0; i < *choice; i++)
        tw_append(choices, sizeof choices, "%s%s", tw_list_separator(i, *choice), parameter->choices[i]);
    return TW_SCAN_FAIL(scanner, word.offset, "%s must be %s, not \"%.*s\"; the nearest is \"%s\"",
                        parameter->name, choices, TW_QUOTE(scanner, word), search.nearest);
}

static tw_status read_path(tw_scanner *scanner, tw_pipeline *pipeline, int *image) {
    tw_span inside = {0};
    TW_TRY(tw_scan_quoted(scanner, &inside));
    if (inside.length == 0)
        return TW_SCAN_FAIL(scanner, inside.offset - 1, "the path is empty");
    const char *path = tw_arena_copy(&pipeline->arena, scanner->text + inside.offset, (size_t)inside.length);
    tw_file *files = tw_arena_grow(&pipeline->arena, pipeline->files, pipeline->file_count, sizeof *files);
    if (!path || !files)
        return tw_out_of_memory(scanner->error);
    pipeline->files = files;
    int file = 0;
    while (file < pipeline->file_count && strcmp(files[file].path, path) != 0)
        file++;
    if (file == pipeline->file_count)
        files[pipeline->file_count++].path = path;
    *image = -1 - file;
    return TW_OK;
}

static tw_status read_image(tw_scanner *scanner, tw_pipeline *pipeline, int *image) {
    if (at_quote(scanner))
        return read_path(scanner, pipeline, image);
    const tw_span word = tw_scan_word(scanner);
    tw_name_search search = tw_search_for(scanner, word);
    for (*image = 0; *image <= pipeline->stage_count; ++*image) {
        const char *name = *image == 0 ? "input" : pipeline->stages[*image - 1].label;
        if (name && tw_search_matches(&search, name))
            return TW_OK;
    }
    return TW_SCAN_FAIL(
        scanner, word.offset,
        "no earlier stage is named \"%.*s\"; the nearest is \"%s\" (a file's path goes in straight quotes)",
        TW_QUOTE(scanner, word), search.nearest);
}

static tw_status read_text(tw_scanner *scanner, tw_pipeline *pipeline, const tw_parameter *parameter,
                           const char **text) {
    const int start = scanner->offset;
    tw_span inside = {0};
    if (at_quote(scanner))
        TW_TRY(tw_scan_quoted(scanner, &inside));
    else if (parameter->type == TW_PATH)
        return TW_SCAN_FAIL(scanner, start, "a file's path goes in straight quotes: %s=\"...\"",
                            parameter->name);
    else
        inside = tw_scan_word(scanner);
    if (inside.length == 0)
        return TW_SCAN_FAIL(scanner, start, "%s is empty", parameter->name);
    *text = tw_arena_copy(&pipeline->arena, scanner->text + inside.offset, (size_t)inside.length);
    return *text ? TW_OK : tw_out_of_memory(scanner->error);
}

static tw_status read_value(tw_scanner *scanner, tw_pipeline *pipeline, const tw_parameter *parameter,
                            tw_argument *argument) {
    switch (parameter->type) {
    case TW_LIST:
        return read_list(scanner, pipeline, parameter, argument);
    case TW_CHOICE:
        return read_choice(scanner, parameter, &argument->choice);
    case TW_IMAGE:
        return read_image(scanner, pipeline, &argument->image);
    case TW_PATH:
    case TW_NAME:
        return read_text(scanner, pipeline, parameter, &argument->text);
    default:
        return read_number(scanner, parameter, &argument->number);
    }
}

tw_status tw_read_argument(tw_scanner *scanner, tw_pipeline *pipeline, const tw_parameter *parameter,
                           tw_argument *argument) {
    const int after_equals = scanner->offset;
    if (tw_scan_at_stage_end(scanner) || tw_scan_at_argument(scanner))
        return TW_SCAN_FAIL(scanner, after_equals, "%s has no value", parameter->name);
    *argument = (tw_argument){.span.offset = scanner->offset, .count = 1};
    TW_TRY(read_value(scanner, pipeline, parameter, argument));
    argument->span.length = scanner->offset - argument->span.offset;
    return TW_OK;
}
