#include "tui/editor.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

static bool is_under(const char *path, const char *folder)
{
    char real[PATH_MAX];
    return realpath(folder, real) != NULL && strncmp(path, real, strlen(real)) == 0 &&
           path[strlen(real)] == '/';
}

static const char *folder_of(Arena *arena, const char *path)
{
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return is_folder ? path : dirname(arena_format(arena, "%s", path));
}

const char *editor_find(const Build *build, const Unit *unit, const Symbol *file, Arena *arena)
{
    const char *home = folder_of(arena, build->path);
    const char *beside_log = unit ? folder_of(arena, unit->path) : home;
    const char *slash = strrchr(file->text, '/');
    const char *candidates[] = { file->text, arena_format(arena, "%s/%s", home, file->text),
                                 arena_format(arena, "%s/%s", beside_log,
                                              slash ? slash + 1 : file->text) };
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        char real[PATH_MAX];
        struct stat status;
        if (realpath(candidates[i], real) != NULL && stat(real, &status) == 0 &&
            S_ISREG(status.st_mode) && (is_under(real, ".") || is_under(real, home)))
            return arena_format(arena, "%s", real);
    }
    return NULL;
}

static const char *chosen_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : "vi";
}

/* Returns an errno. The editor gets none of the signals that the screen holds back. */
static int run_and_wait(char **arguments, int *status)
{
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    while (error == 0 && waitpid(child, status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

const char *editor_run(const char *path, uint32_t line, Arena *arena)
{
    const char *editor = chosen_editor();
    wordexp_t words;
    if (wordexp(editor, &words, WRDE_NOCMD) != 0)
        return arena_format(arena, "Cannot read the editor's command: %s", editor);
    char **arguments = ARENA_ARRAY(arena, char *, words.we_wordc + 3);
    memcpy(arguments, words.we_wordv, words.we_wordc * sizeof *arguments);
    arguments[words.we_wordc] = arena_format(arena, "+%u", line);
    arguments[words.we_wordc + 1] = (char *)path;
    int status = 0, error = run_and_wait(arguments, &status);
    wordfree(&words);
    if (error != 0)
        return arena_format(arena, "Cannot run %s: %s", editor, strerror(error));
    return status != 0 ? arena_format(arena, "%s failed.", editor) : NULL;
}
