/* From the command line to a command, and from a failure to a message and a status. */
#include "analyzer/cli/commands.h"

#include "compiler/decisions/log_format.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

typedef struct {
    const char *name, *operands;
    uint32_t fewest, most;
    uint64_t options;
    const char *summary, *examples;
    int (*run)(Invocation *invocation);
} Command;

#define AS_ROW(name, operands, fewest, most, options, summary, examples) \
    { #name, operands, fewest, most, (options) | WITH(HELP), summary, examples, command_##name },
static const Command commands[] = { COMMANDS(AS_ROW) };
#undef AS_ROW

#define AS_ROW(id, name, letter, value, help) { name, letter, value, help },
static const struct {
    const char *name;
    char letter;
    const char *value, *help;
} options[] = { CLI_OPTIONS(AS_ROW) };
#undef AS_ROW

/* getopt's codes for long options start past the letters. */
enum { FIRST_LONG_CODE = 256, SUMMARY_COLUMN = 13, HELP_COLUMN = 26 };

static void print_overview(Terminal *terminal)
{
    terminal_line(terminal, STYLE_STRONG, 0, "Usage: inlay COMMAND [OPTION...] OPERAND...");
    terminal_line(terminal, STYLE_PLAIN, 0,
                  "Explains a compiler's inlining, loop and allocation decisions, and what changed "
                  "them.");
    terminal_newline(terminal);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        terminal_format(terminal, STYLE_STRONG, "  %s", commands[i].name);
        terminal_pad(terminal, SUMMARY_COLUMN);
        terminal_wrap(terminal, STYLE_PLAIN, SUMMARY_COLUMN, commands[i].summary);
        terminal_newline(terminal);
    }
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_PLAIN, 0,
                  "A BUILD is a log, or a folder that is searched for logs (*" LOG_SUFFIX
                  "). `inlayc -inlining-report` writes them.");
    terminal_line(terminal, STYLE_PLAIN, 0,
                  "The exit status is 0, 1 for a failed check, or 2 for bad usage or input.");
    terminal_line(terminal, STYLE_PLAIN, 0,
                  "`inlay COMMAND --help` gives a command's options and examples.");
}

static void print_help(Terminal *terminal, const Command *command)
{
    terminal_format(terminal, STYLE_STRONG, "Usage: inlay %s %s", command->name, command->operands);
    terminal_newline(terminal);
    terminal_pad(terminal, 2);
    terminal_wrap(terminal, STYLE_PLAIN, 2, command->summary);
    terminal_newline(terminal);
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_STRONG, 0, "Options:");
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if (!(command->options >> option & 1))
            continue;
        terminal_pad(terminal, 2);
        if (options[option].letter != 0)
            terminal_format(terminal, STYLE_PLAIN, "-%c, ", options[option].letter);
        terminal_format(terminal, STYLE_PLAIN, "--%s %s ", options[option].name,
                        options[option].value ? options[option].value : "");
        terminal_pad(terminal, HELP_COLUMN);
        terminal_wrap(terminal, STYLE_PLAIN, HELP_COLUMN, options[option].help);
        terminal_newline(terminal);
    }
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_STRONG, 0, "Examples:");
    Bytes rest = { command->examples, strlen(command->examples) };
    for (Bytes line; log_next_line(&rest, &line);)
        fprintf(terminal->stream, "  %.*s\n", (int)line.length, line.data);
}

static const Command *find_command(Analyzer *analyzer, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    analyzer_fail(analyzer, "there is no command named %s; `inlay --help` lists them", name);
}

static void add_value(Invocation *invocation, Option option, const char *value)
{
    Arena *arena = &invocation->analyzer->arena;
    bool is_list = options[option].value != NULL && strcmp(options[option].value, "LIST") == 0;
    for (const char *comma; is_list && (comma = strchr(value, ',')) != NULL; value = comma + 1)
        vec_push(arena, &invocation->values[option],
                 arena_string(arena, value, (size_t)(comma - value)));
    vec_push(arena, &invocation->values[option], value ? value : "");
}

static Option option_of_code(int code)
{
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (code == options[option].letter)
            return option;
    return code - FIRST_LONG_CODE;
}

/* `arguments` begins with the command's name. */
static void parse_arguments(Invocation *invocation, const Command *command, int count,
                            char **arguments)
{
    Analyzer *analyzer = invocation->analyzer;
    struct option accepted[OPTION_COUNT + 1] = { 0 }, *next = accepted;
    char letters[2 * OPTION_COUNT + 3] = "-:", *letter = letters + 2;
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if (!(command->options >> option & 1))
            continue;
        *next++ = (struct option){ options[option].name, options[option].value != NULL, NULL,
                                   FIRST_LONG_CODE + option };
        if (options[option].letter != 0)
            *letter++ = options[option].letter;
        if (options[option].letter != 0 && options[option].value != NULL)
            *letter++ = ':';
    }
    optind = 0;
    for (int code, at = 1; (code = getopt_long(count, arguments, letters, accepted, NULL)) != -1;
         at = optind) {
        if (code == ':')
            analyzer_fail(analyzer, "%s needs a value", arguments[at]);
        if (code == '?')
            analyzer_fail(analyzer, "%s has no option %s; see `inlay %s --help`", command->name,
                          arguments[at], command->name);
        if (code == 1)
            vec_push(&analyzer->arena, &invocation->operands, optarg);
        else
            add_value(invocation, option_of_code(code), optarg);
    }
    if (command->options & WITH_COMMAND_LINE)
        invocation->command_line = arguments + optind;
    else
        for (int i = optind; i < count; i++)
            vec_push(&analyzer->arena, &invocation->operands, arguments[i]);
}

static void choose_colour(Invocation *invocation)
{
    const char *when = invocation_value(invocation, OPTION_COLOR);
    if (when == NULL || strcmp(when, "auto") == 0)
        return;
    if (strcmp(when, "always") != 0 && strcmp(when, "never") != 0)
        analyzer_fail(invocation->analyzer, "--color takes always, never or auto, not %s", when);
    invocation->terminal->has_colour = strcmp(when, "always") == 0;
}

static int dispatch(Analyzer *analyzer, Terminal *terminal, int count, char **arguments)
{
    const char *first = arguments[1];
    bool wants_help = !strcmp(first, "help") || !strcmp(first, "--help") || !strcmp(first, "-h");
    if (wants_help || strcmp(first, "--version") == 0) {
        if (!wants_help)
            terminal_line(terminal, STYLE_PLAIN, 0, "inlay " INLAY_VERSION);
        else if (count > 2)
            print_help(terminal, find_command(analyzer, arguments[2]));
        else
            print_overview(terminal);
        return STATUS_OK;
    }
    const Command *command = find_command(analyzer, first);
    Invocation invocation = { .analyzer = analyzer, .terminal = terminal };
    parse_arguments(&invocation, command, count - 1, arguments + 1);
    choose_colour(&invocation);
    if (invocation_has(&invocation, OPTION_HELP)) {
        print_help(terminal, command);
        return STATUS_OK;
    }
    if (invocation.operands.count < command->fewest || invocation.operands.count > command->most ||
        (invocation.command_line != NULL && *invocation.command_line == NULL))
        analyzer_fail(analyzer, "usage: inlay %s %s; see `inlay %s --help`", command->name,
                      command->operands, command->name);
    return command->run(&invocation);
}

static int run_guarded(Analyzer *analyzer, int count, char **arguments)
{
    if (setjmp(analyzer->escape) != 0)
        return STATUS_BAD_INPUT;
    Terminal terminal = terminal_of(stdout);
    int status = dispatch(analyzer, &terminal, count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout))
        analyzer_fail(analyzer, "cannot write the output: %s", strerror(errno));
    return status;
}

static void print_message(Terminal *terminal, Style style, const char *label, const char *text)
{
    terminal_verbatim(terminal, style, label);
    terminal_verbatim(terminal, STYLE_PLAIN, text);
    terminal_newline(terminal);
}

int cli_run(int count, char **arguments)
{
    Terminal errors = terminal_of(stderr);
    if (count < 2) {
        print_overview(&errors);
        return STATUS_BAD_INPUT;
    }
    Analyzer analyzer;
    analyzer_init(&analyzer);
    int status = run_guarded(&analyzer, count, arguments);
    for (uint32_t i = 0; i < analyzer.notes.count; i++)
        print_message(&errors, STYLE_WARNING, "inlay: warning: ", analyzer.notes.items[i]);
    if (analyzer.error != NULL)
        print_message(&errors, STYLE_BAD, "inlay: ", analyzer.error);
    analyzer_release(&analyzer);
    return status;
}
