#include "analyzer/diff/matching.h"

#include "compiler/support/hash.h"

#include <string.h>

void matching_pair(Matching *matching, const void *before, const void *after)
{
    map_put(matching->arena, &matching->partners, MAP_KEY(before), after);
    map_put(matching->arena, &matching->partners, MAP_KEY(after), before);
}

Unit *matching_unit(const Matching *matching, const Unit *unit)
{
    return map_get(&matching->partners, MAP_KEY(unit));
}

bool matching_is_changed(const Matching *matching, const Unit *unit)
{
    const Unit *partner = matching_unit(matching, unit);
    return partner == NULL || unit->digest == 0 || partner->digest != unit->digest;
}

/* From the strictest to the loosest way in which two units can be the same. */
typedef enum { SAME_LOG_PATH, SAME_RECORDS, SAME_SOURCE, SAME_NAME } Likeness;

static uint64_t unit_key(const Unit *unit, Likeness likeness)
{
    const char *folder = unit->build->path;
    const char *within = unit->path + strnlen(unit->path, strlen(folder));
    within += *within == '/';
    uint64_t key = hash_combine(unit->id->hash, unit->source->hash);
    switch (likeness) {
    case SAME_LOG_PATH:
        return hash_bytes(key, within, strlen(within));
    case SAME_RECORDS:
        return hash_combine(key, unit->digest);
    case SAME_SOURCE:
        return key;
    case SAME_NAME:
        return unit->name->hash;
    }
    UNREACHABLE();
}

static void match_units(Matching *matching, Likeness likeness)
{
    const Units *before = &matching->builds[BEFORE]->units,
                *after = &matching->builds[AFTER]->units;
    Map waiting = { 0 };
    for (uint32_t i = after->count; i-- > 0;)
        if (matching_unit(matching, after->items[i]) == NULL)
            map_put(matching->arena, &waiting, unit_key(after->items[i], likeness) | 1,
                    after->items[i]);
    for (uint32_t i = 0; i < before->count; i++) {
        Unit *unit = before->items[i], *partner = map_get(&waiting, unit_key(unit, likeness) | 1);
        if (partner && !matching_unit(matching, unit) && !matching_unit(matching, partner))
            matching_pair(matching, unit, partner);
    }
}

static void load_changed_units(Matching *matching, Side side)
{
    const Units *units = &matching->builds[side]->units;
    Analyzer *analyzer = matching->builds[side]->analyzer;
    for (uint32_t i = 0; i < units->count; i++) {
        Unit *unit = units->items[i];
        if (!matching_is_changed(matching, unit))
            continue;
        if (analyzer->progress != NULL)
            analyzer->progress(analyzer->observer, unit->path, i, units->count);
        unit_load(unit);
        vec_push(matching->arena, &matching->changed[side], unit);
        for (uint32_t j = 0; j < unit->definitions.count; j++) {
            const Definition *definition = unit->definitions.items[j];
            if (definition_has_code(definition))
                map_put(matching->arena, &matching->changed_by_name[side],
                        MAP_KEY(definition->name), definition);
        }
    }
}

Matching *matching_new(Build *before, Build *after)
{
    Arena *arena = &after->analyzer->arena;
    Matching *matching = ARENA_NEW(arena, Matching);
    *matching = (Matching){ .arena = arena, .builds = { before, after } };
    for (Likeness likeness = SAME_LOG_PATH; likeness <= SAME_NAME; likeness++)
        match_units(matching, likeness);
    load_changed_units(matching, BEFORE);
    load_changed_units(matching, AFTER);
    match_definitions(matching);
    match_sites(matching);
    return matching;
}

Definition *matching_definition(const Matching *matching, const Definition *definition)
{
    if (matching_is_changed(matching, definition->unit))
        return map_get(&matching->partners, MAP_KEY(definition));
    Definition *twin = unit_definition(matching_unit(matching, definition->unit), definition->name);
    while (twin != NULL && twin->kind != definition->kind)
        twin = twin->namesake;
    return twin;
}

Site *matching_site(const Matching *matching, const Site *site)
{
    if (matching_is_changed(matching, site->unit))
        return map_get(&matching->partners, MAP_KEY(site));
    return unit_site(matching_unit(matching, site->unit), site->id);
}

/* A copy such as Main.M.add is no definition, but follows its module's name. */
const Symbol *matching_new_name(const Matching *matching, const Symbol *name)
{
    SymbolTable *symbols = matching->builds[AFTER]->analyzer->symbols;
    for (size_t length = name->length; matching->new_names.count > 0 && length > 0;) {
        const Symbol *prefix = symbol_intern(symbols, name->text, length);
        const Symbol *renamed = map_get(&matching->new_names, MAP_KEY(prefix));
        if (renamed != NULL)
            return symbol_format(symbols, "%s%s", renamed->text, name->text + length);
        if (map_get(&matching->changed_by_name[BEFORE], MAP_KEY(prefix)) != NULL)
            break;
        const char *dot = memrchr(name->text, '.', length);
        length = dot ? (size_t)(dot - name->text) : 0;
    }
    return name;
}

bool matching_is_edited(const Matching *matching, const Definition *definition)
{
    if (definition->hash == 0 || !matching_is_changed(matching, definition->unit))
        return false;
    const Definition *before = matching_definition(matching, definition), *after = definition;
    if (before == NULL)
        return true;
    if (matching_side(matching, definition->unit) == BEFORE) {
        after = before;
        before = definition;
    }
    if (before->hash == after->hash)
        return false;
    if (before->shape != after->shape || before->uses.count != after->uses.count)
        return true;
    bool follows_a_rename = false;
    for (uint32_t i = 0; i < before->uses.count; i++) {
        if (matching_new_name(matching, before->uses.items[i]) != after->uses.items[i])
            return true;
        follows_a_rename |= before->uses.items[i] != after->uses.items[i];
    }
    return !follows_a_rename && before->name == after->name;
}

bool matching_has_only_new_literals(const Matching *matching, const Definition *definition)
{
    const Definition *partner = matching_definition(matching, definition);
    return partner != NULL && definition->outline != 0 && definition->outline == partner->outline &&
           definition->shape != partner->shape;
}

static bool are_partners(const Matching *matching, const Function *function, const Function *other)
{
    if (function->is_wrapper != other->is_wrapper || !function->copied_at != !other->copied_at)
        return false;
    if (function->copied_at == NULL)
        return true;
    bool is_older = matching_side(matching, function->unit) == BEFORE;
    const Function *before = is_older ? function : other, *after = is_older ? other : function;
    return matching_site(matching, function->copied_at) == other->copied_at &&
           matching_new_name(matching, before->definition) == after->definition;
}

Function *matching_function(Matching *matching, const Function *function)
{
    Definition *home = function->home ? matching_definition(matching, function->home) : NULL;
    for (uint32_t i = 0; home != NULL && i < home->functions.count; i++)
        if (are_partners(matching, function, home->functions.items[i]))
            return home->functions.items[i];
    Unit *unit = matching_unit(matching, function->unit);
    return unit && function->home == NULL ? unit_function(unit, function->name) : NULL;
}
