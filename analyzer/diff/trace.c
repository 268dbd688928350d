#include "analyzer/diff/trace.h"

#include "analyzer/describe.h"
#include "analyzer/diff/flags.h"
#include "analyzer/diff/wording.h"

#include <string.h>

enum { MAX_SEARCH_DEPTH = 2000, MAX_STEPS = 64 };

/* Stands in the table of trails for a search that is under way or found nothing. */
static const Trail no_trail;

bool tracer_begin(Tracer *tracer, const void *key, const Trail **known)
{
    const Trail *trail = map_get(&tracer->trails, MAP_KEY(key));
    *known = trail != &no_trail ? trail : NULL;
    if (trail != NULL || tracer->depth >= MAX_SEARCH_DEPTH)
        return false;
    map_put(tracer->arena, &tracer->trails, MAP_KEY(key), &no_trail);
    tracer->depth++;
    return true;
}

const Trail *tracer_finish(Tracer *tracer, const void *key, const Trail *trail)
{
    tracer->depth--;
    if (trail != NULL)
        map_put(tracer->arena, &tracer->trails, MAP_KEY(key), trail);
    return trail;
}

Flips tracer_flips_in(const Tracer *tracer, const Function *function)
{
    const Flips *flips = function ? map_get(&tracer->flips_by_caller, MAP_KEY(function)) : NULL;
    return flips ? *flips : (Flips){ 0 };
}

static const Trail *trail_end(Tracer *tracer, const void *key, Cause wanted, const char *text)
{
    Cause **cause = (Cause **)map_slot(tracer->arena, &tracer->causes, MAP_KEY(key));
    if (*cause == NULL)
        *cause = arena_copy(tracer->arena, &wanted, sizeof wanted);
    Trail *trail = ARENA_NEW(tracer->arena, Trail);
    const Symbol *function = wanted.kind == CAUSE_EDIT ? wanted.name : NULL;
    *trail = (Trail){ .step = { text, function, wanted.loc }, .cause = *cause };
    return trail;
}

static const Trail *trail_to_word(Tracer *tracer, CauseKind kind, const char *word,
                                  const char *event, const char *text)
{
    const Symbol *name = symbol_of(tracer->diff->after->analyzer->symbols, word);
    return trail_end(tracer, name, (Cause){ .kind = kind, .name = name, .event = event }, text);
}

const Trail *trail_to_name(Tracer *tracer, const Symbol *name, Loc loc, const char *event)
{
    Cause cause = { .kind = CAUSE_EDIT, .name = name, .loc = loc, .event = event };
    return trail_end(tracer, name->text, cause,
                     arena_format(tracer->arena, "%s %s", name->text, event));
}

static bool is_nameless(const Definition *definition)
{
    const Symbol *name = definition->name, *outer = definition->parent->name;
    return name->length > outer->length && strncmp(name->text + outer->length, ".(", 2) == 0;
}

/* Local functions come and go by an edit of what encloses them, and a nameless one is part of it.
 */
static Definition *edited_whole(const Matching *matching, Definition *definition)
{
    for (Definition *parent; (parent = definition->parent) != NULL; definition = parent) {
        bool came_or_went =
            matching_definition(matching, definition) == NULL &&
            (parent->kind == DEFINITION_FUNCTION || parent->kind == DEFINITION_VALUE) &&
            matching_is_edited(matching, parent);
        if (!came_or_went && !is_nameless(definition))
            break;
    }
    return definition;
}

static bool is_plausible(const Tracer *tracer, const Definition *edited, const Definition *whole)
{
    if (tracer->round == ROUND_KNOWN_CAUSES)
        return map_get(&tracer->known_causes, MAP_KEY(whole)) != NULL;
    return tracer->round >= ROUND_LITERALS || edited->kind == DEFINITION_VALUE ||
           !matching_has_only_new_literals(tracer->matching, edited);
}

const Trail *trail_to_edit(Tracer *tracer, Definition *edited)
{
    if (edited == NULL || !matching_is_edited(tracer->matching, edited))
        return NULL;
    Definition *whole = edited_whole(tracer->matching, edited);
    if (!is_plausible(tracer, edited, whole))
        return NULL;
    Definition *partner = matching_definition(tracer->matching, whole);
    bool is_newer = matching_side(tracer->matching, whole->unit) == AFTER;
    Cause cause = { .kind = CAUSE_EDIT,
                    .before = is_newer ? partner : whole,
                    .after = is_newer ? whole : partner };
    const Definition *shown = cause.after ? cause.after : cause.before;
    cause.name = shown->name;
    cause.loc = shown->kind == DEFINITION_UNIT && shown == whole ? edited->loc : shown->loc;
    cause.event = !cause.before ? "was added" : !cause.after ? "was removed" : "was edited";
    if (shown->kind == DEFINITION_INTERFACE)
        cause.event = "had its interface edited";
    const char *kind = shown->kind == DEFINITION_TYPE ? "the type " : "";
    return trail_end(tracer, shown, cause,
                     arena_format(tracer->arena, "%s%s %s", kind, shown->name->text, cause.event));
}

const Trail *trail_to_any_edit(Tracer *tracer, Definition *definition)
{
    TraceRound round = tracer->round;
    tracer->round = ROUND_ANYTHING;
    const Trail *trail = trail_to_edit(tracer, definition);
    tracer->round = round;
    return trail;
}

static Definition *interface_of(const Unit *unit)
{
    for (uint32_t i = 0; unit != NULL && i < unit->definitions.count; i++)
        if (unit->definitions.items[i]->kind == DEFINITION_INTERFACE)
            return unit->definitions.items[i];
    return NULL;
}

const Trail *trail_to_interface(Tracer *tracer, const Unit *unit)
{
    Definition *own = interface_of(unit);
    return trail_to_edit(tracer, own ? own : interface_of(matching_unit(tracer->matching, unit)));
}

const Trail *trail_to_flags(Tracer *tracer, const Unit *unit)
{
    const Unit *partner = unit ? matching_unit(tracer->matching, unit) : NULL;
    if (partner == NULL)
        return NULL;
    bool is_newer = matching_side(tracer->matching, unit) == AFTER;
    const char *difference = flags_difference(is_newer ? partner : unit, is_newer ? unit : partner);
    if (difference == NULL)
        return NULL;
    return trail_to_word(tracer, CAUSE_FLAGS, "flags",
                         arena_format(tracer->arena, "changed: %s", difference),
                         arena_format(tracer->arena, "for %s, %s", unit->source->text, difference));
}

const Trail *trail_to_likely_flags(Tracer *tracer, const Unit *unit)
{
    const Unit *partner = unit ? matching_unit(tracer->matching, unit) : NULL;
    bool is_likely = tracer->policy_matters || tracer->round >= ROUND_LITERALS ||
                     (partner != NULL && flags_change_translation(unit, partner));
    return is_likely ? trail_to_flags(tracer, unit) : NULL;
}

const Trail *trail_to_replay(Tracer *tracer)
{
    return trail_to_word(tracer, CAUSE_FLAGS, "flags", "changed: another replay file",
                         "the replay file changed");
}

static const Trail *last_resort(Tracer *tracer, const Flip *flip)
{
    const Symbol *before = flip->before->unit->compiler, *after = flip->after->unit->compiler;
    if (before == after || before == NULL || after == NULL)
        return trail_to_word(tracer, CAUSE_UNEXPLAINED, "unexplained",
                             "by the evidence in the logs",
                             "the logs show no edit or flag behind it");
    const char *event =
        arena_format(tracer->arena, "changed from %s to %s", before->text, after->text);
    return trail_to_word(tracer, CAUSE_COMPILER, "compiler", event, "the compiler changed");
}

const Trail *trail_step(Tracer *tracer, const Trail *next, const Symbol *function, Loc loc,
                        const char *format, ...)
{
    if (next == NULL)
        return NULL;
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    Trail *trail = ARENA_NEW(tracer->arena, Trail);
    Step step = { analyzer_keep(tracer->diff->after->analyzer, &text), function, loc };
    *trail = (Trail){ step, next, next->cause };
    return trail;
}

static const Trail *step_at_flip(Tracer *tracer, const Trail *next, const Flip *flip)
{
    return trail_step(tracer, next, flip->function, flip->site->root->loc, "%s",
                      flip_describe(tracer->arena, flip));
}

const Trail *trail_through_flip(Tracer *tracer, const Flip *flip)
{
    const Trail *trail = trace_flip(tracer, flip);
    return trail ? step_at_flip(tracer, trail, flip) : NULL;
}

static void index_by_caller(Tracer *tracer, Flip *flip, const Site *site)
{
    if (diff_flip_at(tracer->diff, site) != flip)
        return;
    Flips **flips =
        (Flips **)map_slot(tracer->arena, &tracer->flips_by_caller, MAP_KEY(site->caller));
    if (*flips == NULL)
        *flips = ARENA_NEW(tracer->arena, Flips);
    vec_push(tracer->arena, *flips, flip);
}

static void settle(Tracer *tracer, Flip *flip, const Trail *trail)
{
    const Cause *cause = flip->cause = trail->cause;
    if (cause->before != NULL)
        map_put(tracer->arena, &tracer->known_causes, MAP_KEY(cause->before), cause);
    if (cause->after != NULL)
        map_put(tracer->arena, &tracer->known_causes, MAP_KEY(cause->after), cause);
    for (; trail != NULL; trail = trail->next)
        if (flip->steps.count < MAX_STEPS || trail->next == NULL)
            vec_push(tracer->arena, &flip->steps, trail->step);
}

/* Of earlier rounds only the trails of flips are kept, since a search that failed may now succeed.
 * So may one that failed while it was part of another. */
static void trace_round(Tracer *tracer, TraceRound round)
{
    const Flips *flips = &tracer->diff->flips;
    Map earlier = tracer->trails;
    tracer->round = round;
    tracer->trails = (Map){ 0 };
    for (uint32_t i = 0; i < flips->count; i++)
        if (flips->items[i]->cause != NULL)
            map_put(tracer->arena, &tracer->trails, MAP_KEY(flips->items[i]),
                    map_get(&earlier, MAP_KEY(flips->items[i])));
    for (uint32_t i = 0; i < flips->count; i++) {
        Flip *flip = flips->items[i];
        if (map_get(&tracer->trails, MAP_KEY(flip)) == &no_trail)
            map_put(tracer->arena, &tracer->trails, MAP_KEY(flip), NULL);
        /* Another compiler is a likelier cause than a mere dependence. */
        bool is_excused = tracer_follows_dependencies(tracer) &&
                          flip->before->unit->compiler != flip->after->unit->compiler;
        const Trail *trail = flip->cause == NULL && !is_excused ? trace_flip(tracer, flip) : NULL;
        if (trail != NULL)
            settle(tracer, flip, trail);
    }
}

void trace_flips(Diff *diff)
{
    Tracer tracer = { .diff = diff, .matching = diff->matching, .arena = diff->matching->arena };
    for (uint32_t i = 0; i < diff->flips.count; i++) {
        index_by_caller(&tracer, diff->flips.items[i], diff->flips.items[i]->before);
        index_by_caller(&tracer, diff->flips.items[i], diff->flips.items[i]->after);
        tracer.policy_matters |= flip_is_by_policy(diff->flips.items[i]);
    }
    for (TraceRound round = ROUND_EVIDENCE; round <= ROUND_ANYTHING; round++)
        trace_round(&tracer, round);
    for (uint32_t i = 0; i < diff->flips.count; i++)
        if (diff->flips.items[i]->cause == NULL)
            settle(&tracer, diff->flips.items[i], last_resort(&tracer, diff->flips.items[i]));
}
