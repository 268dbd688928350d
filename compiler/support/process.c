#include "compiler/support/process.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int process_run(const char *const *arguments, int output)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output != STDOUT_FILENO)
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int failure = posix_spawnp(&child, arguments[0], &actions, &attributes,
                               (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (failure != 0) {
        errno = failure;
        return -1;
    }
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool memory_file_open(Arena *arena, MemoryFile *file)
{
    file->descriptor = memfd_create("inlay", 0);
    file->path = arena_format(arena, "/proc/self/fd/%d", file->descriptor);
    return file->descriptor >= 0;
}

bool memory_file_read(Arena *arena, MemoryFile file, Bytes *contents)
{
    return lseek(file.descriptor, 0, SEEK_SET) == 0 &&
           file_read_descriptor(arena, file.descriptor, contents);
}

const char *process_prefix(Arena *arena)
{
    char *path = arena_alloc(arena, PATH_MAX);
    return readlink("/proc/self/exe", path, PATH_MAX - 1) < 0 ? NULL : dirname(dirname(path));
}
