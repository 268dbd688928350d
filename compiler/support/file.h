/* Whole-file input and output. Failure returns false with errno set. */
#ifndef INLAY_FILE_H
#define INLAY_FILE_H
#include "compiler/support/arena.h"

typedef struct {
    const char *data;
    size_t length;
} Bytes;

/* The contents are followed by a NUL that `length` does not count. */
bool file_read(Arena *arena, const char *path, Bytes *contents);

/* Those contents without the byte order mark that some editors put first. */
Bytes file_text(Bytes contents);

/* Readers see the old file or the whole new one, and a failure leaves nothing behind. */
bool file_write(const char *path, const void *data, size_t length);

/* The same, for a file that can be run. */
bool file_write_executable(const char *path, const void *data, size_t length);

/* As file_read, from a descriptor or a pipe that stays open. */
bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents);
bool file_write_descriptor(int descriptor, const void *data, size_t length);

bool file_exists(const char *path);
/* Whether both names lead to one existing file. */
bool file_is_same(const char *path, const char *other);

#endif
