/* The flags of inlayc, each listed once: parsing and -help derive from the table. The policy's
 * flags are in support/options.h. */
#ifndef INLAY_FLAGS_H
#define INLAY_FLAGS_H
#include "compiler/driver/command.h"

typedef enum {
    FLAG_HEADING,
    FLAG_GOAL,     /* `detail` is a Goal */
    FLAG_LEVEL,    /* a Level */
    FLAG_INPUT,    /* an InputKind */
    FLAG_SWITCH,   /* the offset in Command of a bool */
    FLAG_CODE,     /* the same, for a switch that changes generated code */
    FLAG_TEXT,     /* of a string */
    FLAG_LIST,     /* of Strings, which get the value */
    FLAG_WORDS,    /* of Strings, which get each word of the value */
    FLAG_WARNINGS, /* whether they become fatal */
    FLAG_ALERTS,
    FLAG_ARGUMENTS, /* the byte that ends each argument in the file */
    FLAG_STOP_AFTER,
    FLAG_IGNORED,
    FLAG_REFUSED, /* `help` says what to do instead */
} FlagKind;

typedef struct {
    const char *name;
    const char *value; /* what the help calls it; NULL if it takes none */
    FlagKind kind;
    size_t detail;
    const char *help; /* NULL leaves it out of the help */
} Flag;

/* NULL for an unknown name. */
const Flag *flag_named(const char *name);

#endif
