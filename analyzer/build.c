#include "analyzer/build.h"

#include "analyzer/readers/readers.h"
#include "compiler/decisions/log_format.h"
#include "compiler/support/hash.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const Reader *const readers[] = { &log_reader, &clang_reader, &gcc_reader, &org_reader };

static const Reader *reader_for(const char *path)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        size_t suffix = strlen(readers[i]->suffix);
        if (length >= suffix && strcmp(path + length - suffix, readers[i]->suffix) == 0)
            return readers[i];
    }
    return NULL;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Links to folders are not followed, so a search stays within what was named. */
static Strings find_records(Analyzer *analyzer, const char *folder)
{
    Arena *arena = &analyzer->arena;
    Strings paths = { 0 };
    char *roots[] = { arena_format(arena, "%s", folder), NULL };
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    checked_memory(walk);
    for (FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            const char *problem =
                arena_format(arena, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
            fts_close(walk);
            analyzer_fail(analyzer, "cannot read %s", problem);
        }
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && reader_for(entry->fts_name))
            vec_push(arena, &paths, arena_format(arena, "%s", entry->fts_path));
    }
    fts_close(walk);
    if (paths.count == 0)
        analyzer_fail(analyzer, "%s holds no logs (*%s): compile with inlayc -inlining-report",
                      folder, LOG_SUFFIX);
    qsort(paths.items, paths.count, sizeof *paths.items, compare_paths);
    return paths;
}

static struct stat status_of(Analyzer *analyzer, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        analyzer_fail(analyzer, "cannot read %s: %s", path, strerror(errno));
    return status;
}

static int compare_units(const void *left, const void *right)
{
    const Unit *a = *(Unit *const *)left, *b = *(Unit *const *)right;
    int order = symbol_compare(a->source, b->source);
    return order != 0 ? order : strcmp(a->path, b->path);
}

/* Shards of one build may each hold a copy of a log. */
static void merge_and_index(Build *build)
{
    Arena *arena = &build->analyzer->arena;
    Units *units = &build->units;
    qsort(units->items, units->count, sizeof *units->items, compare_units);
    Map seen = { 0 };
    uint32_t kept = 0;
    for (uint32_t i = 0; i < units->count; i++) {
        Unit *unit = units->items[i];
        uint64_t key = hash_combine(hash_combine(unit->source->hash, unit->id->hash), unit->digest);
        void **copy = map_slot(arena, &seen, key | 1);
        if (*copy == NULL || unit->digest == 0)
            *copy = units->items[kept++] = unit;
    }
    units->count = kept;
    for (uint32_t i = kept; i-- > 0;) {
        Unit *unit = units->items[i];
        unit->namesake = map_get(&build->units_by_name, MAP_KEY(unit->name));
        map_put(arena, &build->units_by_name, MAP_KEY(unit->name), unit);
        const Unit *rival = map_get(&build->units_by_source, MAP_KEY(unit->source));
        if (rival != NULL && rival->id == unit->id)
            analyzer_note(build->analyzer,
                          "%s and %s are different logs of a file named %s; both are read",
                          unit->path, rival->path, unit->source->text);
        map_put(arena, &build->units_by_source, MAP_KEY(unit->source), unit);
    }
}

Build *build_open(Analyzer *analyzer, const char *path)
{
    Arena *arena = &analyzer->arena;
    Build *build = ARENA_NEW(arena, Build);
    *build = (Build){ .analyzer = analyzer, .path = arena_format(arena, "%s", path) };
    Strings paths = { 0 };
    bool is_folder = S_ISDIR(status_of(analyzer, path).st_mode);
    if (is_folder)
        paths = find_records(analyzer, path);
    else
        vec_push(arena, &paths, build->path);

    for (uint32_t i = 0; i < paths.count; i++) {
        const char *file = paths.items[i];
        if (analyzer->progress != NULL)
            analyzer->progress(analyzer->observer, file, i, paths.count);
        if (!S_ISREG(status_of(analyzer, file).st_mode))
            analyzer_fail(analyzer, "%s is not a regular file", file);
        const Reader *reader = reader_for(file);
        Unit *unit = (reader ? reader : &log_reader)->open(build, file);
        if (unit != NULL)
            vec_push(arena, &build->units, unit);
    }
    if (build->family == NULL)
        analyzer_fail(analyzer, "the records in %s are empty", path);
    merge_and_index(build);
    return build;
}

void build_detach(Build *build, const char *label, bool with_stages)
{
    build_load(build);
    for (uint32_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        unit_source_line_count(unit);
        if (with_stages && unit->functions.count > 0)
            function_stages(unit->functions.items[0]);
        unit->path =
            arena_format(unit_arena(unit), "%s%s", label, unit->path + strlen(build->path));
    }
    build->path = label;
    build->is_detached = true;
}

void build_set_family(Build *build, const char *family, const char *path)
{
    if (build->family != NULL && strcmp(build->family, family) != 0)
        analyzer_fail(build->analyzer, "%s is from %s, but other records in %s are from %s", path,
                      family, build->path, build->family);
    build->family = family;
}

Figure build_bytes(const Build *build)
{
    Figure total = ABSENT;
    for (uint32_t i = 0; i < build->units.count; i++)
        total = figure_add(total, build->units.items[i]->bytes);
    return total;
}
