/* What one run of inlayc is asked to do: its command line, then INLAYC_FLAGS. */
#ifndef INLAY_COMMAND_H
#define INLAY_COMMAND_H
#include "compiler/support/compiler.h"

typedef enum {
    GOAL_EXECUTABLE,
    GOAL_OBJECTS,
    GOAL_LIBRARY,
    GOAL_SYNTAX,
    GOAL_TYPES,
    GOAL_SIGNATURE,
    GOAL_DEPENDENCIES,
    GOAL_HELP,
    GOAL_VERSION,
    GOAL_BANNER,
    GOAL_WHERE,
    GOAL_CONFIG,
} Goal;

typedef enum {
    INPUT_IMPLEMENTATION,
    INPUT_INTERFACE,
    INPUT_C,
    INPUT_UNIT,
    INPUT_COMPILED_INTERFACE, /* for -pack */
    INPUT_LIBRARY,
    INPUT_C_OBJECT, /* or a word of -cclib */
} InputKind;

typedef struct {
    InputKind kind;
    const char *path;
} Input;

typedef struct {
    Goal goal;
    VEC(Input) inputs;
    Options options;
    WarningState warnings;
    const char *library; /* the folder of the runtime and the standard library */
    const char *output;
    const char *interface_suffix;
    const char *preprocessor;
    const char *config_variable;
    Strings c_compiler, c_options;
    Strings user_dirs; /* from -I */
    bool no_standard_dir;
    bool packs;
    bool link_all;
    bool no_autolink;
    bool verbose;
    bool embeds_log;
    Strings ml_synonyms, mli_synonyms; /* extensions */
    bool depend_all, depend_modules, depend_sort, depend_native, depend_bytecode;
} Command;

/* Fills `command` from the arguments that follow the program's name. It lives in the compiler's
 * arena; bad usage leaves by diag_fail. */
void command_parse(Compiler *compiler, Command *command, int count, char **arguments);

void command_help(Buffer *out);

#endif
