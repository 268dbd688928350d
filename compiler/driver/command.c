#include "compiler/driver/command.h"

#include "compiler/driver/flags.h"
#include "compiler/support/file_name.h"
#include "compiler/support/process.h"
#include "compiler/support/words.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RESPONSE_FILE_DEPTH = 16 };

typedef struct {
    const char *flag;
    size_t offset; /* in Policy */
    double defaults[LEVEL_O3 + 1];
} Parameter;

#define AS_PARAMETER(field, flag, classic, o2, o3) \
    { flag, offsetof(Policy, field), { classic, classic, o2, o3 } },
static const Parameter parameters[] = { POLICY_PARAMETERS(AS_PARAMETER) };
#undef AS_PARAMETER

typedef struct {
    Command *command;
    Arena *arena;
    Diag *diag;
    bool is_set[COUNT_OF(parameters)];
    int depth; /* of response files */
} Reader;

#define FAIL(reader, ...) diag_fail((reader)->diag, (Loc){ 0 }, __VA_ARGS__)

static void read_arguments(Reader *reader, Strings arguments);

static void add_words(Reader *reader, Strings *words, const char *text)
{
    if (!words_split(reader->arena, text, words))
        FAIL(reader, "A quote is not closed in: %s", text);
}

static bool is_listed(Strings list, const char *text)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0)
            return true;
    return false;
}

static InputKind kind_of_file(Reader *reader, const char *path)
{
    static const struct {
        const char *extension;
        InputKind kind;
    } kinds[] = { { ".ml", INPUT_IMPLEMENTATION },
                  { ".mli", INPUT_INTERFACE },
                  { ".c", INPUT_C },
                  { ".cmx", INPUT_UNIT },
                  { ".cmxa", INPUT_LIBRARY },
                  { ".o", INPUT_C_OBJECT },
                  { ".a", INPUT_C_OBJECT },
                  { ".so", INPUT_C_OBJECT },
                  { ".cmi", INPUT_COMPILED_INTERFACE } };
    const char *extension = file_name_extension(path);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    if (is_listed(reader->command->ml_synonyms, extension))
        return INPUT_IMPLEMENTATION;
    if (strcmp(extension, reader->command->interface_suffix) != 0 &&
        !is_listed(reader->command->mli_synonyms, extension))
        FAIL(reader,
             "Cannot tell what to do with %s: expected a .ml, .mli, .cmx, .cmxa, .c, .o or .a",
             path);
    return INPUT_INTERFACE;
}

static void add_file(Reader *reader, const char *path)
{
    InputKind kind = kind_of_file(reader, path);
    if (kind == INPUT_C_OBJECT)
        path = file_name_as_operand(reader->arena, path);
    vec_push(reader->arena, &reader->command->inputs, (Input){ kind, path });
}

static void add_input(Reader *reader, InputKind kind, const char *value)
{
    Strings words = { 0 };
    if (kind == INPUT_UNIT)
        add_file(reader, value);
    else if (kind == INPUT_C_OBJECT)
        add_words(reader, &words, value);
    else
        vec_push(reader->arena, &words, value);
    for (uint32_t i = 0; i < words.count; i++)
        vec_push(reader->arena, &reader->command->inputs, (Input){ kind, words.items[i] });
}

static void read_response_file(Reader *reader, const char *path, char terminator)
{
    Bytes text;
    if (!file_read(reader->arena, path, &text))
        FAIL(reader, "Cannot read the arguments in %s: %s", path, strerror(errno));
    if (++reader->depth > RESPONSE_FILE_DEPTH)
        FAIL(reader, "The arguments in %s include themselves", path);
    Strings arguments = { 0 };
    for (const char *next = text.data, *end = next + text.length; next < end;) {
        size_t span = (size_t)(strchrnul(next, terminator) - next), length = span;
        if (terminator == '\n' && length > 0 && next[length - 1] == '\r')
            length--;
        if (length > 0 || terminator == '\0')
            vec_push(reader->arena, &arguments, arena_string(reader->arena, next, length));
        next += span + 1;
    }
    read_arguments(reader, arguments);
    reader->depth--;
}

static void stop_after(Reader *reader, const char *pass)
{
    bool is_parsing = strcmp(pass, "parsing") == 0;
    if (!is_parsing && strcmp(pass, "typing") != 0)
        FAIL(reader, "-stop-after takes parsing or typing, not %s", pass);
    reader->command->goal = is_parsing ? GOAL_SYNTAX : GOAL_TYPES;
}

/* Build tools add -c to every other way of stopping early. */
static void set_goal(Command *command, Goal goal)
{
    if (goal != GOAL_OBJECTS || command->goal == GOAL_EXECUTABLE)
        command->goal = goal;
}

static void apply_flag(Reader *reader, const Flag *flag, const char *value)
{
    Command *command = reader->command;
    void *field = (char *)command + flag->detail;
    switch (flag->kind) {
    case FLAG_GOAL:
        set_goal(command, (Goal)flag->detail);
        break;
    case FLAG_LEVEL:
        command->options.level = (Level)flag->detail;
        break;
    case FLAG_INPUT:
        add_input(reader, (InputKind)flag->detail, value);
        break;
    case FLAG_CODE:
        if (!*(bool *)field)
            vec_push(reader->arena, &command->options.code_flags, flag->name);
        *(bool *)field = true;
        break;
    case FLAG_SWITCH:
        *(bool *)field = true;
        break;
    case FLAG_TEXT:
        *(const char **)field = value;
        break;
    case FLAG_LIST:
        vec_push(reader->arena, (Strings *)field, value);
        break;
    case FLAG_WORDS:
        add_words(reader, field, value);
        break;
    case FLAG_WARNINGS:
        if (!warnings_parse(&command->warnings, value, flag->detail))
            FAIL(reader, "%s takes a list of warnings such as +a-4@8, not %s", flag->name, value);
        break;
    case FLAG_ALERTS:
        alerts_parse(&command->warnings, value);
        break;
    case FLAG_ARGUMENTS:
        read_response_file(reader, value, (char)flag->detail);
        break;
    case FLAG_STOP_AFTER:
        stop_after(reader, value);
        break;
    case FLAG_REFUSED:
        FAIL(reader, "Inlay does not support %s%s%s: %s", flag->name, value == NULL ? "" : " ",
             value == NULL ? "" : value, flag->help);
    case FLAG_HEADING:
    case FLAG_IGNORED:
        break;
    }
}

static const Parameter *parameter_named(const char *name)
{
    static const char prefix[] = "-flambda2";
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (strcmp(name, parameters[i].flag) == 0)
            return &parameters[i];
    return NULL;
}

static double *parameter_field(Command *command, const Parameter *parameter)
{
    return (double *)((char *)&command->options.policy + parameter->offset);
}

static void set_parameter(Reader *reader, const Parameter *parameter, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end != '\0' || !isfinite(number))
        FAIL(reader, "%s takes a number, not %s", parameter->flag, value);
    *parameter_field(reader->command, parameter) = number;
    reader->is_set[parameter - parameters] = true;
}

/* Reads the flag at `*next` and its value, which follows it or an equals sign. */
static void read_flag(Reader *reader, Strings arguments, uint32_t *next)
{
    const char *text = arguments.items[(*next)++], *equals = strchrnul(text, '=');
    const char *name = arena_string(reader->arena, text, (size_t)(equals - text));
    const char *value = *equals == '=' ? equals + 1 : NULL;
    const Parameter *parameter = parameter_named(name);
    const Flag *flag = flag_named(name);
    if (parameter == NULL && flag == NULL)
        FAIL(reader, "Unknown flag %s; inlayc --help lists the flags", name);
    bool takes_value = parameter != NULL || flag->value != NULL;
    if (!takes_value && value != NULL)
        FAIL(reader, "%s takes no value", name);
    if (takes_value && value == NULL) {
        if (*next == arguments.count)
            FAIL(reader, "%s needs a value", name);
        value = arguments.items[(*next)++];
    }
    if (parameter != NULL)
        set_parameter(reader, parameter, value);
    else
        apply_flag(reader, flag, value);
}

static void read_arguments(Reader *reader, Strings arguments)
{
    bool only_files = false;
    for (uint32_t next = 0; next < arguments.count;) {
        const char *text = arguments.items[next];
        if (only_files || (text[0] != '-' && text[0] != '@')) {
            add_file(reader, arguments.items[next++]);
        } else if (text[0] == '@') {
            read_response_file(reader, arguments.items[next++] + 1, '\n');
        } else if (strcmp(text, "--") == 0) {
            only_files = true;
            next++;
        } else {
            read_flag(reader, arguments, &next);
        }
    }
}

static void set_search_path(Arena *arena, Command *command)
{
    Strings *path = &command->options.include_dirs;
    vec_push(arena, path, ".");
    for (uint32_t i = 0; i < command->user_dirs.count; i++) {
        const char **folder = &command->user_dirs.items[i];
        if (**folder == '+')
            *folder = arena_format(arena, "%s/%s", command->library, *folder + 1);
        vec_push(arena, path, *folder);
    }
    if (!command->no_standard_dir)
        vec_push(arena, path, command->library);
}

static void apply_defaults(Reader *reader)
{
    Command *command = reader->command;
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (!reader->is_set[i])
            *parameter_field(command, &parameters[i]) =
                parameters[i].defaults[command->options.level];
    command->options.usual_small_size =
        parameter_named("-inline-small-function-size")->defaults[command->options.level];
    if (command->c_compiler.count == 0)
        vec_push(reader->arena, &command->c_compiler, "cc");
    if (command->config_variable != NULL)
        command->goal = GOAL_CONFIG;
    command->options.inlining_report |= command->embeds_log;
    set_search_path(reader->arena, command);
}

void command_parse(Compiler *compiler, Command *command, int count, char **arguments)
{
    Reader reader = { .command = command, .arena = &compiler->arena, .diag = &compiler->diag };
    const char *prefix = process_prefix(reader.arena);
    if (prefix == NULL)
        FAIL(&reader, "Cannot find where inlayc is installed: %s", strerror(errno));
    *command = (Command){ .options.level = LEVEL_O2,
                          .warnings = warnings_default(),
                          .library = arena_format(reader.arena, "%s/lib/inlay", prefix),
                          .interface_suffix = ".mli" };
    read_arguments(&reader, (Strings){ (const char **)arguments, (uint32_t)count, 0 });
    Strings from_environment = { 0 };
    const char *flags = getenv("INLAYC_FLAGS");
    add_words(&reader, &from_environment, flags == NULL ? "" : flags);
    read_arguments(&reader, from_environment);
    apply_defaults(&reader);
}
