/* Text to stages. */
#include "stages.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    tw_scanner scanner;
    const tw_context *context;
    tw_pipeline *pipeline;
} parser;

static tw_status unexpected(tw_scanner *scanner, const char *wanted) {
    const char found = tw_scan_peek(scanner);
    return TW_SCAN_FAIL(scanner, scanner->offset, "expected %s, not '%c'", wanted, found);
}

static const tw_operator *find_operator(const parser *p, tw_name_search *search) {
    for (int i = 0; i < tw_operator_count(p->context); i++)
        if (tw_search_matches(search, tw_operator_at(p->context, i)->name))
            return tw_operator_at(p->context, i);
    return nullptr;
}

static tw_status read_label(parser *p, tw_stage *stage) {
    tw_scanner *scanner = &p->scanner;
    const bool missing = tw_scan_at_argument(scanner);
    const tw_span word = tw_scan_word(scanner);
    if (missing || word.length == 0)
        return TW_SCAN_FAIL(scanner, word.offset, "as needs a name, such as as=smooth");
    bool taken = tw_scan_is(scanner, word, "input");
    for (int i = 0; i < p->pipeline->stage_count; i++)
        taken |= p->pipeline->stages[i].label && tw_scan_is(scanner, word, p->pipeline->stages[i].label);
    if (taken)
        return TW_SCAN_FAIL(scanner, word.offset, "the name \"%.*s\" is already taken",
                            TW_QUOTE(scanner, word));
    stage->label = tw_arena_copy(&p->pipeline->arena, scanner->text + word.offset, (size_t)word.length);
    return stage->label ? TW_OK : tw_out_of_memory(scanner->error);
}

static tw_status explain_bare_word(parser *p, const tw_operator *op, tw_span word, const char *nearest) {
    tw_name_search search = tw_search_for(&p->scanner, word);
    if (find_operator(p, &search))
        return TW_SCAN_FAIL(&p->scanner, word.offset, "\"%.*s\" starts a new stage: put \"|\" before it",
                            TW_QUOTE(&p->scanner, word));
    const bool is_value = strchr("+-.0123456789", search.word[0]) && op->parameters[0].name;
    return TW_SCAN_FAIL(&p->scanner, word.offset, "expected name=value, such as %s=..., not \"%.*s\"",
                        is_value ? op->parameters[0].name : nearest, TW_QUOTE(&p->scanner, word));
}

static tw_status explain_unknown_parameter(tw_scanner *scanner, const tw_operator *op, tw_span word,
                                           const tw_name_search *search) {
    const int count = tw_parameter_count(op);
    /* A word that is far from all is no slip of the finger. */
    if (2 * search->distance <= search->length + 1)
        return TW_SCAN_FAIL(scanner, word.offset, "%s has no parameter \"%.*s\"; the nearest is \"%s\"",
                            op->name, TW_QUOTE(scanner, word), search->nearest);
    char names[160] = "";
    for (int i = 0; i < count; i++)
        tw_append(names, sizeof names, "%s%s", tw_list_separator(i, count), op->parameters[i].name);
    return TW_SCAN_FAIL(scanner, word.offset, "%s has no parameter \"%.*s\"; it takes %s", op->name,
                        TW_QUOTE(scanner, word), count ? names : "none");
}

/* An operator's own parameters are followed by these two, which every stage takes. */
enum { SLOT_IN = TW_MAX_PARAMETERS, SLOT_AS, SLOT_COUNT };

static tw_status read_named_argument(parser *p, tw_stage *stage, bool seen[SLOT_COUNT]) {
    static const tw_parameter in = {.name = "in", .type = TW_IMAGE};
    tw_scanner *scanner = &p->scanner;
    const tw_span word = tw_scan_word(scanner);
    if (word.length == 0)
        return unexpected(scanner, "name=value");
    tw_name_search search = tw_search_for(scanner, word);
    int slot = 0;
    for (; slot < SLOT_COUNT; slot++) {
        const char *name = slot == SLOT_IN ? "in" : slot == SLOT_AS ? "as" : stage->op->parameters[slot].name;
        if (name && tw_search_matches(&search, name))
            break;
    }
    if (!tw_scan_take(scanner, '='))
        return explain_bare_word(p, stage->op, word,
                                 slot < SLOT_IN ? stage->op->parameters[slot].name : search.nearest);
    if (slot == SLOT_COUNT)
        return explain_unknown_parameter(scanner, stage->op, word, &search);
    if (seen[slot])
        return TW_SCAN_FAIL(scanner, word.offset, "%.*s is given twice", TW_QUOTE(scanner, word));
    seen[slot] = true;

    if (slot == SLOT_AS)
        return read_label(p, stage);
    if (slot == SLOT_IN) {
        tw_argument source = {0};
        TW_TRY(tw_read_argument(scanner, p->pipeline, &in, &source));
        stage->input = source.image;
        return TW_OK;
    }
    TW_TRY(tw_read_argument(scanner, p->pipeline, &stage->op->parameters[slot], &stage->arguments[slot]));
    stage->arguments[slot].given = true;
    return TW_OK;
}

static tw_status fill_defaults(parser *p, tw_stage *stage) {
    for (int i = 0; i < tw_parameter_count(stage->op); i++) {
        const tw_parameter *parameter = &stage->op->parameters[i];
        if (stage->arguments[i].given || !parameter->default_text)
            continue;
        tw_scanner text = {parameter->default_text, (int)strlen(parameter->default_text), 0,
                           p->scanner.error};
        TW_TRY(tw_read_argument(&text, p->pipeline, parameter, &stage->arguments[i]));
        stage->arguments[i].span = (tw_span){0};
    }
    return TW_OK;
}

static tw_status read_stage(parser *p) {
    tw_scanner *scanner = &p->scanner;
    tw_pipeline *pipeline = p->pipeline;
    if (pipeline->stage_count == TW_MAX_STAGES)
        return tw_scan_blame(
            scanner, scanner->offset,
            tw_fail(scanner->error, TW_ERROR_LIMIT, "a pipeline has at most %d stages", TW_MAX_STAGES));
    const bool is_argument = tw_scan_at_argument(scanner);
    const tw_span word = tw_scan_word(scanner);
    if (word.length == 0)
        return unexpected(scanner, "an operator");
    if (is_argument)
        return TW_SCAN_FAIL(scanner, word.offset, "\"%.*s=\" needs an operator before it, on the same line",
                            TW_QUOTE(scanner, word));
    tw_name_search search = tw_search_for(scanner, word);
    tw_stage stage = {.op = find_operator(p, &search), .input = pipeline->stage_count, .span = word};
    if (!stage.op)
        return TW_SCAN_FAIL(scanner, word.offset, "unknown operator \"%.*s\"; the nearest is \"%s\"",
                            TW_QUOTE(scanner, word), search.nearest);
    tw_scan_position(scanner, word.offset, &stage.line, &stage.column);

    bool seen[SLOT_COUNT] = {false};
    while (!tw_scan_at_stage_end(scanner)) {
        TW_TRY(read_named_argument(p, &stage, seen));
        stage.span.length = scanner->offset - stage.span.offset;
    }
    TW_TRY(fill_defaults(p, &stage));

    tw_stage *stages = tw_arena_grow(&pipeline->arena, pipeline->stages, pipeline->stage_count, sizeof stage);
    if (!stages)
        return tw_out_of_memory(scanner->error);
    pipeline->stages = stages;
    stages[pipeline->stage_count++] = stage;
    return TW_OK;
}

static void number_file(const tw_pipeline *pipeline, int *image) {
    if (*image < 0)
        *image = pipeline->stage_count - *image;
}

static tw_status read_stages(parser *p) {
    tw_pipeline *pipeline = p->pipeline;
    TW_TRY(tw_scan_start(&p->scanner));
    while (tw_scan_peek(&p->scanner)) {
        if (tw_scan_at_stage_end(&p->scanner)) {
            p->scanner.offset++;
            continue;
        }
        const tw_status status = read_stage(p);
        if (status != TW_OK && p->scanner.error)
            p->scanner.error->stage = pipeline->stage_count;
        TW_TRY(status);
    }
    for (int i = 0; i < pipeline->stage_count; i++) {
        number_file(pipeline, &pipeline->stages[i].input);
        for (int j = 0; j < TW_MAX_PARAMETERS; j++)
            number_file(pipeline, &pipeline->stages[i].arguments[j].image);
    }
    pipeline->attachments = TW_ARENA_ARRAY(&pipeline->arena, tw_attachment, pipeline->stage_count);
    return pipeline->attachments ? TW_OK : tw_out_of_memory(p->scanner.error);
}

tw_status tw_pipeline_parse(const tw_context *context, const char *text, size_t length,
                            tw_pipeline **pipeline, tw_error *error) {
    *pipeline = nullptr;
    if (length > TW_MAX_TEXT_BYTES)
        return tw_fail(error, TW_ERROR_LIMIT, "a pipeline's text has at most %d bytes", TW_MAX_TEXT_BYTES);
    tw_pipeline *made = calloc(1, sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    made->text = tw_arena_copy(&made->arena, text, length);
    parser p = {{made->text, (int)length, 0, error}, context, made};
    const tw_status status = made->text ? read_stages(&p) : tw_out_of_memory(error);
    if (status == TW_OK)
        *pipeline = made;
    else
        tw_pipeline_destroy(made);
    return status;
}
