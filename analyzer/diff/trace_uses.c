/* Searches what a definition names, nearest first, for an edit. */
#include "analyzer/diff/trace.h"

#include <string.h>

enum { MAX_USES_VISITED = 4096, MAX_CONSTANT_SIZE = 3 };

typedef struct Visit {
    Definition *definition;
    const struct Visit *user;
} Visit;

typedef struct {
    Tracer *tracer;
    VEC(Visit *) queue;
    Map seen;
} UseSearch;

static void visit(UseSearch *search, Definition *definition, const Visit *user)
{
    Arena *arena = search->tracer->arena;
    for (; definition != NULL; definition = definition->namesake) {
        if (search->queue.count >= MAX_USES_VISITED || map_get(&search->seen, MAP_KEY(definition)))
            continue;
        map_put(arena, &search->seen, MAP_KEY(definition), definition);
        vec_push(arena, &search->queue,
                 arena_copy(arena, &(Visit){ definition, user }, sizeof(Visit)));
    }
}

static const Trail *trail_from_visit(Tracer *tracer, const Trail *trail, const Visit *last)
{
    for (const Visit *at = last; trail != NULL && at->user != NULL; at = at->user) {
        const Definition *user = at->user->definition;
        const char *verb = user->parent == at->definition   ? "is defined in"
                           : at->definition->parent == user ? "defines"
                                                            : "uses";
        trail = trail_step(tracer, trail, user->name, user->loc, "%s %s %s", user->name->text, verb,
                           at->definition->name->text);
    }
    return trail;
}

/* What a functor application or an `include` yields has no definition but its module's. */
static Definition *resolve(Unit *from, const Symbol *name)
{
    Definition *found = unit_definition(from, name);
    for (const char *dot = name->text + name->length;
         found == NULL && (dot = memrchr(name->text, '.', (size_t)(dot - name->text))) != NULL;)
        found = unit_definition(from, symbol_intern(from->build->analyzer->symbols, name->text,
                                                    (size_t)(dot - name->text)));
    return found;
}

/* Other functions reach this one through inlining, which has its own evidence; so the search
 * enters one only from a value or a module, which may be an alias or a result of it. */
static void visit_uses(UseSearch *search, const Visit *from)
{
    Definition *user = from->definition;
    bool is_wide = tracer_follows_dependencies(search->tracer);
    for (uint32_t i = 0; i < user->uses.count; i++) {
        Definition *used = resolve(user->unit, user->uses.items[i]);
        bool is_call =
            used && used->kind == DEFINITION_FUNCTION && user->kind == DEFINITION_FUNCTION;
        if (!is_call || is_wide)
            visit(search, used, from);
    }
    if (user->parent != NULL && (is_wide || user->parent->kind != DEFINITION_UNIT))
        visit(search, user->parent, from);
    for (uint32_t i = 0; is_wide && user->kind != DEFINITION_UNIT && i < user->children.count; i++)
        visit(search, user->children.items[i], from);
}

static const Trail *trail_to_alias(Tracer *tracer, Side side, const Symbol *name)
{
    const Units *units = &tracer->matching->changed[side];
    const Trail *trail = NULL;
    for (uint32_t i = 0; i < units->count; i++)
        for (uint32_t j = 0; j < units->items[i]->definitions.count && trail == NULL; j++) {
            Definition *alias = units->items[i]->definitions.items[j];
            if (alias->kind == DEFINITION_MODULE && alias->uses.count == 1 &&
                symbol_is_within(name, alias->uses.items[0]))
                trail = trail_to_edit(tracer, alias);
        }
    return trail;
}

/* The same source names something else: an alias or an `open` was edited. */
static const Trail *trail_to_rebinding(Tracer *tracer, const Definition *user)
{
    const Matching *matching = tracer->matching;
    const Definition *partner = matching_definition(matching, user);
    if (partner == NULL || partner->hash != user->hash || partner->uses.count != user->uses.count)
        return NULL;
    Side side = matching_side(matching, user->unit);
    const Trail *trail = NULL;
    for (uint32_t i = 0; i < user->uses.count && trail == NULL; i++) {
        const Symbol *before = (side == BEFORE ? user : partner)->uses.items[i];
        const Symbol *after = (side == AFTER ? user : partner)->uses.items[i];
        Definition *used = unit_definition(user->unit, user->uses.items[i]);
        if (matching_new_name(matching, before) == after ||
            (used && !matching_definition(matching, used)))
            continue;
        trail = trail_to_alias(tracer, side, user->uses.items[i]);
        if (trail == NULL)
            trail = trail_to_edit(tracer, unit_definition(user->unit, user->unit->name));
        trail = trail_step(tracer, trail, user->name, user->loc, "%s uses %s, not %s",
                           user->name->text, after->text, before->text);
    }
    return trail;
}

/* A new number seldom changes code, so such a constant is blamed only when nothing else is. */
static const Trail *search_uses(UseSearch *search, Definition *definition)
{
    Tracer *tracer = search->tracer;
    const Trail *reserve = NULL;
    visit(search, definition, NULL);
    for (uint32_t i = 0; i < search->queue.count; i++) {
        const Visit *at = search->queue.items[i];
        bool may_be_blamed = at->user != NULL && (at->definition->kind != DEFINITION_UNIT ||
                                                  tracer_follows_dependencies(tracer));
        const Trail *trail = may_be_blamed ? trail_to_edit(tracer, at->definition) : NULL;
        if (trail != NULL && matching_has_only_new_literals(tracer->matching, at->definition)) {
            reserve = reserve ? reserve : trail_from_visit(tracer, trail, at);
            trail = NULL;
        }
        if (trail == NULL)
            trail = trail_to_rebinding(tracer, at->definition);
        if (trail != NULL)
            return trail_from_visit(tracer, trail, at);
        visit_uses(search, at);
    }
    return reserve;
}

/* The flags and the interface of a unit decide what others may know of its definitions. */
static const Trail *search_units(UseSearch *search)
{
    Tracer *tracer = search->tracer;
    for (uint32_t i = 0; i < search->queue.count; i++) {
        const Visit *at = search->queue.items[i];
        const Unit *unit = at->definition->unit;
        if (map_get(&search->seen, MAP_KEY(unit)) != NULL)
            continue;
        map_put(tracer->arena, &search->seen, MAP_KEY(unit), unit);
        const Trail *trail = trail_to_likely_flags(tracer, unit);
        if (trail == NULL)
            trail = trail_to_interface(tracer, unit);
        if (trail != NULL)
            return trail_from_visit(tracer, trail, at);
    }
    return NULL;
}

const Trail *trace_uses(Tracer *tracer, Definition *definition)
{
    const Trail *trail;
    if (definition == NULL)
        return NULL;
    if (!tracer_begin(tracer, definition, &trail))
        return trail;
    UseSearch search = { .tracer = tracer };
    trail = search_uses(&search, definition);
    return tracer_finish(tracer, definition,
                         trail || tracer->round == ROUND_KNOWN_CAUSES ? trail
                                                                      : search_units(&search));
}

/* A function decides a branch at compile time only if it folds away, as `let debug () = true` does.
 */
static bool may_be_constant(const Definition *definition)
{
    const Function *function = unit_function(definition->unit, definition->name);
    return definition->kind != DEFINITION_FUNCTION || function == NULL ||
           function->size <= MAX_CONSTANT_SIZE;
}

const Trail *trace_switches(Tracer *tracer, Definition *definition)
{
    if (definition == NULL || definition->switches.count == 0)
        return NULL;
    UseSearch search = { .tracer = tracer };
    const Visit start = { definition, NULL };
    for (uint32_t i = 0; i < definition->switches.count; i++)
        visit(&search, unit_definition(definition->unit, definition->switches.items[i]), &start);
    for (uint32_t i = 0; i < search.queue.count; i++) {
        const Visit *at = search.queue.items[i];
        if (!may_be_constant(at->definition))
            continue;
        const Trail *trail = trail_to_any_edit(tracer, at->definition);
        if (trail != NULL)
            return trail_from_visit(tracer, trail, at);
        const Names *uses = &at->definition->uses;
        for (uint32_t j = 0; j < uses->count && at->definition->kind != DEFINITION_MODULE; j++)
            visit(&search, unit_definition(at->definition->unit, uses->items[j]), at);
    }
    return NULL;
}

static const Trail *trace_members(Tracer *tracer, const Definition *module)
{
    const Trail *trail = NULL;
    if (module == NULL || (module->kind != DEFINITION_MODULE && module->kind != DEFINITION_UNIT))
        return NULL;
    for (uint32_t i = 0; i < module->children.count && trail == NULL; i++) {
        Definition *member = module->children.items[i];
        if (member->kind == DEFINITION_VALUE || member->kind == DEFINITION_TYPE)
            trail = trail_to_edit(tracer, member);
        if (member->kind == DEFINITION_VALUE && trail == NULL)
            trail = trace_uses(tracer, member);
    }
    return trail;
}

const Trail *trace_arguments(Tracer *tracer, Definition *application)
{
    if (application == NULL)
        return NULL;
    const Trail *trail = trail_to_edit(tracer, application);
    if (trail == NULL)
        trail = trace_uses(tracer, application);
    if (trail != NULL)
        return trail;
    if (application->kind == DEFINITION_MODULE)
        trail = trace_members(tracer, application);
    for (uint32_t i = 0; i < application->uses.count && trail == NULL; i++)
        trail =
            trace_members(tracer, unit_definition(application->unit, application->uses.items[i]));
    return trail_step(tracer, trail, application->name, application->loc,
                      "it was made from the arguments of %s", application->name->text);
}
