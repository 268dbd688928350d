/* Why a function's code changed. Its change in size is shared out among the bodies inlined
 * into it, the flips in it, the functions nested in it and its own source; the trail follows
 * the largest share. So an edit that changed nothing is not blamed for one that did. */
#include "analyzer/diff/trace.h"

#include "analyzer/describe.h"

enum { MAX_USES_VISITED = 4096 };

typedef enum { SHARE_OWN, SHARE_INLINED, SHARE_FLIP, SHARE_NESTED } ShareKind;

typedef struct {
    ShareKind kind;
    double size;
    uint32_t index;
    union {
        struct {
            const Inlined *before, *after;
        } inlined;
        const Flip *flip;
        Function *nested;
    };
} Share;

typedef struct {
    Tracer *tracer;
    Function *before, *after;
    Definition *definition; /* NULL if its unit has no log */
    VEC(Share) shares;
    double unexplained;
} Account;

/* What counts for something without having changed a size. */
static const double TRACE_AMOUNT = 0.25;

static void add_share(Account *account, Share share)
{
    share.index = account->shares.count;
    account->unexplained -= share.size;
    vec_push(account->tracer->arena, &account->shares, share);
}

static void share_among_inlined(Account *account)
{
    Tracer *tracer = account->tracer;
    Map old_bodies = { 0 };
    for (uint32_t i = 0; i < account->before->inlined.count; i++) {
        const Inlined *body = &account->before->inlined.items[i];
        map_put(tracer->arena, &old_bodies,
                MAP_KEY(matching_new_name(tracer->matching, body->name)), body);
    }
    for (uint32_t i = 0; i < account->after->inlined.count; i++) {
        const Inlined *after = &account->after->inlined.items[i];
        const Inlined *before = map_get(&old_bodies, MAP_KEY(after->name));
        double growth = before ? or_zero(after->size - before->size) : 0;
        if (before == NULL || (growth == 0 && before->hash == after->hash))
            continue;
        /* A body that was inlined into another is part of that one's size. */
        double size = growth * fmin(before->direct, after->direct);
        add_share(account, (Share){ SHARE_INLINED, size, .inlined = { before, after } });
    }
}

static void share_among_flips(Account *account, const Function *holder)
{
    Flips flips = tracer_flips_in(account->tracer, holder);
    for (uint32_t i = 0; i < flips.count; i++) {
        const Flip *flip = flips.items[i];
        if (flip->is_beneath || flip->site->caller != holder)
            continue;
        const Decision *before = flip->before->final, *after = flip->after->final;
        double size = 0;
        if (after->outcome == OUTCOME_INLINED)
            size = or_zero(after->size);
        else if (before->outcome == OUTCOME_INLINED)
            size = -or_zero(before->size);
        add_share(account, (Share){ SHARE_FLIP, flip->parent ? 0 : size, .flip = flip });
    }
}

/* Those that were inlined into it have had their share. */
static void share_among_nested(Account *account)
{
    Map inlined = { 0 };
    for (uint32_t i = 0; i < account->after->inlined.count; i++)
        map_put(account->tracer->arena, &inlined, MAP_KEY(account->after->inlined.items[i].name),
                account);
    const Definition *definition = account->definition;
    for (uint32_t i = 0; i < definition->children.count; i++) {
        const Definition *child = definition->children.items[i];
        if (child->functions.count == 0 || map_get(&inlined, MAP_KEY(child->name)) != NULL)
            continue;
        Function *after = unit_function(child->unit, child->name);
        Function *before = after ? matching_function(account->tracer->matching, after) : NULL;
        if (before != NULL && or_zero(after->size - before->size) != 0)
            add_share(account,
                      (Share){ SHARE_NESTED, after->size - before->size, .nested = after });
    }
}

static const Trail *step_at_size(Tracer *tracer, const Trail *next, const Symbol *name, Loc loc,
                                 const char *relation, Figure before, Figure after)
{
    return trail_step(tracer, next, name, loc, "%s, %s, %s", name->text, relation,
                      describe_resize(tracer->arena, before, after));
}

static const Trail *follow_inlined(Account *account, const Inlined *before, const Inlined *after)
{
    Tracer *tracer = account->tracer;
    Function *old_body = unit_function(account->before->unit, before->name);
    Function *new_body = unit_function(account->after->unit, after->name);
    const Trail *trail = NULL;
    if (old_body != NULL && new_body != NULL)
        trail = trace_code(tracer, old_body, new_body);
    else if (before->hash != after->hash)
        trail = trail_to_name(tracer, after->definition, (Loc){ 0 }, "was edited");
    const char *relation =
        arena_format(tracer->arena, "inlined into %s", account->after->name->text);
    return step_at_size(tracer, trail, after->name, new_body ? new_body->loc : (Loc){ 0 }, relation,
                        before->size, after->size);
}

static const Trail *follow_own_source(Account *account)
{
    Tracer *tracer = account->tracer;
    const Function *before = account->before, *after = account->after;
    const Trail *trail = trail_to_edit(tracer, account->definition);
    if (account->definition == NULL && before->hash != after->hash)
        return trail_to_name(tracer, after->definition, after->loc, "was edited");
    if (trail == NULL && !after->is_imported)
        trail = trail_to_flags(tracer, after->unit);
    if (trail == NULL)
        trail = trace_uses(tracer, account->definition);
    /* A copy also rests on the arguments that it was made for. */
    if (trail == NULL && after->copied_at != NULL)
        trail = trail_to_edit(tracer, after->home);
    if (trail == NULL && after->copied_at != NULL)
        trail = trace_uses(tracer, after->home);
    if (trail == NULL && account->shares.count == 1 && after->copied_at == NULL &&
        or_zero(after->size - before->size) != 0)
        trail = trail_to_any_edit(tracer, account->definition);
    return trail;
}

static const Trail *follow_share(Account *account, const Share *share)
{
    Tracer *tracer = account->tracer;
    switch (share->kind) {
    case SHARE_OWN:
        return follow_own_source(account);
    case SHARE_INLINED:
        return follow_inlined(account, share->inlined.before, share->inlined.after);
    case SHARE_FLIP:
        return trail_through_flip(tracer, share->flip);
    case SHARE_NESTED: {
        Function *after = share->nested, *before = matching_function(tracer->matching, after);
        return step_at_size(tracer, trace_code(tracer, before, after), after->name, after->loc,
                            "defined in it", before->size, after->size);
    }
    }
    UNREACHABLE();
}

static int by_size(const void *left, const void *right)
{
    const Share *a = left, *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->index, b->index);
}

static bool is_resized(const Share *share)
{
    return share->kind == SHARE_INLINED &&
           share->inlined.before->size != share->inlined.after->size;
}

const Trail *trace_code(Tracer *tracer, Function *before, Function *after)
{
    const Trail *trail;
    if (before == NULL || after == NULL)
        return NULL;
    if (!tracer_begin(tracer, after, &trail))
        return trail;
    double growth = or_zero(after->size - before->size);
    Account account = { tracer, before, after, unit_definition(after->unit, after->definition),
                        .unexplained = growth };
    share_among_inlined(&account);
    share_among_flips(&account, after);
    share_among_flips(&account, before);
    if (account.definition != NULL && account.definition->kind != DEFINITION_UNIT &&
        after->copied_at == NULL)
        share_among_nested(&account);

    /* Simplification blurs the accounts, so a remainder counts for less than a known share. */
    double remainder = account.unexplained / (account.shares.count > 0 ? 2 : 1);
    add_share(&account, (Share){ .kind = SHARE_OWN, .size = remainder });
    for (uint32_t i = 0; i < account.shares.count; i++) {
        Share *share = &account.shares.items[i];
        bool opposes = share->size * growth < 0;
        share->size = opposes ? TRACE_AMOUNT : fabs(share->size);
        if (share->kind == SHARE_FLIP || is_resized(share))
            share->size += TRACE_AMOUNT;
    }
    VEC_SORT(&account.shares, by_size);
    for (uint32_t i = 0; i < account.shares.count && trail == NULL; i++)
        trail = follow_share(&account, &account.shares.items[i]);
    return tracer_finish(tracer, after, trail);
}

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

/* Other functions reach this one through inlining, which has its own evidence; so the search
 * enters one only from a value or a module, which may be an alias or a result of it. */
static void visit_uses(UseSearch *search, const Visit *from)
{
    Definition *user = from->definition;
    bool is_wide = tracer_follows_dependencies(search->tracer);
    for (uint32_t i = 0; i < user->uses.count; i++) {
        Definition *used = unit_definition(user->unit, user->uses.items[i]);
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

static const Trail *search_uses(UseSearch *search, Definition *definition)
{
    Tracer *tracer = search->tracer;
    visit(search, definition, NULL);
    for (uint32_t i = 0; i < search->queue.count; i++) {
        const Visit *at = search->queue.items[i];
        const Trail *trail = at->user ? trail_to_edit(tracer, at->definition) : NULL;
        if (trail != NULL &&
            (at->definition->kind != DEFINITION_UNIT || tracer_follows_dependencies(tracer)))
            return trail_from_visit(tracer, trail, at);
        visit_uses(search, at);
    }
    return NULL;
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
        const Trail *trail = trail_to_flags(tracer, unit);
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
