/* Running other programs, always by argument vector, and files that exist only in memory. */
#ifndef INLAY_PROCESS_H
#define INLAY_PROCESS_H
#include "compiler/support/file.h"
#include "compiler/support/vec.h"

/* Runs `arguments[0]`, found on PATH, with no signal blocked, and waits for it. Its standard
 * output goes to the descriptor `output`. Returns its exit status, 128 plus the signal that ended
 * it, or -1 with errno set if it could not start. `arguments` ends with NULL. */
int process_run(const char *const *arguments, int output);

/* A file that child processes open by `path`, and that not even a kill leaves behind. */
typedef struct {
    int descriptor;
    const char *path;
} MemoryFile;

/* False with errno set. The caller closes the descriptor. */
bool memory_file_open(Arena *arena, MemoryFile *file);
bool memory_file_read(Arena *arena, MemoryFile file, Bytes *contents);

/* The folder that holds this program's `bin` and `lib`; NULL with errno set. */
const char *process_prefix(Arena *arena);

#endif
