#include "analyzer/run/workspace.h"

#include "compiler/support/printable.h"
#include "compiler/support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 32, GRACE_SECONDS = 2 };

static void close_on_failure(void *workspace)
{
    workspace_close(workspace);
}

Workspace *workspace_open(Analyzer *analyzer)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD };
    Workspace *workspace = ARENA_NEW(&analyzer->arena, Workspace);
    const char *parent = getenv("TMPDIR");
    parent = parent != NULL && *parent == '/' ? parent : P_tmpdir;
    sigemptyset(&workspace->held);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&workspace->held, signals[i]);
    sigprocmask(SIG_BLOCK, &workspace->held, &workspace->old_mask);
    workspace->analyzer = analyzer;
    workspace->folder = mkdtemp(arena_format(&analyzer->arena, "%s/inlay-XXXXXX", parent));
    if (workspace->folder == NULL)
        analyzer_fail(analyzer, "cannot make a folder in %s: %s", parent, strerror(errno));
    analyzer->undo = close_on_failure;
    analyzer->undone = workspace;
    return workspace;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void workspace_close(Workspace *workspace)
{
    workspace->analyzer->undo = NULL;
    nftw(workspace->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    sigprocmask(SIG_SETMASK, &workspace->old_mask, NULL);
}

const char *workspace_path(const Workspace *workspace, const char *name)
{
    return arena_format(&workspace->analyzer->arena, "%s/%s", workspace->folder, name);
}

static char *const *environment_of(Arena *arena, const Strings *changes)
{
    Strings all = { 0 };
    for (char **variable = environ; *variable != NULL; variable++) {
        bool is_changed = false;
        for (uint32_t i = 0; i < changes->count; i++)
            is_changed |= strncmp(*variable, changes->items[i], strcspn(*variable, "=") + 1) == 0;
        if (!is_changed)
            vec_push(arena, &all, *variable);
    }
    for (uint32_t i = 0; i < changes->count; i++)
        vec_push(arena, &all, changes->items[i]);
    vec_push(arena, &all, NULL);
    return (char *const *)all.items;
}

/* In a process group of its own, so that all of a build can be stopped. */
static pid_t start(Workspace *workspace, const Job *job, const char *output)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &workspace->old_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!job->is_heard)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (job->folder != NULL)
        posix_spawn_file_actions_addchdir_np(&actions, job->folder);
    pid_t child;
    int failure = posix_spawnp(&child, job->arguments[0], &actions, &attributes,
                               (char *const *)job->arguments,
                               environment_of(&workspace->analyzer->arena, &job->environment));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (failure != 0)
        analyzer_fail(workspace->analyzer, "cannot run %s: %s", job->arguments[0],
                      strerror(failure));
    return child;
}

static _Noreturn void interrupt(Workspace *workspace, pid_t child, int signal)
{
    kill(-child, SIGTERM);
    sigtimedwait(&workspace->held, NULL, &(struct timespec){ .tv_sec = GRACE_SECONDS });
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    raise(signal);
    analyzer_fail(workspace->analyzer, "interrupted");
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

Ending workspace_run(Workspace *workspace, Job job)
{
    Analyzer *analyzer = workspace->analyzer;
    const char *output = workspace_path(workspace, "output");
    pid_t child = start(workspace, &job, output);
    int status = 0;
    struct rusage usage = { 0 };
    do {
        int signal = sigwaitinfo(&workspace->held, NULL);
        if (signal > 0 && signal != SIGCHLD)
            interrupt(workspace, child, signal);
    } while (wait4(child, &status, WNOHANG, &usage) == 0);
    Ending ending = { WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                      { "", 0 } };
    if (job.is_heard)
        return ending;
    ArenaMark mark = arena_mark(&analyzer->scratch);
    Bytes text = analyzer_read(analyzer, &analyzer->scratch, output);
    text.length -= text.length > 0 && text.data[text.length - 1] == '\n';
    ending.output = (Bytes){ arena_string(&analyzer->arena, text.data, text.length), text.length };
    arena_rewind(&analyzer->scratch, mark);
    return ending;
}

Ending workspace_require(Workspace *workspace, Job job, const char *what)
{
    Ending ending = workspace_run(workspace, job);
    if (ending.status == 0)
        return ending;
    Buffer shown = { 0 };
    buffer_add_printable(&shown, ending.output.data, ending.output.length);
    if (shown.length > 0)
        fprintf(stderr, "%s\n", buffer_text(&shown));
    buffer_free(&shown);
    analyzer_fail(workspace->analyzer, "%s failed with status %d", what, ending.status);
}

const char *workspace_compiler_flags(const Workspace *workspace, const char *flag,
                                     const char *value)
{
    const char *inherited = getenv("INLAYC_FLAGS");
    Buffer text = { 0 };
    buffer_format(&text, "INLAYC_FLAGS=%s%s%s", inherited ? inherited : "", inherited ? " " : "",
                  flag);
    if (value != NULL) {
        buffer_add_char(&text, ' ');
        buffer_add_word(&text, value);
    }
    return analyzer_keep(workspace->analyzer, &text);
}
