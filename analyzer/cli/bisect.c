/* inlay bisect: rebuilds the new sources with some of the flips undone by a replay file. */
#include "analyzer/cli/commands.h"

#include "analyzer/bisect.h"
#include "analyzer/describe.h"
#include "analyzer/run/workspace.h"
#include "report/json.h"
#include "report/text.h"

#include <errno.h>
#include <string.h>

/* As for git bisect run. */
enum { STATUS_SKIP = 125, STATUS_ABORT = 128 };

typedef struct {
    Workspace *workspace;
    const char *command;
    Flips flips;
    Sites pinned;
    uint32_t builds;
} Bisection;

/* Undoing a flip changes sizes, and the policy would answer with flips that neither build has. So
 * whatever a limit decided is held as it was; the older build speaks for the copies that only it
 * has.
 */
static void pin_decisions(Bisection *b, const Diff *diff, const Build *build)
{
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        for (uint32_t j = 0; diff_unit_changed(diff, unit) && j < unit->sites.count; j++) {
            Site *site = unit->sites.items[j];
            bool is_older_copy = site->via != NULL && diff_site_partner(diff, site) == NULL;
            bool is_held = build == diff->after ? site->final->limit != NULL : is_older_copy;
            if (is_held && site->kind != SITE_ALLOC && !site_is_unsettled(site))
                vec_push(&build->analyzer->arena, &b->pinned, site);
        }
    }
}

/* Of two entries for a site, the later holds. */
static void write_entries(const Bisection *b, const bool *applied, FILE *file)
{
    for (uint32_t i = 0; i < b->pinned.count; i++)
        json_print_line(file, json_of_replay_entry(b->pinned.items[i], b->pinned.items[i]->final));
    for (uint32_t i = 0; i < b->flips.count; i++) {
        const Flip *flip = b->flips.items[i];
        if (!applied[i])
            json_print_line(file, json_of_replay_entry(flip->after, flip->before->final));
    }
}

/* Each file has a new name, so that a build system which looks at flags sees the change. */
static const char *write_replay(Bisection *b, const bool *applied)
{
    Analyzer *analyzer = b->workspace->analyzer;
    const char *path =
        workspace_path(b->workspace, arena_format(&analyzer->arena, "replay-%u.jsonl", b->builds));
    FILE *file = fopen(path, "w");
    if (file != NULL)
        write_entries(b, applied, file);
    if (file == NULL || fclose(file) != 0)
        analyzer_fail(analyzer, "cannot write %s: %s", path, strerror(errno));
    return path;
}

static TestResult test_flips(void *context, const bool *applied)
{
    static const char *const words[] = {
        [TEST_PASSES] = "passes", [TEST_FAILS] = "fails", [TEST_SKIPPED] = "is skipped"
    };
    Bisection *b = context;
    Analyzer *analyzer = b->workspace->analyzer;
    b->builds++;
    Job job = { .arguments = ARGUMENTS("sh", "-c", b->command), .is_heard = true };
    vec_push(&analyzer->arena, &job.environment,
             workspace_compiler_flags(b->workspace, "-inlining-replay", write_replay(b, applied)));
    int status = workspace_run(b->workspace, job).status;
    if (status >= STATUS_ABORT)
        analyzer_fail(analyzer, "the command ended with status %d, which stops the search", status);
    TestResult result = status == 0             ? TEST_PASSES
                        : status == STATUS_SKIP ? TEST_SKIPPED
                                                : TEST_FAILS;
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->flips.count; i++)
        count += applied[i];
    fprintf(stderr, "inlay: build %u, with %u of %s, %s (status %d)\n", b->builds, count,
            describe_count(&analyzer->arena, b->flips.count, "flip"), words[result], status);
    return result;
}

/* Returns why there is nothing to search for, or NULL. */
static const char *check_ends(Bisection *b)
{
    if (b->flips.count == 0)
        return "The decisions do not explain the failure: no call or loop flipped.";
    bool *applied = ARENA_ARRAY(&b->workspace->analyzer->arena, bool, b->flips.count);
    TestResult undone = test_flips(b, applied);
    if (undone == TEST_FAILS)
        return "The decisions do not explain the failure: the command also fails with every flip "
               "undone. It must recompile every unit; and no replay restores a loop or a call that "
               "the new source rules out.";
    memset(applied, true, b->flips.count);
    TestResult kept = test_flips(b, applied);
    if (kept == TEST_PASSES)
        return "There is no failure to explain: the command passes with every flip kept.";
    return undone == TEST_SKIPPED || kept == TEST_SKIPPED
               ? "The command skipped an end of the search, with status 125."
               : NULL;
}

int command_bisect(Invocation *invocation)
{
    Analyzer *analyzer = invocation->analyzer;
    Bisection b = { .command = invocation_value(invocation, OPTION_RUN) };
    if (b.command == NULL)
        analyzer_fail(analyzer, "bisect needs --run COMMAND, which rebuilds and tests");
    Inputs inputs = invocation_inputs(invocation);
    if (!build_is_own(inputs.after))
        analyzer_fail(analyzer, "only inlayc can replay decisions; %s is from %s",
                      inputs.after->path, inputs.after->family);
    const Diff *diff = diff_builds(inputs.before, inputs.after, &inputs.filter);
    for (uint32_t i = 0; i < diff->flips.count; i++)
        if (diff->flips.items[i]->parent == NULL && diff->flips.items[i]->site->kind != SITE_ALLOC)
            vec_push(&analyzer->arena, &b.flips, diff->flips.items[i]);
    pin_decisions(&b, diff, inputs.before);
    pin_decisions(&b, diff, inputs.after);

    b.workspace = workspace_open(analyzer);
    const char *problem = check_ends(&b);
    const bool *needed =
        problem ? NULL : bisect_search(&analyzer->arena, b.flips.count, test_flips, &b);
    workspace_close(b.workspace);
    Culprits culprits = { .searched = b.flips.count, .builds = b.builds, .problem = problem };
    for (uint32_t i = 0; needed != NULL && i < b.flips.count; i++)
        if (needed[i])
            vec_push(&analyzer->arena, &culprits.flips, b.flips.items[i]);
    if (invocation_has(invocation, OPTION_JSON))
        json_print_line(invocation->terminal->stream, json_of_culprits(&culprits));
    else
        text_culprits(invocation->terminal, diff, &culprits);
    return problem ? STATUS_CHECK_FAILED : STATUS_OK;
}
