/* Other compilers' records cannot show an edit, only its traces. A callee is named if its cost
 * moved the way of the flip, or if it flipped everywhere; unless what is inlined into it, or a flip
 * within it, accounts for that. */
#include "analyzer/diff/trace.h"

#include "analyzer/diff/flips.h"

/* Clang takes this much off the cost of the last call to a local function. */
enum { LAST_CALL_BONUS = 15000, MAX_LEVELS = 16 };

static Figure cost_of(const Decision *decision)
{
    if (is_known(decision->size))
        return decision->size;
    return decision->measured + (decision->measured < -LAST_CALL_BONUS / 2.0 ? LAST_CALL_BONUS : 0);
}

/* Positive if the cost moved in the `direction` that would explain the flip. */
static Figure cost_change(const Site *before, const Site *after, double direction)
{
    return direction * (cost_of(after->final) - cost_of(before->final));
}

static const Trail *blame_cost(Tracer *tracer, const Site *before, const Site *after,
                               double direction, int level)
{
    const Function *callee = site_function(after);
    const Site *heaviest = NULL;
    Figure most = cost_change(before, after, direction) / 2;
    for (uint32_t i = 0; callee != NULL && i < callee->sites.count && level < MAX_LEVELS; i++) {
        const Site *call = callee->sites.items[i], *old = diff_site_partner(tracer->diff, call);
        if (old != NULL && call->final->outcome == OUTCOME_INLINED &&
            cost_change(old, call, direction) > most) {
            most = cost_change(old, call, direction);
            heaviest = call;
        }
    }
    if (heaviest == NULL || heaviest->final->function == NULL)
        return trail_to_name(tracer, after->final->function, callee ? callee->loc : (Loc){ 0 },
                             direction > 0 ? "became costlier" : "became cheaper");
    const Trail *trail = blame_cost(tracer, diff_site_partner(tracer->diff, heaviest), heaviest,
                                    direction, level + 1);
    return trail_step(tracer, trail, callee->name, heaviest->loc, "%s inlines %s",
                      callee->name->text, heaviest->final->function->text);
}

/* A flip in the function's body, or in a body that is inlined into it. */
static const Trail *flip_within(Tracer *tracer, const Function *function)
{
    const Trail *trail = NULL;
    if (function == NULL || !tracer_begin(tracer, function, &trail))
        return trail;
    for (uint32_t i = 0; i < function->sites.count && trail == NULL; i++) {
        const Site *site = function->sites.items[i];
        const Flip *flip = diff_flip_at(tracer->diff, site);
        if (flip != NULL)
            trail = trail_through_flip(tracer, flip);
        else if (site->final->outcome == OUTCOME_INLINED)
            trail = flip_within(tracer, site_function(site));
    }
    return tracer_finish(tracer, function, trail);
}

/* The callees of the unit that have a call with `outcome` which did not flip. */
static const Map *steady_callees(Tracer *tracer, const Unit *unit, Outcome outcome)
{
    Map **callees =
        (Map **)map_slot(tracer->arena, &tracer->steady_callees, MAP_KEY(unit) + outcome);
    if (*callees != NULL)
        return *callees;
    *callees = ARENA_NEW(tracer->arena, Map);
    for (uint32_t i = 0; i < unit->sites.count; i++) {
        const Site *site = unit->sites.items[i];
        if (site->final->outcome == outcome && site->final->function != NULL && site->via == NULL &&
            diff_flip_at(tracer->diff, site) == NULL)
            map_put(tracer->arena, *callees, MAP_KEY(site->final->function), site);
    }
    return *callees;
}

const Trail *trace_remarks(Tracer *tracer, const Flip *flip)
{
    if (flip->after->final->function == NULL)
        return NULL;
    double direction = flip_refusal(flip) == flip->after ? 1 : -1;
    Figure change = cost_change(flip->before, flip->after, direction);
    const Function *callee = site_function(flip->after);
    if (change > 0)
        return blame_cost(tracer, flip->before, flip->after, direction, 0);
    const Trail *trail = flip->site->kind == SITE_CALL ? flip_within(tracer, callee) : NULL;
    const Map *steady = steady_callees(tracer, flip->after->unit, flip->before->final->outcome);
    if (trail != NULL || is_known(change) || map_get(steady, MAP_KEY(flip->function)) != NULL ||
        flip->before->unit->compiler != flip->after->unit->compiler)
        return trail;
    return trail_to_name(tracer, flip->function, callee ? callee->loc : (Loc){ 0 }, "changed");
}
