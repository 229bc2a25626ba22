/* A plugin's description to an operator's. What the parser and the forms take for granted is checked here. */
#include "step.h"

#include "text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 32 };
static const double widest_number = 1e9;

static bool is_name(const char *name) {
    return name && name[0] >= 'a' && name[0] <= 'z' && strlen(name) <= LONGEST_NAME &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static bool is_whole(double number) {
    return number == floor(number);
}

/* These return what is wrong, or NULL. */
static const char *choice_fault(const tw_plugin_parameter *parameter) {
    int count = 0;
    for (; parameter->choices && parameter->choices[count]; count++)
        if (!is_name(parameter->choices[count]))
            return "has a choice that is not a name";
    return parameter->usual >= 0 && parameter->usual < count && is_whole(parameter->usual)
               ? nullptr
               : "needs choices, and the index of one as its default";
}

static const char *number_fault(const tw_plugin_parameter *parameter) {
    if (!(parameter->min >= -widest_number && parameter->max <= widest_number))
        return "needs a range from -1e9 to 1e9 at most";
    if (!(parameter->min <= parameter->usual && parameter->usual <= parameter->max))
        return "has a default outside its range";
    return parameter->kind == TW_PLUGIN_REAL || is_whole(parameter->usual)
               ? nullptr
               : "is an integer, and its default is not";
}

static const char *parameter_fault(const tw_plugin_parameter *parameters, int index) {
    const tw_plugin_parameter *parameter = &parameters[index];
    if (!is_name(parameter->name))
        return "needs a name of lower-case letters, digits and \"-\"";
    bool is_taken = strcmp(parameter->name, "in") == 0 || strcmp(parameter->name, "as") == 0;
    for (int i = 0; i < index; i++)
        is_taken |= strcmp(parameters[i].name, parameter->name) == 0;
    if (is_taken)
        return "has a name that is already taken";
    if ((unsigned)parameter->kind > TW_PLUGIN_CHOICE)
        return "is of no known kind";
    return parameter->kind == TW_PLUGIN_CHOICE ? choice_fault(parameter) : number_fault(parameter);
}

static void describe_parameter(tw_hosted_operator *hosted, int index) {
    const tw_plugin_parameter *from = &hosted->plugin->parameters[index];
    tw_parameter *to = &hosted->op.parameters[index];
    *to = (tw_parameter){.name = from->name, .help = from->help ? from->help : ""};
    if (from->kind == TW_PLUGIN_CHOICE) {
        to->type = TW_CHOICE;
        to->choices = from->choices;
        to->default_text = from->choices[(int)from->usual];
        return;
    }
    to->type = from->kind == TW_PLUGIN_INTEGER ? TW_INTEGER : TW_REAL;
    to->min = from->min;
    to->max = from->max;
    to->unit = from->unit;
    tw_append(hosted->defaults[index], sizeof hosted->defaults[index], "%.15g", from->usual);
    to->default_text = hosted->defaults[index];
}

static unsigned refused_by(unsigned taken, int count) {
    return taken ? ~taken & ((1U << count) - 1) : 0;
}

tw_status tw_plugin_describe(const tw_plugin_operator *plugin, tw_hosted_operator *hosted, tw_error *error) {
    static_assert((int)TW_PLUGIN_PARAMETERS <= (int)TW_MAX_PARAMETERS, "a stage holds a plugin's arguments");
    if (!is_name(plugin->name))
        return tw_fail(
            error, TW_ERROR_ARGUMENT,
            "an operator needs a name of up to %d lower-case letters, digits and \"-\", not \"%.40s\"",
            LONGEST_NAME, plugin->name ? plugin->name : "");
    if (!plugin->cpu)
        return tw_fail(error, TW_ERROR_ARGUMENT, "%s has no cpu function", plugin->name);
    *hosted = (tw_hosted_operator){{.name = plugin->name,
                                    .help = plugin->help ? plugin->help : "",
                                    .refused_types = refused_by(plugin->types, TW_TYPE_COUNT),
                                    .refused_channels = refused_by(plugin->channels, TW_CHANNELS_COUNT),
                                    .prepare = tw_plugin_prepare},
                                   plugin};
    for (int i = 0; i < TW_PLUGIN_PARAMETERS && plugin->parameters[i].name; i++) {
        const char *fault = parameter_fault(plugin->parameters, i);
        if (fault)
            return tw_fail(error, TW_ERROR_ARGUMENT, "%s: the parameter \"%.40s\" %s", plugin->name,
                           plugin->parameters[i].name, fault);
        describe_parameter(hosted, i);
    }
    return TW_OK;
}
