#include "analyzer/exec/tree.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *tree_current(Analyzer *analyzer)
{
    const char *path = getcwd(arena_alloc(&analyzer->arena, PATH_MAX), PATH_MAX);
    if (path == NULL)
        analyzer_fail(analyzer, "cannot name the current folder: %s", strerror(errno));
    return path;
}

Strings tree_find(Analyzer *analyzer, const char *folder, const char *suffix)
{
    Arena *arena = &analyzer->arena;
    Strings paths = { 0 };
    size_t length = strlen(suffix);
    char *roots[] = { arena_format(arena, "%s", folder), NULL };
    FTS *walk = checked_memory(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));
    for (FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F && entry->fts_namelen > length &&
            strcmp(entry->fts_name + entry->fts_namelen - length, suffix) == 0)
            vec_push(arena, &paths, arena_format(arena, "%s", entry->fts_path));
    }
    fts_close(walk);
    return paths;
}

void tree_make_parents(Analyzer *analyzer, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        const char *folder = arena_string(&analyzer->arena, path, (size_t)(slash - path));
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            analyzer_fail(analyzer, "cannot make the folder %s: %s", folder, strerror(errno));
    }
}

void tree_write(Analyzer *analyzer, const char *path, Bytes contents)
{
    tree_make_parents(analyzer, path);
    if (!file_write(path, contents.data, contents.length))
        analyzer_fail(analyzer, "cannot write %s: %s", path, strerror(errno));
}

void tree_remove(Analyzer *analyzer, const char *path)
{
    if (unlink(path) != 0)
        analyzer_fail(analyzer, "cannot remove %s: %s", path, strerror(errno));
}
