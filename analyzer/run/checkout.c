#include "analyzer/run/checkout.h"

#include <string.h>
#include <sys/stat.h>

static Ending resolve(Workspace *workspace, const char *revision)
{
    const char *tree = arena_format(&workspace->analyzer->arena, "%s^{tree}", revision);
    return workspace_run(
        workspace,
        (Job){ .arguments = ARGUMENTS("git", "-c", "core.warnAmbiguousRefs=false", "rev-parse",
                                      "--verify", "--quiet", "--end-of-options", tree) });
}

bool checkout_knows(Workspace *workspace, const char *revision)
{
    return strcmp(revision, WORKING_TREE) == 0 || resolve(workspace, revision).status == 0;
}

static const char *ask(Workspace *workspace, const char *const *arguments)
{
    return workspace_require(workspace, (Job){ .arguments = arguments }, "git").output.data;
}

const char *checkout_fork(Workspace *workspace, const char *one, const char *other)
{
    Job git = { .arguments = ARGUMENTS("git", "merge-base", "--end-of-options", one, other) };
    return workspace_require(workspace, git, "git merge-base").output.data;
}

const char *checkout_make(Workspace *workspace, const char *revision, const char *name)
{
    Arena *arena = &workspace->analyzer->arena;
    const char *copy = workspace_path(workspace, name),
               *objects = workspace_path(workspace, "objects");
    const char *below = ask(workspace, ARGUMENTS("git", "rev-parse", "--show-prefix"));
    const char *store = ask(workspace, ARGUMENTS("git", "rev-parse", "--path-format=absolute",
                                                 "--git-path", "objects"));
    Job git = { .folder = ask(workspace, ARGUMENTS("git", "rev-parse", "--show-toplevel")) };
    mkdir(objects, 0700);
    vec_push(arena, &git.environment, arena_format(arena, "GIT_INDEX_FILE=%s.index", copy));
    vec_push(arena, &git.environment, arena_format(arena, "GIT_OBJECT_DIRECTORY=%s", objects));
    vec_push(arena, &git.environment,
             arena_format(arena, "GIT_ALTERNATE_OBJECT_DIRECTORIES=%s", store));

    bool is_working_tree = strcmp(revision, WORKING_TREE) == 0;
    Ending tree = resolve(workspace, is_working_tree ? "HEAD" : revision);
    git.arguments = ARGUMENTS("git", "read-tree", tree.status == 0 ? tree.output.data : "--empty");
    workspace_require(workspace, git, "git");
    git.arguments = ARGUMENTS("git", "add", "--all");
    if (is_working_tree)
        workspace_require(workspace, git, "git");
    git.arguments =
        ARGUMENTS("git", "checkout-index", "--all", arena_format(arena, "--prefix=%s/", copy));
    workspace_require(workspace, git, "git");
    const char *folder = arena_format(arena, "%s/%s", copy, below);
    if (!file_exists(folder))
        analyzer_fail(workspace->analyzer, "%s has no folder ./%s", revision, below);
    return folder;
}
