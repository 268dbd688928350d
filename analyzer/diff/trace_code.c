/* Why a function's code changed. Its change in size is shared out among the bodies inlined
 * into it, the flips in it, the functions nested in it and its own source; the trail follows
 * the largest share. So an edit that changed nothing is not blamed for one that did. */
#include "analyzer/diff/trace.h"

#include "analyzer/describe.h"
#include "compiler/support/hash.h"

#include <ctype.h>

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

/* Of the text without its layout; never 0. */
static uint64_t line_key(const Function *function, uint32_t line)
{
    Bytes text = unit_source_at(function->unit, (Loc){ .file = function->loc.file, .line = line });
    uint64_t key = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!isspace((uint8_t)text.data[i]))
            key = hash_combine(key, (uint8_t)text.data[i]);
    return key | 1;
}

/* The size of the function's lines that the source of `other` lacks. */
static double size_of_own_lines(Arena *arena, const Function *function, const Function *other)
{
    Map shared = { 0 };
    const Unit *unit = other->unit;
    for (uint32_t line = other->loc.line;
         line <= other->loc.end_line && line <= unit_source_line_count(other->unit); line++)
        map_put(arena, &shared, line_key(other, line), unit);
    double size = 0;
    for (uint32_t i = 0; i < function->lines.count; i++)
        if (map_get(&shared, line_key(function, function->lines.items[i].line)) == NULL)
            size += function->lines.items[i].size;
    return size;
}

/* Whether the lines that were edited hold most of the change in size. */
static bool edit_accounts_for_size(const Account *account)
{
    const Function *before = account->before, *after = account->after;
    Arena *arena = account->tracer->arena;
    double edited =
        size_of_own_lines(arena, after, before) - size_of_own_lines(arena, before, after);
    return after->lines.count == 0 || 2 * fabs(edited) >= fabs(or_zero(after->size - before->size));
}

static const Trail *follow_own_source(Account *account)
{
    Tracer *tracer = account->tracer;
    const Function *before = account->before, *after = account->after;
    if (account->definition == NULL && before->hash != after->hash)
        return trail_to_name(tracer, after->definition, after->loc, "was edited");
    const Trail *trail = or_zero(after->size - before->size) != 0
                             ? trace_switches(tracer, account->definition)
                             : NULL;
    const Trail *own = trail_to_edit(tracer, account->definition);
    if (own != NULL && (trail == NULL || edit_accounts_for_size(account)))
        trail = own;
    if (trail == NULL && !after->is_imported)
        trail = trail_to_likely_flags(tracer, after->unit);
    if (trail == NULL)
        trail = trace_uses(tracer, account->definition);
    if (trail == NULL && after->copied_at != NULL)
        trail = trace_arguments(tracer, after->home);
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
