/* Opening a place in the user's editor. Logs are untrusted, so the file must exist under the
 * current folder or the build's, and reaches the editor as one absolute path, through no shell. */
#ifndef INLAY_EDITOR_H
#define INLAY_EDITOR_H
#include "analyzer/model.h"

/* The file's real path, or NULL. `unit`, which may be NULL, is the one whose records name it. */
const char *editor_find(const Build *build, const Unit *unit, const Symbol *file, Arena *arena);
/* Runs $VISUAL, $EDITOR or vi as `EDITOR +LINE PATH`, and waits. Returns what went wrong, or
 * NULL. */
const char *editor_run(const char *path, uint32_t line, Arena *arena);

#endif
