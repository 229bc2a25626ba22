/* One descriptor an operator. The parser, the forms, the reference and the tests all walk these. */
#ifndef TWINFRAME_OPERATOR_H
#define TWINFRAME_OPERATOR_H

#include "image.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_PARAMETERS = 4 };

typedef enum tw_parameter_type {
    TW_INTEGER,
    TW_REAL,
    TW_CHOICE,
    TW_LIST,
    TW_IMAGE,
    TW_PATH, /* the quoted path of a file that is no image */
    TW_NAME  /* a word, or any text in quotes */
} tw_parameter_type;

typedef struct tw_parameter {
    const char *name; /* NULL ends an operator's parameters */
    const char *help;
    tw_parameter_type type;
    const char *default_text;   /* as pipeline text; NULL when it follows the image, as `help` then says */
    double min, max;            /* of a number, or of each number in a list */
    const char *unit;           /* "pixels", "degrees", "levels" (the image's own units) or NULL */
    bool odd;                   /* even integers are errors */
    const char *const *choices; /* ends with NULL */
    const int *lengths;         /* how many numbers a list may hold; ends with 0 */
} tw_parameter;

/* Agreement with OpenCV on u8, for one stage on the same input. */
typedef struct tw_tolerance {
    double levels;   /* the largest difference, in the output's units */
    double outliers; /* the share of pixels that may differ by more */
} tw_tolerance;

struct tw_builder;

typedef struct tw_operator {
    const char *name;
    const char *help;
    tw_parameter parameters[TW_MAX_PARAMETERS + 1];
    const char *example;        /* arguments of a typical use, or NULL when the defaults are one */
    unsigned refused_types;     /* bits by tw_type */
    unsigned refused_channels;  /* bits by tw_channels */
    const char *const *columns; /* of the table that it yields, ending with NULL; NULL without a table */
    const char *opencv;         /* the OpenCV function that it agrees with */
    tw_tolerance tolerance;
    /* Checks the arguments against the input and states output shape, halo and prepared weights. */
    tw_status (*prepare)(struct tw_builder *builder);
    bool for_networks; /* it works on a tensor or a network's output, and never on a frame */
} tw_operator;

int tw_parameter_count(const tw_operator *op);
const char *tw_parameter_type_name(tw_parameter_type type); /* "integer" */
/* Whether it can work on a frame of that format. */
bool tw_operator_accepts(const tw_operator *op, tw_type type, tw_channels channels);

TW_END_DECLARATIONS
#endif
