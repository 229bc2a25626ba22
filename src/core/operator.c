#include <twinframe/operator.h>

int tw_parameter_count(const tw_operator *op) {
    int count = 0;
    while (op->parameters[count].name)
        count++;
    return count;
}

const char *tw_parameter_type_name(tw_parameter_type type) {
    static const char *const names[] = {"integer", "real", "choice", "list", "image", "path", "name"};
    return names[type];
}

bool tw_operator_accepts(const tw_operator *op, tw_type type, tw_channels channels) {
    return !op->for_networks && !(op->refused_types >> type & 1) && !(op->refused_channels >> channels & 1);
}
