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

/* One repository, the outermost or a submodule, and where its files go. */
typedef struct {
    const char *top, *copy;
    const char *tree;  /* NULL for the uncommitted files */
    const char *index; /* a private one, so that the user's stays as it is */
} Source;

static Job private_git(Workspace *workspace, Source source)
{
    Arena *arena = &workspace->analyzer->arena;
    const char *objects = workspace_path(workspace, "objects");
    const char *store =
        ask(workspace, ARGUMENTS("git", "-C", source.top, "rev-parse", "--path-format=absolute",
                                 "--git-path", "objects"));
    Job git = { .folder = source.top };
    mkdir(objects, 0700);
    vec_push(arena, &git.environment, "GIT_OPTIONAL_LOCKS=0");
    vec_push(arena, &git.environment, arena_format(arena, "GIT_INDEX_FILE=%s", source.index));
    vec_push(arena, &git.environment, arena_format(arena, "GIT_OBJECT_DIRECTORY=%s", objects));
    vec_push(arena, &git.environment,
             arena_format(arena, "GIT_ALTERNATE_OBJECT_DIRECTORIES=%s", store));
    return git;
}

static Bytes run_git(Workspace *workspace, Job git, const char *const *arguments)
{
    git.arguments = arguments;
    const char *what = arena_format(&workspace->analyzer->arena, "git in %s", git.folder);
    return workspace_require(workspace, git, what).output;
}

static void copy_source(Workspace *workspace, Source source);

/* `entries` are those of `git ls-files --stage -z`. A submodule that the user has not checked out
 * stays empty, as it is in their own build. */
static void copy_submodules(Workspace *workspace, Source outer, Bytes entries)
{
    static const char link_mode[] = "160000 ";
    Arena *arena = &workspace->analyzer->arena;
    for (size_t at = 0; at < entries.length; at += strlen(entries.data + at) + 1) {
        const char *entry = entries.data + at;
        if (strncmp(entry, link_mode, strlen(link_mode)) != 0)
            continue;
        const char *commit = entry + strlen(link_mode), *path = strchr(entry, '\t') + 1;
        Source inner = {
            .top = arena_format(arena, "%s/%s", outer.top, path),
            .copy = arena_format(arena, "%s/%s", outer.copy, path),
            .tree = outer.tree != NULL ? arena_string(arena, commit, strcspn(commit, " ")) : NULL,
            .index = arena_format(arena, "%s.%zu", outer.index, at),
        };
        if (file_exists(arena_format(arena, "%s/.git", inner.top)))
            copy_source(workspace, inner);
    }
}

static void copy_source(Workspace *workspace, Source source)
{
    Job git = private_git(workspace, source);
    if (source.tree != NULL) {
        run_git(workspace, git, ARGUMENTS("git", "read-tree", source.tree));
    } else {
        /* Starting from HEAD keeps the tracked files that are also ignored. There may be none. */
        git.arguments = ARGUMENTS("git", "read-tree", "HEAD");
        workspace_run(workspace, git);
        run_git(workspace, git, ARGUMENTS("git", "add", "--all"));
    }
    const char *prefix = arena_format(&workspace->analyzer->arena, "--prefix=%s/", source.copy);
    run_git(workspace, git, ARGUMENTS("git", "checkout-index", "--all", prefix));
    copy_submodules(workspace, source,
                    run_git(workspace, git, ARGUMENTS("git", "ls-files", "--stage", "-z")));
}

const char *checkout_make(Workspace *workspace, const char *revision, const char *name)
{
    Arena *arena = &workspace->analyzer->arena;
    const char *copy = workspace_path(workspace, name);
    const char *below = ask(workspace, ARGUMENTS("git", "rev-parse", "--show-prefix"));
    bool is_working_tree = strcmp(revision, WORKING_TREE) == 0;
    Source source = {
        .top = ask(workspace, ARGUMENTS("git", "rev-parse", "--show-toplevel")),
        .copy = copy,
        .tree = is_working_tree ? NULL : resolve(workspace, revision).output.data,
        .index = arena_format(arena, "%s.index", copy),
    };
    copy_source(workspace, source);
    const char *folder = arena_format(arena, "%s/%s", copy, below);
    if (!file_exists(folder))
        analyzer_fail(workspace->analyzer, "%s has no folder ./%s", revision, below);
    return folder;
}
