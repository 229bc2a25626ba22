/* Models and labels, given to the stages that name their files. */
#include "model.h"
#include "pipeline/stages.h"
#include "text.h"

#include <string.h>

static tw_status require_waiting(const tw_pipeline *pipeline, int stage, const char *parameter,
                                 tw_error *error) {
    const tw_argument *argument = stage >= 0 && stage < pipeline->stage_count
                                      ? tw_stage_argument(&pipeline->stages[stage], parameter)
                                      : nullptr;
    return argument && argument->text && !pipeline->attachments[stage].model &&
                   !pipeline->attachments[stage].labels
               ? TW_OK
               : tw_fail(error, TW_ERROR_ARGUMENT, "the pipeline has no stage %d that waits for its %s",
                         stage, parameter);
}

tw_status tw_pipeline_attach_model(tw_pipeline *pipeline, int stage, tw_model *model, tw_error *error) {
    TW_TRY(require_waiting(pipeline, stage, "model", error));
    tw_atomic_add(&model->references, 1);
    pipeline->attachments[stage].model = model;
    return TW_OK;
}

/* Cuts the next line off `text`, without the blanks around it. */
static char *take_line(char **text) {
    char *line = *text + strspn(*text, " \t"), *end = line + strcspn(line, "\r\n");
    *text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return line;
}

tw_status tw_pipeline_attach_labels(tw_pipeline *pipeline, int stage, const char *text, size_t length,
                                    tw_error *error) {
    TW_TRY(require_waiting(pipeline, stage, "labels", error));
    if (memchr(text, 0, length))
        return tw_fail(error, TW_ERROR_RUN, "it is not text");
    char *rest = tw_arena_copy(&pipeline->arena, text, length);
    const char **labels = TW_ARENA_ARRAY(&pipeline->arena, const char *, length + 1);
    if (!rest || !labels)
        return tw_out_of_memory(error);
    if (strncmp(rest, "\xEF\xBB\xBF", 3) == 0)
        rest += 3;
    int count = 0;
    while (*rest)
        labels[count++] = take_line(&rest);
    while (count > 0 && !labels[count - 1][0])
        labels[--count] = nullptr;
    if (count == 0)
        return tw_fail(error, TW_ERROR_RUN, "it names no class");
    pipeline->attachments[stage] = (tw_attachment){nullptr, labels, count};
    return TW_OK;
}

const char *const *tw_pipeline_labels(const tw_pipeline *pipeline, int stage) {
    return pipeline->attachments[stage].labels;
}
