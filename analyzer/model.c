#include "analyzer/model.h"

#include "analyzer/build.h"
#include "compiler/decisions/log_format.h"

#include <inttypes.h>
#include <string.h>

void unit_load(Unit *unit)
{
    if (unit->is_loaded)
        return;
    unit->is_loaded = true;
    unit->reader->load(unit);
}

void build_load(Build *build)
{
    Analyzer *analyzer = build->analyzer;
    for (uint32_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (analyzer->progress != NULL && !unit->is_loaded)
            analyzer->progress(analyzer->observer, unit->path, i, build->units.count);
        unit_load(unit);
    }
}

/* Steps through the units whose name is a prefix of a path, the longest first. */
typedef struct {
    Build *build;
    const Symbol *path;
    size_t length;
    Unit *unit;
} UnitSearch;

static bool next_unit(UnitSearch *search)
{
    search->unit = search->unit ? search->unit->namesake : NULL;
    while (search->unit == NULL && search->length > 0) {
        const char *text = search->path->text;
        const Symbol *prefix =
            symbol_intern(search->build->analyzer->symbols, text, search->length);
        search->unit = map_get(&search->build->units_by_name, MAP_KEY(prefix));
        const char *dot = memrchr(text, '.', search->length);
        search->length = dot ? (size_t)(dot - text) : 0;
    }
    if (search->unit != NULL)
        unit_load(search->unit);
    return search->unit != NULL;
}

Definition *unit_definition(Unit *from, const Symbol *name)
{
    unit_load(from);
    Definition *found = map_get(&from->definitions_by_name, MAP_KEY(name));
    UnitSearch search = { from->build, name, name->length, NULL };
    while (found == NULL && next_unit(&search))
        found = map_get(&search.unit->definitions_by_name, MAP_KEY(name));
    return found;
}

/* 0 for the function that a name most plainly means. */
static int remoteness(const Function *function)
{
    bool is_foreign_copy = function->copied_at != NULL && function->name == function->definition;
    return 4 * function->is_wrapper + 2 * is_foreign_copy + function->is_imported;
}

static Function *plainest(Function *best, Unit *unit, const Symbol *name)
{
    Function *function = map_get(&unit->functions_by_name, MAP_KEY(name));
    for (; function != NULL; function = function->namesake) {
        bool is_another = best != NULL && best->is_imported && best->hash != function->hash;
        if (best == NULL || (remoteness(function) < remoteness(best) && !is_another))
            best = function;
    }
    return best;
}

Function *unit_function(Unit *from, const Symbol *name)
{
    unit_load(from);
    Function *best = plainest(NULL, from, name);
    UnitSearch search = { from->build, name, name->length, NULL };
    while ((best == NULL || remoteness(best) > 0) && next_unit(&search))
        best = plainest(best, search.unit, name);
    return best;
}

Function *site_function(const Site *site)
{
    const Symbol *name = site->final->function;
    if (name == NULL)
        return NULL;
    if (site->caller->name == name && !site->caller->is_wrapper)
        return site->caller;
    return unit_function(site->unit, name);
}

Site *unit_site(Unit *unit, uint64_t id)
{
    unit_load(unit);
    return id != 0 ? map_get(&unit->sites_by_id, id) : NULL;
}

const char *site_id(const Site *site)
{
    return arena_format(unit_arena(site->unit), "%s%c%016" PRIx64, site->unit->id->text,
                        ID_SEPARATOR, site->id);
}

Figure site_words(const Site *site)
{
    if (site->kind != SITE_ALLOC || !is_known(site->count))
        return ABSENT;
    return site->final->outcome == OUTCOME_HEAP ? site->count * site->final->words : 0;
}

Figure decision_margin(const Decision *decision)
{
    return decision->threshold - decision->measured;
}

bool decision_is(const Decision *decision, Reason reason)
{
    return decision->has_code && decision->code == reason;
}

bool outcome_is_miss(Outcome outcome)
{
    return outcome == OUTCOME_NOT_INLINED || outcome == OUTCOME_NOT_LOOPIFIED ||
           outcome == OUTCOME_HEAP;
}

Figure unit_parameter(const Unit *unit, const Symbol *flag)
{
    for (uint32_t i = 0; i < unit->policy.count; i++)
        if (unit->policy.items[i].flag == flag)
            return unit->policy.items[i].value;
    return ABSENT;
}

Unit *unit_of_file(Unit *from, const Symbol *file)
{
    if (file == NULL)
        return NULL;
    return from->source == file ? from : map_get(&from->build->units_by_source, MAP_KEY(file));
}

uint32_t unit_source_line_count(Unit *unit)
{
    if (!unit->has_source && unit->reader->read_source != NULL) {
        Bytes rest = unit->reader->read_source(unit);
        for (Bytes line; log_next_line(&rest, &line);)
            vec_push(unit_arena(unit), &unit->source_lines, line);
    }
    unit->has_source = true;
    return unit->source_lines.count;
}

Bytes unit_source_line(Unit *unit, uint32_t line)
{
    if (line == 0 || line > unit_source_line_count(unit))
        return (Bytes){ "", 0 };
    return unit->source_lines.items[line - 1];
}

Bytes unit_source_at(Unit *from, Loc loc)
{
    Unit *unit = unit_of_file(from, loc.file);
    return unit ? unit_source_line(unit, loc.line) : (Bytes){ "", 0 };
}

const Stages *function_stages(Function *function)
{
    Unit *unit = function->unit;
    if (!unit->has_stages && unit->reader->load_stages != NULL)
        unit->reader->load_stages(unit);
    unit->has_stages = true;
    return &function->stages;
}

bool build_is_own(const Build *build)
{
    return strcmp(build->family, OWN_FAMILY) == 0;
}

bool names_contain(const Names *names, const Symbol *name)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (names->items[i] == name)
            return true;
    return false;
}

bool site_is_unsettled(const Site *site)
{
    return site->kind == SITE_CALL && site->final->outcome == OUTCOME_NOT_INLINED &&
           symbol_is(site->final->pass, pass_key(PASS_CLOSURE_CONVERSION)) &&
           site->caller->symbol == NULL && unit_has_simplify(site->unit);
}

bool unit_has_simplify(const Unit *unit)
{
    return unit->level != NULL && !symbol_is(unit->level, "-O0") &&
           !symbol_is(unit->level, "-Oclassic");
}
