#include "compiler/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes, keeping the errno of an earlier failure. */
static bool close_after(int descriptor, bool succeeded)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    bool is_sized = S_ISREG(status.st_mode) && status.st_size > 0;
    size_t capacity = is_sized ? (size_t)status.st_size : 4096, length = 0;
    char *data = arena_alloc(arena, capacity + 1);
    for (;;) {
        ssize_t count = read(descriptor, data + length, capacity - length);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return false;
        length += (size_t)count;
        if (count == 0 || (is_sized && length == capacity))
            break;
        if (length == capacity) {
            capacity *= 2;
            data = memcpy(arena_alloc(arena, capacity + 1), data, length);
        }
    }
    *contents = (Bytes){ data, length };
    return true;
}

bool file_read(Arena *arena, const char *path, Bytes *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 &&
           close_after(descriptor, file_read_descriptor(arena, descriptor, contents));
}

Bytes file_text(Bytes contents)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(contents.data, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    return (Bytes){ contents.data + skipped, contents.length - skipped };
}

bool file_write_descriptor(int descriptor, const void *data, size_t length)
{
    for (size_t written = 0; written < length;) {
        ssize_t count = write(descriptor, (const char *)data + written, length - written);
        if (count < 0 && errno != EINTR)
            return false;
        written += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static bool write_opened(const char *path, int flags, mode_t mode, Bytes contents)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, mode);
    return descriptor >= 0 &&
           close_after(descriptor,
                       file_write_descriptor(descriptor, contents.data, contents.length));
}

/* The file gets its name once it is whole, so that not even SIGKILL leaves a part of it. Network
 * file systems have no unnamed files. */
static bool create(const char *folder, const char *path, mode_t mode, Bytes contents)
{
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0)
        return write_opened(path, O_CREAT | O_TRUNC | O_NOFOLLOW, mode, contents);
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", descriptor);
    unlink(path);
    return close_after(descriptor,
                       file_write_descriptor(descriptor, contents.data, contents.length) &&
                           linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0);
}

static bool replace(const char *path, mode_t mode, Bytes contents)
{
    /* A device or a pipe, such as /dev/stdout, is written to and never replaced. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_opened(path, 0, 0, contents);

    char folder[PATH_MAX], temporary[PATH_MAX + 32];
    const char *slash = strrchr(path, '/');
    int folder_length = slash == NULL ? 0 : (int)(slash + 1 - path);
    snprintf(folder, sizeof folder, "%.*s.", folder_length, path);
    snprintf(temporary, sizeof temporary, "%sinlay%d.tmp", folder, (int)gettid());

    /* A signal waits until the temporary file is gone. */
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    bool succeeded = create(folder, temporary, mode, contents) && rename(temporary, path) == 0;
    int cause = errno;
    if (!succeeded)
        unlink(temporary);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    errno = cause;
    return succeeded;
}

bool file_write(const char *path, const void *data, size_t length)
{
    return replace(path, 0666, (Bytes){ data, length });
}

bool file_write_executable(const char *path, const void *data, size_t length)
{
    return replace(path, 0777, (Bytes){ data, length });
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
