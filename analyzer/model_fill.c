/* The functions through which readers fill the model. */
#include "analyzer/model.h"

Unit *unit_create(Build *build, const Reader *reader, const char *path)
{
    Unit *unit = ARENA_NEW(&build->analyzer->arena, Unit);
    *unit = (Unit){ .build = build, .reader = reader, .path = path, .bytes = ABSENT };
    return unit;
}

Definition *unit_add_definition(Unit *unit, const Symbol *name, DefinitionKind kind,
                                Definition *parent)
{
    Arena *arena = unit_arena(unit);
    Definition *definition = ARENA_NEW(arena, Definition);
    *definition = (Definition){ .name = name, .kind = kind, .unit = unit, .parent = parent };
    vec_push(arena, &unit->definitions, definition);
    if (parent != NULL)
        vec_push(arena, &parent->children, definition);

    Definition **first = (Definition **)map_slot(arena, &unit->definitions_by_name, MAP_KEY(name));
    if (*first != NULL && !definition_has_code(definition))
        first = &(*first)->namesake;
    definition->namesake = *first;
    *first = definition;
    return definition;
}

static Function *function_create(Unit *unit, const Symbol *name, const Symbol *definition)
{
    Arena *arena = unit_arena(unit);
    Function *function = ARENA_NEW(arena, Function);
    void **first = map_slot(arena, &unit->functions_by_name, MAP_KEY(name));
    *function = (Function){ .name = name,
                            .definition = definition,
                            .unit = unit,
                            .size_before = ABSENT,
                            .size = ABSENT,
                            .bytes = ABSENT,
                            .namesake = *first };
    *first = function;
    return function;
}

Function *unit_add_function(Unit *unit, const Symbol *name, const Symbol *definition,
                            Site *copied_at)
{
    Arena *arena = unit_arena(unit);
    Function *function = function_create(unit, name, definition);
    function->copied_at = copied_at;
    vec_push(arena, &unit->functions, function);
    const Symbol *home = copied_at ? copied_at->root->owner : definition;
    function->home = map_get(&unit->definitions_by_name, MAP_KEY(home));
    if (function->home != NULL)
        vec_push(arena, &function->home->functions, function);
    return function;
}

Function *unit_add_imported(Unit *unit, const Symbol *name, const Symbol *definition)
{
    Function *function = function_create(unit, name, definition);
    function->is_imported = true;
    vec_push(unit_arena(unit), &unit->imported, function);
    return function;
}

Site *unit_add_site(Unit *unit, Site place)
{
    Arena *arena = unit_arena(unit);
    Site *site = arena_copy(arena, &place, sizeof place);
    site->unit = unit;
    site->count = ABSENT;
    site->depth = site->via ? site->via->depth + 1 : 0;
    site->root = site->via ? site->via->root : site;
    map_put(arena, &unit->sites_by_id, site->id, site);
    vec_push(arena, &unit->links, site);
    return site;
}

typedef struct {
    bool has_code;
    Reason code;
} KnownReason;

static const KnownReason *known_reason(Build *build, const Symbol *key)
{
    Arena *arena = &build->analyzer->arena;
    void **slot = map_slot(arena, &build->reasons, MAP_KEY(key));
    if (*slot == NULL) {
        KnownReason *known = ARENA_NEW(arena, KnownReason);
        known->has_code = reason_parse(key->text, &known->code);
        *slot = known;
    }
    return *slot;
}

Decision decision_of(Build *build, const Symbol *pass, Outcome outcome, const Symbol *reason)
{
    const KnownReason *known = known_reason(build, reason);
    Decision decision = {
        .pass = pass,
        .outcome = outcome,
        .reason = reason,
        .explanation = known->has_code ? reason_text(known->code) : reason->text,
        .has_code = known->has_code,
        .code = known->code,
    };
    decision.size = decision.size_after = decision.benefit = decision.weight = ABSENT;
    decision.depth = decision.measured = decision.threshold = decision.words = ABSENT;
    return decision;
}

Decision *site_add_decision(Site *site, Function *caller, Decision verdict)
{
    Arena *arena = unit_arena(site->unit);
    Decision *decision = arena_copy(arena, &verdict, sizeof verdict);
    if (site->final == NULL) {
        site->caller = caller;
        vec_push(arena, &caller->sites, site);
        vec_push(arena, &site->unit->sites, site);
    }
    vec_push(arena, &site->history, decision);
    site->final = decision;
    return decision;
}
