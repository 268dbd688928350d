/* From what the user typed to functions and sites. */
#include "analyzer/select.h"

#include "compiler/decisions/log_format.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SUGGESTIONS = 8, MAX_SPELLING = 128 };

typedef struct {
    Arena *arena;
    Names names;
    Map seen;
} NameSet;

static void add_name(NameSet *set, const Symbol *name)
{
    if (name == NULL || map_get(&set->seen, MAP_KEY(name)) != NULL)
        return;
    map_put(set->arena, &set->seen, MAP_KEY(name), name);
    vec_push(set->arena, &set->names, name);
}

static void add_names(NameSet *set, Build *build)
{
    build_load(build);
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        for (uint32_t j = 0; j < unit->functions.count; j++)
            add_name(set, unit->functions.items[j]->name);
        for (uint32_t j = 0; j < unit->sites.count; j++)
            add_name(set, unit->sites.items[j]->final->function);
    }
}

static bool has_suffix(const char *path, const char *suffix, char separator)
{
    size_t length = strlen(path), wanted = strlen(suffix);
    return length >= wanted && strcmp(path + length - wanted, suffix) == 0 &&
           (length == wanted || path[length - wanted - 1] == separator);
}

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[MAX_SPELLING + 1], length = strnlen(b, MAX_SPELLING);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] != '\0' && i < MAX_SPELLING; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t best = diagonal + (tolower((uint8_t)a[i]) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            best = row[j] + 1 < best ? row[j] + 1 : best;
            row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
        }
    }
    return row[length];
}

static size_t distance_to_suffix(const char *path, const char *text)
{
    size_t best = edit_distance(path, text);
    for (const char *dot = path; (dot = strchr(dot, '.')) != NULL;) {
        size_t distance = edit_distance(++dot, text);
        best = distance < best ? distance : best;
    }
    return best;
}

static Names nearest_names(const NameSet *set, const char *text)
{
    Names nearest = { 0 };
    size_t best = 2 + strlen(text) / 6;
    for (uint32_t i = 0; i < set->names.count; i++) {
        size_t distance = distance_to_suffix(set->names.items[i]->text, text);
        if (distance < best)
            nearest.count = 0;
        if (distance <= best) {
            best = distance;
            vec_push(set->arena, &nearest, set->names.items[i]);
        }
    }
    return nearest;
}

static const char *list_names(Analyzer *analyzer, const Names *names)
{
    Buffer text = { 0 };
    for (uint32_t i = 0; i < names->count && i < MAX_SUGGESTIONS; i++)
        buffer_format(&text, "%s%s", i > 0 ? ", " : "", names->items[i]->text);
    if (names->count > MAX_SUGGESTIONS)
        buffer_format(&text, " and %u more", names->count - MAX_SUGGESTIONS);
    return analyzer_keep(analyzer, &text);
}

/* "stats::Sum::add" for "stats::Sum<int>::add(int) const". */
static const char *without_signature(Arena *arena, const char *path)
{
    char *bare = arena_format(arena, "%s", path), *end = bare;
    for (int depth = 0; *path != '\0' && !(depth == 0 && *path == ' '); path++) {
        depth += *path == '<' || *path == '(';
        if (depth == 0)
            *end++ = *path;
        depth -= depth > 0 && (*path == '>' || *path == ')');
    }
    *end = '\0';
    return bare;
}

static bool is_named(const Build *build, const Symbol *name, const char *text)
{
    if (has_suffix(name->text, text, '.') || has_suffix(name->text, text, ':'))
        return true;
    return !build_is_own(build) &&
           has_suffix(without_signature(&build->analyzer->arena, name->text), text, ':');
}

/* "Lib.+!" for "Lib.( +! )", and "List.map" for "Stdlib.List.map". */
static const char *as_logged(Arena *arena, const char *text)
{
    static const char library[] = "Stdlib.";
    if (strncmp(text, library, strlen(library)) == 0 && isupper((uint8_t)text[strlen(library)]))
        text += strlen(library);
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (open == NULL || close == NULL || close[1] != '\0' || isalpha((uint8_t)open[1]))
        return text;
    const char *symbol = open + 1 + strspn(open + 1, " ");
    while (close > symbol && close[-1] == ' ')
        close--;
    return arena_format(arena, "%.*s%.*s", (int)(open - text), text, (int)(close - symbol), symbol);
}

const Symbol *select_name(Build *build, Build *other, const char *typed)
{
    Analyzer *analyzer = build->analyzer;
    const char *text = build_is_own(build) ? as_logged(&analyzer->arena, typed) : typed;
    NameSet set = { .arena = &analyzer->arena };
    add_names(&set, build);
    if (other != NULL)
        add_names(&set, other);
    Names matches = { 0 };
    for (uint32_t i = 0; i < set.names.count; i++) {
        const Symbol *name = set.names.items[i];
        if (symbol_is(name, text) || symbol_is(name, typed))
            return name;
        if (is_named(build, name, text))
            vec_push(set.arena, &matches, name);
    }
    if (matches.count == 1)
        return matches.items[0];
    if (matches.count > 1)
        analyzer_fail(analyzer, "%s is ambiguous: it may be %s", text,
                      list_names(analyzer, &matches));
    Names nearest = nearest_names(&set, text);
    if (nearest.count > 0)
        analyzer_fail(analyzer, "no function is named %s; did you mean %s?", text,
                      list_names(analyzer, &nearest));
    analyzer_fail(analyzer, "no function is named %s; `inlay functions` lists them", text);
}

Functions select_functions(Build *build, const Symbol *name)
{
    build_load(build);
    Functions found = { 0 };
    for (int rank = 0; rank < 3; rank++)
        for (uint32_t i = 0; i < build->units.count; i++) {
            const Functions *functions = &build->units.items[i]->functions;
            for (uint32_t j = 0; j < functions->count; j++) {
                Function *function = functions->items[j];
                int own_rank = function->is_wrapper ? 2 : function->copied_at != NULL;
                if (function->name == name && own_rank == rank)
                    vec_push(&build->analyzer->arena, &found, function);
            }
        }
    return found;
}

static bool parse_id(const char *text, uint64_t *id)
{
    const char *separator = strrchr(text, ID_SEPARATOR);
    const char *digits = separator ? separator + 1 : text;
    return log_parse_hash((Bytes){ digits, strlen(digits) }, id);
}

/* Takes ":NUMBER" off the end of `text`. */
static bool take_number(char *text, uint32_t *number)
{
    char *colon = strrchr(text, ':');
    if (colon == NULL || colon[1] == '\0' || colon[1 + strspn(colon + 1, "0123456789")] != '\0')
        return false;
    *number = (uint32_t)strtoul(colon + 1, NULL, 10);
    *colon = '\0';
    return true;
}

typedef struct {
    uint64_t id;
    const Symbol *unit, *function;
    const char *file;
    uint32_t line, column;
    bool has_column;
} SiteQuery;

static SiteQuery parse_query(Build *build, const char *text)
{
    SiteQuery query = { 0 };
    char *file = arena_format(&build->analyzer->arena, "%s", text);
    const char *separator = strrchr(text, ID_SEPARATOR);
    if (parse_id(text, &query.id)) {
        query.unit = separator
                         ? symbol_intern(build->analyzer->symbols, text, (size_t)(separator - text))
                         : NULL;
        return query;
    }
    if (separator != NULL && separator > text && isxdigit((uint8_t)separator[1]) &&
        strchr(separator, ':') == NULL)
        analyzer_fail(build->analyzer, "%s is not a whole id, which has 16 digits after the @",
                      text);
    if (!take_number(file, &query.line))
        return (SiteQuery){ .function = select_name(build, NULL, text) };
    query.column = query.line;
    query.has_column = take_number(file, &query.line);
    query.file = file;
    return query;
}

static bool query_accepts(const SiteQuery *query, const Site *site)
{
    if (query->function != NULL)
        return site->kind != SITE_ALLOC && site->final->function == query->function;
    if (query->file == NULL)
        return site->id == query->id;
    const Loc *loc = &site->loc;
    return loc->file != NULL && loc->line == query->line &&
           (!query->has_column || loc->column == query->column) &&
           (has_suffix(loc->file->text, query->file, '/') ||
            has_suffix(query->file, loc->file->text, '/'));
}

/* People ask why of a refusal that something could change, and of the source as written. */
static int interest(const Site *site)
{
    const Decision *final = site->final;
    bool is_refusal = outcome_is_miss(final->outcome) && !final->eliminated;
    return 8 * (site->kind != SITE_ALLOC) + 4 * (site->via == NULL) +
           2 * (final->function != NULL) + is_refusal;
}

Sites select_sites(Build *build, const Filter *filter, const char *text)
{
    Analyzer *analyzer = build->analyzer;
    SiteQuery query = parse_query(build, text);
    Sites found = { 0 };
    for (uint32_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (query.unit != NULL && query.unit != unit->id)
            continue;
        unit_load(unit);
        for (uint32_t j = 0; j < unit->sites.count; j++)
            if (query_accepts(&query, unit->sites.items[j]) &&
                filter_accepts(filter, unit->sites.items[j]))
                vec_push(&analyzer->arena, &found, unit->sites.items[j]);
    }
    if (found.count == 0 && query.function != NULL)
        analyzer_fail(analyzer, "nothing in %s calls %s; `inlay show --function %s` lists its body",
                      build->path, query.function->text, text);
    if (found.count == 0)
        analyzer_fail(analyzer, "%s has no decision at %s; `inlay show` lists them", build->path,
                      text);
    sites_sort_by_heat(&found);
    uint32_t best = 0;
    for (uint32_t i = 1; i < found.count; i++)
        if (interest(found.items[i]) > interest(found.items[best]))
            best = i;
    Site *first = found.items[best];
    memmove(found.items + 1, found.items, best * sizeof *found.items);
    found.items[0] = first;
    return found;
}
