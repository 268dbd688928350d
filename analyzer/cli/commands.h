/* The commands and options of `inlay`, each listed once: parsing and --help derive from
 * these tables. A command is a function command_NAME that returns the exit status; for bad
 * usage or input it calls analyzer_fail. */
#ifndef INLAY_COMMANDS_H
#define INLAY_COMMANDS_H
#include "analyzer/diff.h"
#include "report/terminal.h"

enum { STATUS_OK = 0, STATUS_CHECK_FAILED = 1, STATUS_BAD_INPUT = 2 };

/* Id, long name, letter or 0, the name of its value or NULL, help. */
#define CLI_OPTIONS(X) \
    X(HELP, "help", 'h', NULL, "print this help") \
    X(JSON, "json", 0, NULL, "print JSON") \
    X(OUTPUT, "output", 'o', "PATH", "where to write") \
    X(PROFILE, "profile", 0, "FILE", "rank by the executions in this profile; several add up") \
    X(FUNCTION, "function", 'f', "F", "only this function; any unique suffix of its path") \
    X(PATH, "path", 0, "PATH", "only this source file, folder or glob") \
    X(KIND, "kind", 0, "LIST", "only these kinds: call, loop, alloc") \
    X(PASS, "pass", 0, "LIST", "only the final decisions of these passes") \
    X(OUTCOME, "outcome", 0, "LIST", "only these outcomes, such as not_inlined or heap") \
    X(REASON, "reason", 0, "LIST", "only these reasons, such as too_large") \
    X(ALL, "all", 'a', NULL, "list everything, where the default abridges") \
    X(SORT, "sort", 0, "KEY", "order by source, name, size, bytes, missed or count") \
    X(STAGE, "stage", 0, "STAGE", "the stage to show or compare; twice for a pair") \
    X(SIDE_BY_SIDE, "side-by-side", 'y', NULL, "two columns instead of a unified diff") \
    X(DEPTH, "depth", 0, "N", "draw what is within N calls of --function, or of the flips") \
    X(FAIL_ON, "fail-on", 0, "LIST", "of lost-inline, lost-loop (the defaults), new-alloc, none") \
    X(MAX_GROWTH, "max-growth", 0, "N[%]", "fail if machine code grows by more bytes or percent") \
    X(ALLOW, "allow", 0, "FILE", "accept the failures that this file lists") \
    X(REQUIRE_INLINED, "require-inlined", 0, "F", "fail unless every call to F is inlined") \
    X(REQUIRE_LOOP, "require-loop", 0, "F", "fail unless F is a loop") \
    X(REQUIRE_NO_ALLOC, "require-no-alloc", 0, "F", "fail if F or its callees allocate") \
    X(RUN, "run", 0, "COMMAND", "the shell command that tests or exercises the program") \
    X(KEEP, "keep", 0, "DIR", "keep the logs and profiles there, as base and new") \
    X(TUI, "tui", 0, NULL, "open the terminal UI") \
    X(COLOR, "color", 0, "WHEN", "always, never or auto")

#define AS_ENUM(id, name, letter, value, help) OPTION_##id,
typedef enum { CLI_OPTIONS(AS_ENUM) OPTION_COUNT } Option;
#undef AS_ENUM

#define WITH(id) (UINT64_C(1) << OPTION_##id)
#define WITH_FILTERS \
    (WITH(FUNCTION) | WITH(PATH) | WITH(KIND) | WITH(PASS) | WITH(OUTCOME) | WITH(REASON))
#define WITH_LISTING (WITH(JSON) | WITH(COLOR) | WITH(PROFILE) | WITH_FILTERS)
/* Not an option: what follows `--` is a command to run, and there must be one. */
#define WITH_COMMAND_LINE (UINT64_C(1) << OPTION_COUNT)

/* Name, operands, the fewest and most of them, options, summary, examples. */
#define COMMANDS(X) \
    X(diff, "BASE NEW", 2, 2, WITH_LISTING | WITH(ALL), \
      "what changed between two builds, why, and at what cost", \
      "inlay diff base/ pr/\n" \
      "inlay diff base/ pr/ --profile inlay.profile --path src/core") \
    X(why, "BUILD SITE", 2, 2, WITH_LISTING | WITH(ALL), \
      "one decision's history, and what would reverse it", \
      "inlay why pr/ main.ml:8\n" \
      "inlay why pr/ Vec.dot\n" \
      "inlay why pr/ Main@5f0c1e9a7b3d2c48 --json") \
    X(show, "BUILD", 1, 1, WITH_LISTING | WITH(ALL), \
      "every decision, with its size, benefit and margin", \
      "inlay show _build --function Main.run\n" \
      "inlay show _build --outcome not_inlined,heap --profile inlay.profile") \
    X(functions, "BUILD", 1, 1, WITH_LISTING | WITH(SORT), \
      "every function, with its IR size and machine-code bytes", \
      "inlay functions _build --sort bytes") \
    X(ir, "BUILD [BUILD] --function F", 1, 2, \
      WITH(JSON) | WITH(COLOR) | WITH(FUNCTION) | WITH(PATH) | WITH(STAGE) | WITH(SIDE_BY_SIDE) | \
          WITH(ALL), \
      "a function's IR, compared between stages or between builds", \
      "inlay ir pr/ --function run.go\n" \
      "inlay ir pr/ --function run.go --stage assembly\n" \
      "inlay ir base/ pr/ --function run.go --side-by-side") \
    X(exec, "-o LOGS -- BUILD-COMMAND...", 0, 0, WITH(OUTPUT) | WITH_COMMAND_LINE, \
      "run a dune or make build with inlayc as its compiler, and gather the logs", \
      "inlay exec -o logs -- dune build ./bin/main.exe\n" \
      "INLAYC_FLAGS=-O3 inlay exec -o logs -- make") \
    X(compare, "REV [REV] -- BUILD-COMMAND...", 1, 2, \
      WITH_LISTING | WITH(ALL) | WITH(RUN) | WITH(KEEP) | WITH(TUI) | WITH(OUTPUT) | \
          WITH_COMMAND_LINE, \
      "build and compare git revisions, saved logs or the working tree (.)", \
      "inlay compare main HEAD -- make\n" \
      "inlay compare main...HEAD -- make\n" \
      "inlay compare main --run './main input.txt' -- make\n" \
      "inlay compare saved-logs/ HEAD -o report.html -- dune build ./bin/main.exe") \
    X(bisect, "BASE NEW --run COMMAND", 2, 2, WITH_LISTING | WITH(RUN), \
      "the fewest flips that make a command fail", \
      "inlay bisect base/ pr/ --run 'make -B && ./check-speed'") \
    X(graph, "BUILD [BUILD] -o FILE.{dot,svg,png,pdf}", 1, 2, \
      WITH(OUTPUT) | WITH(PROFILE) | WITH_FILTERS | WITH(DEPTH) | WITH(ALL), \
      "the call graph, or those of two builds overlaid", \
      "inlay graph base/ pr/ -o flips.svg\n" \
      "inlay graph pr/ --function Main.run --depth 1 -o run.png") \
    X(report, "[BASE] NEW -o FILE.{html,md,sarif}", 1, 2, \
      WITH(OUTPUT) | WITH(PROFILE) | WITH_FILTERS, \
      "a page to browse, a pull request's comment, or results for code scanning", \
      "inlay report base/ pr/ -o report.html -o comment.md -o inlay.sarif") \
    X(tui, "BUILD [BUILD]", 1, 2, WITH(PROFILE) | WITH_FILTERS, \
      "browse a build, or the changes between two, in the terminal", \
      "inlay tui base/ pr/ --profile inlay.profile\n" \
      "inlay tui _build --path src/core") \
    X(check, "[BASE] NEW", 1, 2, \
      WITH_LISTING | WITH(FAIL_ON) | WITH(MAX_GROWTH) | WITH(ALLOW) | WITH(REQUIRE_INLINED) | \
          WITH(REQUIRE_LOOP) | WITH(REQUIRE_NO_ALLOC), \
      "the CI gate: exit with 1 on a regression or a broken assertion", \
      "inlay check base/ pr/ --max-growth 2% --allow inlay.allow\n" \
      "inlay check pr/ --require-inlined Vec.dot --require-loop run.go")

typedef struct {
    Analyzer *analyzer;
    Terminal *terminal; /* standard output */
    Strings operands;
    Strings values[OPTION_COUNT]; /* one for each use; a LIST is split at its commas */
    char **command_line;          /* NULL-terminated, with WITH_COMMAND_LINE */
    Build *builds[2];             /* if set, they stand for the operands BASE and NEW */
} Invocation;

#define AS_PROTOTYPE(name, operands, fewest, most, options, summary, examples) \
    int command_##name(Invocation *invocation);
COMMANDS(AS_PROTOTYPE)
#undef AS_PROTOTYPE

bool invocation_has(const Invocation *invocation, Option option);
/* The last value given, or NULL. */
const char *invocation_value(const Invocation *invocation, Option option);

/* What most commands start from, with --profile applied and the filters resolved. */
typedef struct {
    Build *before; /* NULL with one build */
    Build *after;
    Filter filter;
} Inputs;

/* `before` may be NULL. */
Inputs invocation_open(const Invocation *invocation, const char *before, const char *after);
/* The same for operands of the form [BASE] NEW. */
Inputs invocation_inputs(const Invocation *invocation);

/* Runs `inlay` with these arguments, and returns its exit status. */
int cli_run(int count, char **arguments);

#endif
