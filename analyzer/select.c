/* Filters and orders. names.c resolves what the user typed. */
#include "analyzer/select.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool list_accepts(const Strings *list, const char *key)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], key) == 0)
            return true;
    return list->count == 0;
}

/* A pattern may match from any folder of the path onwards. */
static bool path_matches(const char *pattern, const Symbol *file)
{
    if (file == NULL)
        return false;
    pattern += strncmp(pattern, "./", 2) == 0 ? 2 : 0;
    size_t length = strlen(pattern);
    if (length == 0 || strcmp(pattern, ".") == 0)
        return true;
    for (const char *rest = file->text;; rest++) {
        bool is_folder = strncmp(rest, pattern, length) == 0 && pattern[length - 1] == '/';
        if (is_folder || strcmp(rest, pattern) == 0 || !fnmatch(pattern, rest, FNM_LEADING_DIR))
            return true;
        if ((rest = strchr(rest, '/')) == NULL)
            return false;
    }
}

static bool paths_accept(const Strings *paths, const Symbol *file)
{
    for (uint32_t i = 0; i < paths->count; i++)
        if (path_matches(paths->items[i], file))
            return true;
    return paths->count == 0;
}

/* A unit's initialisation code has the unit's name, yet encloses nothing. */
static bool is_within(const Function *function, const Symbol *name)
{
    const Symbol *path = function->name;
    return path == name || (name != function->unit->name && symbol_is_within(path, name));
}

static bool names_accept(const Names *names, const Function *function, const Symbol *callee)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (callee == names->items[i] || is_within(function, names->items[i]))
            return true;
    return names->count == 0;
}

static bool verdict_accepted(const Filter *filter, const Site *site)
{
    const Decision *final = site->final;
    return list_accepts(&filter->kinds, site_kind_key(site->kind)) &&
           list_accepts(&filter->passes, final->pass->text) &&
           list_accepts(&filter->outcomes, outcome_key(final->outcome)) &&
           list_accepts(&filter->reasons, final->reason->text);
}

bool filter_accepts(const Filter *filter, const Site *site)
{
    if (filter == NULL)
        return true;
    if (!verdict_accepted(filter, site) ||
        !names_accept(&filter->functions, site->caller, site->final->function))
        return false;
    for (const Site *link = site; link != NULL; link = link->via)
        if (paths_accept(&filter->paths, link->loc.file))
            return true;
    return false;
}

bool filter_accepts_function(const Filter *filter, const Function *function)
{
    if (filter == NULL)
        return true;
    if (!names_accept(&filter->functions, function, NULL) ||
        !(paths_accept(&filter->paths, function->unit->source) ||
          paths_accept(&filter->paths, function_place(function).file)))
        return false;
    for (uint32_t i = 0; i < function->sites.count; i++)
        if (verdict_accepted(filter, function->sites.items[i]))
            return true;
    return filter->kinds.count + filter->passes.count + filter->outcomes.count +
               filter->reasons.count ==
           0;
}

Sites build_sites(Build *build, const Filter *filter)
{
    build_load(build);
    Sites sites = { 0 };
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Sites *own = &build->units.items[i]->sites;
        for (uint32_t j = 0; j < own->count; j++)
            if (filter_accepts(filter, own->items[j]))
                vec_push(&build->analyzer->arena, &sites, own->items[j]);
    }
    sites_sort_by_source(&sites);
    return sites;
}

Functions build_functions(Build *build, const Filter *filter)
{
    build_load(build);
    Functions functions = { 0 };
    for (uint32_t i = 0; i < build->units.count; i++) {
        const Functions *own = &build->units.items[i]->functions;
        for (uint32_t j = 0; j < own->count; j++)
            if (filter_accepts_function(filter, own->items[j]))
                vec_push(&build->analyzer->arena, &functions, own->items[j]);
    }
    functions_sort(&functions, ORDER_SOURCE);
    return functions;
}

static void check_keys(Analyzer *analyzer, const char *what, const Strings *keys,
                       const char *const *known, size_t count)
{
    Strings vocabulary = { (const char **)known, (uint32_t)count, 0 };
    for (uint32_t i = 0; i < keys->count; i++) {
        if (list_accepts(&vocabulary, keys->items[i]))
            continue;
        Buffer list = { 0 };
        for (size_t j = 0; j < count; j++)
            buffer_format(&list, "%s%s", j > 0 ? ", " : "", known[j]);
        analyzer_fail(analyzer, "there is no %s named %s; choose from %s", what, keys->items[i],
                      analyzer_keep(analyzer, &list));
    }
}

static bool build_has_path(Build *build, const char *pattern)
{
    for (uint32_t i = 0; build != NULL && i < build->units.count; i++)
        if (path_matches(pattern, build->units.items[i]->source))
            return true;
    Filter only = { .paths = { &pattern, 1, 1 } };
    return build != NULL && build_sites(build, &only).count > 0;
}

void filter_check(const Filter *filter, Build *build, Build *other)
{
#define KEY_OF_PAIR(id, key) key,
#define KEY_OF_TRIPLE(id, key, detail) key,
    static const char *const kinds[] = { SITE_KINDS(KEY_OF_PAIR) };
    static const char *const passes[] = { PASSES(KEY_OF_PAIR) };
    static const char *const outcomes[] = { OUTCOMES(KEY_OF_TRIPLE) };
    static const char *const reasons[] = { REASONS(KEY_OF_TRIPLE) };
#undef KEY_OF_PAIR
#undef KEY_OF_TRIPLE
    Analyzer *analyzer = build->analyzer;
    check_keys(analyzer, "kind", &filter->kinds, kinds, COUNT_OF(kinds));
    check_keys(analyzer, "outcome", &filter->outcomes, outcomes, COUNT_OF(outcomes));
    if (build_is_own(build)) {
        check_keys(analyzer, "pass", &filter->passes, passes, COUNT_OF(passes));
        check_keys(analyzer, "reason", &filter->reasons, reasons, COUNT_OF(reasons));
    }
    for (uint32_t i = 0; i < filter->paths.count; i++) {
        const char *pattern = filter->paths.items[i];
        if (!build_has_path(build, pattern) && !build_has_path(other, pattern))
            analyzer_fail(analyzer, "no source file of %s matches %s", build->path, pattern);
    }
}

static int compare_units(const Unit *a, const Unit *b)
{
    if (a == b)
        return 0;
    int order = symbol_compare(a->source, b->source);
    return order != 0 ? order : strcmp(a->path, b->path);
}

static int compare_locs(Loc a, Loc b)
{
    return a.line != b.line ? COMPARE(a.line, b.line) : COMPARE(a.column, b.column);
}

int site_compare_source(const Site *a, const Site *b)
{
    if (a->unit != b->unit)
        return compare_units(a->unit, b->unit);
    int by_depth = COMPARE(a->depth, b->depth);
    while (a->depth > b->depth)
        a = a->via;
    while (b->depth > a->depth)
        b = b->via;
    if (a == b)
        return by_depth;
    while (a->via != b->via) {
        a = a->via;
        b = b->via;
    }
    int order = compare_locs(a->loc, b->loc);
    if (order == 0)
        order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->ordinal, b->ordinal);
    return order != 0 ? order : COMPARE(a->id, b->id);
}

static int by_source(const void *left, const void *right)
{
    return site_compare_source(*(Site *const *)left, *(Site *const *)right);
}

static int by_heat(const void *left, const void *right)
{
    const Site *a = *(Site *const *)left, *b = *(Site *const *)right;
    int order = COMPARE(or_zero(b->count), or_zero(a->count));
    if (order == 0)
        order = COMPARE(b->final->loop_depth, a->final->loop_depth);
    return order != 0 ? order : site_compare_source(a, b);
}

void sites_sort_by_source(Sites *sites)
{
    VEC_SORT(sites, by_source);
}

void sites_sort_by_heat(Sites *sites)
{
    VEC_SORT(sites, by_heat);
}

Figure function_missed_benefit(const Function *function)
{
    Figure total = ABSENT;
    for (uint32_t i = 0; i < function->sites.count; i++) {
        const Decision *final = function->sites.items[i]->final;
        if (final->outcome == OUTCOME_NOT_INLINED && is_known(final->size_after))
            total = figure_add(total, final->benefit);
    }
    return total;
}

Figure function_executions(const Function *function)
{
    Figure total = ABSENT;
    for (uint32_t i = 0; i < function->sites.count; i++)
        total = figure_add(total, function->sites.items[i]->count);
    return total;
}

typedef struct {
    Function *function;
    double key; /* the largest first */
    uint32_t index;
} Ranked;

static double ranking_key(const Function *function, Order order)
{
    switch (order) {
    case ORDER_SOURCE:
    case ORDER_NAME:
        return 0;
    case ORDER_SIZE:
        return or_zero(function->size);
    case ORDER_BYTES:
        return or_zero(function->bytes);
    case ORDER_MISSED:
        return or_zero(function_missed_benefit(function));
    case ORDER_COUNT:
        return or_zero(function_executions(function));
    }
    UNREACHABLE();
}

Loc function_place(const Function *function)
{
    return function->copied_at ? function->copied_at->root->loc : function->loc;
}

static int by_key(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    int order = COMPARE(b->key, a->key);
    if (order == 0)
        order = compare_units(a->function->unit, b->function->unit);
    if (order == 0)
        order = compare_locs(function_place(a->function), function_place(b->function));
    return order != 0 ? order : COMPARE(a->index, b->index);
}

static int by_name(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    int order = symbol_compare(a->function->name, b->function->name);
    return order != 0 ? order : by_key(a, b);
}

void functions_sort(Functions *functions, Order order)
{
    if (functions->count == 0)
        return;
    Ranked *ranked = checked_memory(calloc(functions->count, sizeof *ranked));
    for (uint32_t i = 0; i < functions->count; i++)
        ranked[i] = (Ranked){ functions->items[i], ranking_key(functions->items[i], order), i };
    qsort(ranked, functions->count, sizeof *ranked, order == ORDER_NAME ? by_name : by_key);
    for (uint32_t i = 0; i < functions->count; i++)
        functions->items[i] = ranked[i].function;
    free(ranked);
}
