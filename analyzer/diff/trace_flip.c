/* Reads the two decisions of a flip for what differs, and follows that. Each kind of site
 * has a list of leads, from the most to the least specific; the first that ends somewhere
 * wins. */
#include "analyzer/diff/trace.h"

#include "analyzer/diff/flags.h"
#include "analyzer/diff/flips.h"

enum { MAX_NEIGHBOURS = 512 };

typedef const Trail *Lead(Tracer *tracer, const Flip *flip);

static bool either_is(const Flip *flip, Reason reason)
{
    return decision_is(flip->before->final, reason) || decision_is(flip->after->final, reason);
}

static Definition *owner_of(const Site *site)
{
    return unit_definition(site->unit, site->owner);
}

/* The callee, or the recursive function, from whichever side knows it. */
static Function *subject_of(const Flip *flip)
{
    Function *after = site_function(flip->after);
    return after ? after : site_function(flip->before);
}

static const Trail *subject_edited(Tracer *tracer, const Flip *flip)
{
    const Function *subject = subject_of(flip), *before = site_function(flip->before);
    if (subject == NULL)
        return NULL;
    Definition *definition = unit_definition(subject->unit, subject->definition);
    if (definition == NULL && before != NULL && before->hash != subject->hash)
        return trail_to_name(tracer, subject->definition, subject->loc, "was edited");
    return trail_to_edit(tracer, definition);
}

static const Trail *own_flags(Tracer *tracer, const Flip *flip)
{
    return trail_to_likely_flags(tracer, flip->site->unit);
}

static const Trail *flag_reason(Tracer *tracer, const Flip *flip)
{
    if (either_is(flip, REASON_FORCED))
        return trail_to_replay(tracer);
    if (either_is(flip, REASON_DISABLED))
        return trail_to_flags(tracer, flip->site->unit);
    const Function *callee = either_is(flip, REASON_OPAQUE) ? subject_of(flip) : NULL;
    return callee && !callee->is_imported ? trail_to_flags(tracer, callee->unit) : NULL;
}

static const Trail *limit_moved(Tracer *tracer, const Flip *flip)
{
    return flip_is_by_policy(flip) ? trail_to_flags(tracer, flip->site->unit) : NULL;
}

static const Trail *call_attribute(Tracer *tracer, const Flip *flip)
{
    bool has_one = either_is(flip, REASON_INLINED_ATTRIBUTE) || either_is(flip, REASON_UNROLLED) ||
                   either_is(flip, REASON_NEVER_INLINED_ATTRIBUTE) ||
                   either_is(flip, REASON_SPECIALISE_ATTRIBUTE);
    return has_one ? trail_to_edit(tracer, owner_of(flip->after)) : NULL;
}

static const Trail *callee_attribute(Tracer *tracer, const Flip *flip)
{
    bool has_one = either_is(flip, REASON_ALWAYS_ATTRIBUTE) || either_is(flip, REASON_COLD) ||
                   either_is(flip, REASON_NEVER_ATTRIBUTE) ||
                   either_is(flip, REASON_SPECIALISE_ATTRIBUTE) ||
                   either_is(flip, REASON_CLASSIC_HAS_CLOSURES);
    bool is_capped = decision_is(flip_refusal(flip)->final, REASON_GROWTH_LIMIT) ||
                     decision_is(flip_refusal(flip)->final, REASON_TOO_DEEP);
    return has_one && !is_capped ? subject_edited(tracer, flip) : NULL;
}

static const Trail *callee_loop_flipped(Tracer *tracer, const Flip *flip)
{
    Flips flips = tracer_flips_in(tracer, subject_of(flip));
    for (uint32_t i = 0; i < flips.count; i++)
        if (flips.items[i]->site->kind == SITE_LOOP && flips.items[i]->site->via == NULL)
            return trail_through_flip(tracer, flips.items[i]);
    return NULL;
}

static const Trail *callee_changed(Tracer *tracer, const Flip *flip)
{
    return trace_code(tracer, site_function(flip->before), site_function(flip->after));
}

static const Trail *callee_resized(Tracer *tracer, const Flip *flip)
{
    Figure growth = flip->after->final->size - flip->before->final->size;
    bool is_refused_now = flip_refusal(flip) == flip->after;
    return (is_refused_now ? growth > 0 : growth < 0) ? callee_changed(tracer, flip) : NULL;
}

static const Trail *callee_became_recursive(Tracer *tracer, const Flip *flip)
{
    bool was_specialised = either_is(flip, REASON_KNOWN_ARGUMENT);
    return either_is(flip, REASON_RECURSIVE) || was_specialised ? callee_loop_flipped(tracer, flip)
                                                                : NULL;
}

static const Trail *new_user(Tracer *tracer, const Site *site, Definition *user)
{
    const Symbol *callee = site->final->function;
    return trail_step(tracer, trail_to_edit(tracer, user), user->name, user->loc, "%s %s uses %s",
                      user->name->text,
                      matching_side(tracer->matching, site->unit) == AFTER ? "now" : "no longer",
                      callee->text);
}

/* The callee has one use in one build, and more in the other. */
static const Trail *another_use(Tracer *tracer, const Flip *flip)
{
    const Site *site = flip_refusal(flip);
    const Symbol *callee = site->final->function;
    if (callee == NULL ||
        !(either_is(flip, REASON_SOLE_CALLER) || either_is(flip, REASON_LOCAL_SINGLE_USE) ||
          either_is(flip, REASON_LOCAL_HANDLER)))
        return NULL;
    const Trail *trail = NULL;
    const Unit *unit = site->unit;
    for (uint32_t i = 0; i < unit->sites.count && trail == NULL; i++) {
        const Site *call = unit->sites.items[i];
        if (call->kind == SITE_CALL && call->via == NULL && call->final->function == callee &&
            !matching_site(tracer->matching, call) && owner_of(call) != NULL)
            trail = new_user(tracer, site, owner_of(call));
    }
    for (uint32_t i = 0; i < unit->definitions.count && trail == NULL; i++) {
        Definition *user = unit->definitions.items[i];
        const Definition *partner = matching_definition(tracer->matching, user);
        const Symbol *other = (site == flip->after ? flip->before : flip->after)->final->function;
        if (names_contain(&user->uses, callee) &&
            !(partner && names_contain(&partner->uses, other)))
            trail = new_user(tracer, site, user);
    }
    return trail ? trail : trail_to_interface(tracer, unit);
}

static bool loc_holds(Loc outer, Loc inner)
{
    return outer.file == inner.file && outer.line <= inner.line && inner.line <= outer.end_line;
}

/* The innermost edited definition around the use that prevents the loop. */
static const Trail *blocker_edited(Tracer *tracer, const Flip *flip)
{
    const Site *site = flip_refusal(flip);
    const Definitions *all = &site->unit->definitions;
    const Trail *trail = NULL;
    for (uint32_t i = all->count; i-- > 0 && trail == NULL && site->final->blocker.file;)
        if (all->items[i]->kind == DEFINITION_FUNCTION &&
            loc_holds(all->items[i]->loc, site->final->blocker))
            trail = trail_to_edit(tracer, all->items[i]);
    return trail;
}

/* Another function of its recursive group, which is a loop nest only as a whole. */
static const Trail *group_edited(Tracer *tracer, const Flip *flip)
{
    const Definition *owner = owner_of(flip->after);
    if (owner == NULL || !either_is(flip, REASON_MUTUALLY_TAIL_RECURSIVE))
        return NULL;
    const Trail *trail = NULL;
    const Sites *sites = &owner->unit->sites;
    for (uint32_t i = 0; i < sites->count && trail == NULL; i++) {
        const Site *site = sites->items[i];
        if (site->kind == SITE_LOOP && site->via == NULL && diff_flip_at(tracer->diff, site) &&
            owner_of(site) != NULL && owner_of(site)->parent == owner->parent)
            trail = trail_to_edit(tracer, owner_of(site));
    }
    return trail_step(tracer, trail, owner->name, owner->loc, "%s is in the same recursive group",
                      owner->name->text);
}

static const Trail *edit_along_chain(Tracer *tracer, const Flip *flip, bool must_be_resized)
{
    for (const Site *link = flip->site; link != NULL; link = link->via) {
        const Trail *trail = trail_to_edit(tracer, owner_of(link));
        if (trail == NULL)
            continue;
        const Function *body = unit_function(link->unit, link->owner);
        const Function *partner = body ? matching_function(tracer->matching, body) : NULL;
        if (!must_be_resized || (link->via != NULL && partner && partner->size != body->size))
            return trail;
    }
    return NULL;
}

static const Trail *inlined_owner_resized(Tracer *tracer, const Flip *flip)
{
    return edit_along_chain(tracer, flip, true);
}

static const Trail *any_owner_edited(Tracer *tracer, const Flip *flip)
{
    return edit_along_chain(tracer, flip, false);
}

static const Trail *owners_uses(Tracer *tracer, const Flip *flip)
{
    const Trail *trail = NULL;
    for (const Site *link = flip->site; link != NULL && trail == NULL; link = link->via)
        trail = trace_uses(tracer, owner_of(link));
    return trail;
}

/* The call now reaches another function: an argument changed, or what a name stands for. */
static const Trail *callee_replaced(Tracer *tracer, const Flip *flip)
{
    if (!flip->has_new_callee)
        return NULL;
    const Symbol *before = flip->before->final->function, *after = flip->after->final->function;
    Definition *old = unit_definition(flip->before->unit, before),
               *new = unit_definition(flip->after->unit, after);
    const Trail *trail = any_owner_edited(tracer, flip);
    if (trail == NULL && new != NULL && matching_definition(tracer->matching, new) == NULL)
        trail = trail_to_edit(tracer, new);
    if (trail == NULL && old != NULL && matching_definition(tracer->matching, old) == NULL)
        trail = trail_to_edit(tracer, old);
    if (trail == NULL)
        trail = owners_uses(tracer, flip);
    if (trail == NULL)
        trail = trail_to_edit(tracer, unit_definition(flip->site->unit, flip->site->unit->name));
    return trail_step(tracer, trail, after, flip->site->loc, "the call reaches %s, not %s",
                      after->text, before->text);
}

static bool is_known_by_one_side(const Flip *flip)
{
    return !flip->before->final->function != !flip->after->final->function;
}

/* A call that is kept makes its arguments escape and hides its result. */
static const Trail *nearby_call_flipped(Tracer *tracer, const Flip *flip)
{
    if (flip->site->kind == SITE_CALL && !is_known_by_one_side(flip))
        return NULL;
    Flips flips = tracer_flips_in(tracer, flip->site->caller);
    const Flip *nearest = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < flips.count && i < MAX_NEIGHBOURS; i++) {
        const Flip *other = flips.items[i];
        const Site *at = other->after->caller == flip->site->caller ? other->after : other->before;
        double distance = fabs((double)at->root->loc.line - flip->site->root->loc.line);
        if (other->site->kind == SITE_CALL && !other->is_beneath && !is_known_by_one_side(other) &&
            other->effect == flip->effect && distance < least) {
            nearest = other;
            least = distance;
        }
    }
    return nearest ? trail_through_flip(tracer, nearest) : NULL;
}

static const Trail *caller_changed(Tracer *tracer, const Flip *flip)
{
    Function *caller = flip->site->caller, *partner = matching_function(tracer->matching, caller);
    return flip->site == flip->after ? trace_code(tracer, partner, caller)
                                     : trace_code(tracer, caller, partner);
}

/* Unboxed parameters and results move allocations between a function and its callers. */
static const Trail *neighbour_changed(Tracer *tracer, const Flip *flip)
{
    const Sites *sites = &flip->site->caller->sites;
    const Trail *trail = NULL;
    for (uint32_t i = 0; i < sites->count && i < MAX_NEIGHBOURS && trail == NULL; i++) {
        const Site *call = sites->items[i], *partner = matching_site(tracer->matching, call);
        if (call->kind != SITE_CALL || partner == NULL || partner->final == NULL)
            continue;
        Function *own = site_function(call), *other = site_function(partner);
        if (own == NULL || other == NULL || own == call->caller)
            continue;
        trail = flip->site == flip->after ? trace_code(tracer, other, own)
                                          : trace_code(tracer, own, other);
        trail = trail_step(tracer, trail, own->name, call->root->loc, "%s calls %s",
                           call->caller->name->text, own->name->text);
    }
    return trail;
}

static Lead *const call_leads[] = {
    flag_reason,           callee_replaced,     limit_moved,
    call_attribute,        callee_attribute,    callee_became_recursive,
    callee_resized,        another_use,         own_flags,
    inlined_owner_resized, nearby_call_flipped, callee_changed,
    caller_changed,        subject_edited,      any_owner_edited,
    owners_uses,           neighbour_changed,   NULL,
};

static Lead *const loop_leads[] = {
    flag_reason,    blocker_edited,   subject_edited, group_edited, own_flags,
    caller_changed, any_owner_edited, owners_uses,    NULL,
};

static Lead *const alloc_leads[] = {
    inlined_owner_resized, nearby_call_flipped, caller_changed,    own_flags,
    any_owner_edited,      owners_uses,         neighbour_changed, NULL,
};

static const Trail *subject_uses(Tracer *tracer, const Flip *flip)
{
    const Function *subject = subject_of(flip);
    return subject ? trace_uses(tracer, unit_definition(subject->unit, subject->definition)) : NULL;
}

static Lead *const dependency_leads[] = { subject_edited, any_owner_edited, subject_uses,
                                          owners_uses, NULL };

const Trail *trace_flip(Tracer *tracer, const Flip *flip)
{
    static Lead *const *const leads[] = {
        [SITE_CALL] = call_leads, [SITE_LOOP] = loop_leads, [SITE_ALLOC] = alloc_leads
    };
    const Trail *trail;
    if (!tracer_begin(tracer, flip, &trail))
        return trail;
    if (flip->parent != NULL)
        trail = flip->is_beneath ? trail_through_flip(tracer, flip->parent)
                                 : trace_flip(tracer, flip->parent);
    else if (!build_is_own(flip->site->unit->build))
        trail = trace_remarks(tracer, flip);
    else
        for (Lead *const *lead = tracer_follows_dependencies(tracer) ? dependency_leads
                                                                     : leads[flip->site->kind];
             *lead != NULL && trail == NULL; lead++)
            trail = (*lead)(tracer, flip);
    return tracer_finish(tracer, flip, trail);
}
