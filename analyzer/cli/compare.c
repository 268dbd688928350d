/* inlay compare: builds two revisions through `inlay exec`, and shows their diff. */
#include "analyzer/cli/commands.h"

#include "analyzer/build.h"
#include "analyzer/profile.h"
#include "analyzer/run/checkout.h"
#include "analyzer/timing.h"
#include "report/json.h"
#include "report/output.h"
#include "report/text.h"

#include <string.h>

enum { TIMED_RUNS = 5 };

typedef struct {
    const char *name;     /* "base" or "new" */
    const char *operand;  /* as the user gave it */
    const char *checkout; /* NULL for saved logs */
    const char *logs, *profile;
    Build *build; /* only of saved logs */
    Timing timing;
} Version;

typedef struct {
    Invocation *invocation;
    Arena *arena;
    Workspace *workspace;
    const char *run; /* the command to profile and time, or NULL */
} Comparison;

static void announce(const char *action, const char *label)
{
    Terminal errors = terminal_of(stderr);
    terminal_format(&errors, STYLE_FAINT, "inlay: %s %s", action, label);
    terminal_newline(&errors);
}

static const char *label_of(const Version *version)
{
    return strcmp(version->operand, WORKING_TREE) == 0 ? "the working tree" : version->operand;
}

/* Returns the checkout. `flag` is for the compiler. */
static const char *build_version(Comparison *c, const Version *version, const char *name,
                                 const char *logs, const char *flag)
{
    Strings arguments = { 0 };
    for (const char *const *word = ARGUMENTS("/proc/self/exe", "exec", "-o", logs, "--");
         *word != NULL; word++)
        vec_push(c->arena, &arguments, *word);
    for (char **word = c->invocation->command_line; *word != NULL; word++)
        vec_push(c->arena, &arguments, *word);
    vec_push(c->arena, &arguments, NULL);
    Job job = { .arguments = arguments.items,
                .folder = checkout_make(c->workspace, version->operand, name) };
    vec_push(c->arena, &job.environment, workspace_compiler_flags(c->workspace, flag, NULL));
    /* A checkout has no build of its own to protect, and --run expects the usual folder. */
    vec_push(c->arena, &job.environment, "DUNE_BUILD_DIR=_build");
    workspace_require(c->workspace, job,
                      arena_format(c->arena, "the build of %s", label_of(version)));
    return job.folder;
}

static double run_version(Comparison *c, const Version *version, const char *folder)
{
    Job job = { .arguments = ARGUMENTS("sh", "-c", c->run), .folder = folder };
    vec_push(c->arena, &job.environment,
             arena_format(c->arena, "INLAY_PROFILE=%s", version->profile));
    return workspace_require(c->workspace, job,
                             arena_format(c->arena, "%s, in %s,", c->run, label_of(version)))
        .seconds;
}

/* Where a result goes: in the workspace, unless it is to be kept. */
static const char *result_path(const Comparison *c, const Version *version, const char *suffix)
{
    const char *kept = invocation_value(c->invocation, OPTION_KEEP);
    char *here = checked_memory(realpath(".", NULL));
    const char *path =
        kept == NULL
            ? arena_format(c->arena, "%s/%s%s", c->workspace->folder, version->name, suffix)
        : *kept == '/' ? arena_format(c->arena, "%s/%s%s", kept, version->name, suffix)
                       : arena_format(c->arena, "%s/%s/%s%s", here, kept, version->name, suffix);
    free(here);
    return path;
}

static void prepare(Comparison *c, Version *version)
{
    version->logs = result_path(c, version, "");
    announce("building", label_of(version));
    version->checkout = build_version(c, version, arena_format(c->arena, "%s-tree", version->name),
                                      version->logs, "-inlining-report");
    if (c->run == NULL)
        return;
    announce("profiling", label_of(version));
    version->profile = result_path(c, version, ".profile");
    remove(version->profile);
    const char *name = arena_format(c->arena, "%s-counted", version->name);
    const char *unused_logs = workspace_path(c->workspace, arena_format(c->arena, "%s-logs", name));
    run_version(c, version, build_version(c, version, name, unused_logs, "-inlining-profile"));
    if (!file_exists(version->profile))
        analyzer_fail(c->invocation->analyzer,
                      "%s wrote no profile: it must run a program that the build made", c->run);
}

/* Everything that a view may ask for is read now, since the workspace is about to go. */
static Build *open_version(Comparison *c, const Version *version, bool needs_ir)
{
    if (version->build != NULL)
        return version->build;
    Build *build = build_open(c->invocation->analyzer, version->logs);
    if (version->profile != NULL)
        profile_apply(version->profile, build, NULL);
    if (!invocation_has(c->invocation, OPTION_KEEP))
        build_detach(build, label_of(version), needs_ir);
    return build;
}

static void print_diff(Comparison *c, const Version *versions)
{
    Invocation *invocation = c->invocation;
    Inputs inputs = invocation_inputs(invocation);
    const Diff *diff = diff_builds(inputs.before, inputs.after, &inputs.filter);
    if (!invocation_has(invocation, OPTION_JSON)) {
        text_diff(invocation->terminal, diff, invocation_has(invocation, OPTION_ALL));
        return;
    }
    json_t *object = json_of_diff(diff);
    if (versions[0].timing.runs > 0)
        json_object_set_new(object, "time",
                            json_of_timings(&versions[0].timing, &versions[1].timing));
    json_print_line(invocation->terminal->stream, object);
}

/* One operand is compared with the working tree, unless it is a range as for `git diff`. */
static void read_operands(Comparison *c)
{
    Strings *operands = &c->invocation->operands;
    const char *first = operands->items[0], *dots = strstr(first, "..");
    if (operands->count == 2)
        return;
    if (dots == NULL || file_exists(first)) {
        vec_push(c->arena, operands, WORKING_TREE);
        return;
    }
    bool is_from_fork = dots[2] == '.';
    const char *base =
        dots > first ? arena_string(c->arena, first, (size_t)(dots - first)) : "HEAD";
    const char *tip = dots[2 + is_from_fork] != '\0' ? dots + 2 + is_from_fork : "HEAD";
    operands->items[0] = is_from_fork ? checkout_fork(c->workspace, base, tip) : base;
    vec_push(c->arena, operands, tip);
}

/* Saved logs are opened at once, so that bad ones cost no build. */
static void name_version(Comparison *c, Version *version, const char *operand)
{
    Analyzer *analyzer = c->invocation->analyzer;
    version->operand = operand;
    if (checkout_knows(c->workspace, operand))
        return;
    if (!file_exists(operand))
        analyzer_fail(analyzer, "%s is neither a git revision here nor a folder of logs", operand);
    version->build = build_open(analyzer, operand);
}

int command_compare(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    for (uint32_t i = 0; i < invocation->values[OPTION_OUTPUT].count; i++)
        output_check_report(analyzer, invocation->values[OPTION_OUTPUT].items[i]);
    Comparison c = { invocation, &analyzer->arena, workspace_open(analyzer),
                     invocation_value(invocation, OPTION_RUN) };
    Version versions[] = { { .name = "base" }, { .name = "new" } };
    read_operands(&c);
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        name_version(&c, &versions[i], invocation->operands.items[i]);
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (versions[i].build == NULL)
            prepare(&c, &versions[i]);

    /* Alternating the runs shares a passing load between the two. */
    bool is_timed = c.run != NULL && versions[0].checkout != NULL && versions[1].checkout != NULL;
    if (is_timed)
        announce("timing", c.run);
    for (size_t i = 0; is_timed && i < TIMED_RUNS * COUNT_OF(versions); i++)
        timing_add(&versions[i % 2].timing,
                   run_version(&c, &versions[i % 2], versions[i % 2].checkout));

    bool is_report = invocation_has(invocation, OPTION_OUTPUT),
         is_tui = invocation_has(invocation, OPTION_TUI);
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        invocation->builds[i] = open_version(&c, &versions[i], is_report || is_tui);
    workspace_close(c.workspace);
    if (is_timed && !invocation_has(invocation, OPTION_JSON))
        terminal_line(invocation->terminal, STYLE_STRONG, 0,
                      timing_describe(c.arena, &versions[0].timing, &versions[1].timing));
    if (is_report)
        command_report(invocation);
    if (is_tui)
        command_tui(invocation);
    if (!is_report && !is_tui)
        print_diff(&c, versions);
    return STATUS_OK;
}
