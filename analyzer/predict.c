/* Follows the policy of docs/optimiser.md over the logged numbers, and moves each limit that stands
 * in the way just far enough. A limit also acts on the calls within the callee, and so on its size:
 * sizes are therefore ranges, and a limit is moved past the whole range. */
#include "analyzer/predict.h"

enum { MAX_MOVES = 24, MAX_NESTING = 64, CALL_SIZE = 6, GROWTH_ALLOWANCE = 2 };

typedef struct {
    double least, most;
} Range;

typedef struct {
    Arena *arena;
    const Unit *unit;
    Policy logged, policy;
    Map sizes; /* by function, under `policy` */
    uint32_t nesting;
} Forecast;

/* A new value for a limit; no `limit` if none is needed. */
typedef struct {
    double *limit;
    double value;
} Move;

static Range size_of_callee(Forecast *f, const Site *call);

/* The pass's verdict, if one of the policy's limits gave it. */
static const Decision *limited_verdict(const Site *call, Pass pass)
{
    for (uint32_t i = 0; i < call->history.count; i++) {
        const Decision *decision = call->history.items[i];
        if (symbol_is(decision->pass, pass_key(pass)) && decision->limit != NULL)
            return decision;
    }
    return NULL;
}

static bool is_about_specialising(const Site *call)
{
    return call->final->limit != NULL &&
           symbol_is(call->final->limit, "-inline-max-specialised-size");
}

static bool is_negotiable(const Site *call)
{
    return call->kind == SITE_CALL && call->final->limit != NULL && !is_about_specialising(call) &&
           call->final->outcome != OUTCOME_SPECIALISED && !decision_is(call->final, REASON_OPAQUE);
}

static bool is_unchanged(const Site *call, Range size)
{
    return size.least == call->final->size && size.most == call->final->size;
}

/* How many times the size of a small function is inlined here without a trial. */
static double allowance(const Site *call)
{
    bool runs_once = call->caller->name == call->unit->name && call->final->loop_depth == 0;
    return runs_once && call->via == NULL ? INITIALISER_ALLOWANCE : 1;
}

/* The next move that inlining the call needs. */
static Move towards_inlining(Forecast *f, const Site *call)
{
    Policy *p = &f->policy;
    const Decision *final = call->final, *classic = limited_verdict(call, PASS_CLOSURE_CONVERSION);
    Range size = size_of_callee(f, call);
    if (!unit_has_simplify(f->unit) || site_is_unsettled(call))
        return (Move){ size.most > p->classic_function_size ? &p->classic_function_size : NULL,
                       size.most };
    if (classic != NULL && classic->size <= p->classic_function_size)
        return (Move){ 0 };
    bool is_small = size.most <= p->small_function_size;
    double depth = is_small ? floor((final->depth + 2) / 2) : final->depth + 1;
    if (depth > p->max_depth)
        return (Move){ &p->max_depth, depth };
    if (decision_is(final, REASON_GROWTH_LIMIT) && final->measured > p->max_growth)
        return (Move){ &p->max_growth, final->measured };
    if (size.most <= allowance(call) * p->small_function_size ||
        (decision_is(final, REASON_SOLE_CALLER) && size.most <= 2 * p->large_function_size))
        return (Move){ 0 };
    if (!is_known(final->size_after) || size.most > p->large_function_size)
        return (Move){ &p->small_function_size, ceil(size.most / allowance(call)) };
    double cost = ceil(final->measured + size.most - final->size);
    return (Move){ cost > p->threshold ? &p->threshold : NULL, cost };
}

/* Only a function of the same unit can vanish into its one caller. */
static bool may_be_sole_caller(const Site *call)
{
    const Function *callee = site_function(call);
    return decision_is(call->final, REASON_SOLE_CALLER) ||
           (call->final->outcome == OUTCOME_INLINED && !is_known(call->final->size_after) &&
            callee != NULL && callee->unit == call->unit && !callee->is_imported &&
            callee->symbol == NULL);
}

/* The next move that refusing the call needs. */
static Move towards_refusal(Forecast *f, const Site *call)
{
    Policy *p = &f->policy;
    const Decision *final = call->final, *classic = limited_verdict(call, PASS_CLOSURE_CONVERSION);
    Range size = size_of_callee(f, call);
    double classic_size = !unit_has_simplify(f->unit) ? size.least
                          : classic                   ? classic->size
                                                      : INFINITY;
    /* A callee that loses its own inlinings shrinks for closure conversion too. */
    if (size.least < final->size)
        classic_size = fmin(classic_size, size.least);
    if (classic_size <= p->classic_function_size)
        return (Move){ &p->classic_function_size, classic_size - 1 };
    if (!unit_has_simplify(f->unit) || p->max_depth == 0 ||
        (decision_is(final, REASON_TOO_DEEP) && p->max_depth <= f->logged.max_depth &&
         p->small_function_size <= f->logged.small_function_size) ||
        (decision_is(final, REASON_GROWTH_LIMIT) && final->measured > p->max_growth))
        return (Move){ 0 };
    if (size.least < 1)
        return (Move){ &p->max_depth, 0 };
    if (size.least <= allowance(call) * p->small_function_size)
        return (Move){ &p->small_function_size, ceil(size.least / allowance(call)) - 1 };
    if (may_be_sole_caller(call) && size.least <= 2 * p->large_function_size)
        return (Move){ &p->large_function_size, ceil(size.least / 2) - 1 };
    if (size.least > p->large_function_size)
        return (Move){ 0 };
    if (!is_known(final->size_after) || !is_unchanged(call, size))
        return (Move){ &p->large_function_size, size.least - 1 };
    return (Move){ final->measured <= p->threshold ? &p->threshold : NULL,
                   ceil(final->measured) - 1 };
}

static bool is_loosened(const Forecast *f)
{
#define OR_RAISED(field, flag, classic, o2, o3) || f->policy.field > f->logged.field
    return false POLICY_PARAMETERS(OR_RAISED);
#undef OR_RAISED
}

static bool is_tightened(const Forecast *f)
{
#define OR_LOWERED(field, flag, classic, o2, o3) || f->policy.field < f->logged.field
    return false POLICY_PARAMETERS(OR_LOWERED);
#undef OR_LOWERED
}

/* How far the new limits may take a function's size from what it is. */
static Range change_of_size(Forecast *f, const Function *function)
{
    Range *change = map_get(&f->sizes, MAP_KEY(function));
    if (change != NULL || f->nesting >= MAX_NESTING)
        return change ? *change : (Range){ 0 };
    change = ARENA_NEW(f->arena, Range);
    map_put(f->arena, &f->sizes, MAP_KEY(function), change);
    f->nesting++;
    Range total = { 0 };
    for (uint32_t i = 0; i < function->sites.count; i++) {
        const Site *call = function->sites.items[i];
        if (call->kind != SITE_CALL || call->final->function == NULL || call->final->eliminated)
            continue;
        Range size = size_of_callee(f, call);
        if (call->final->outcome == OUTCOME_INLINED) {
            bool is_lost =
                is_tightened(f) && is_negotiable(call) && towards_inlining(f, call).limit != NULL;
            total.least += is_lost ? -call->final->size : fmin(size.least - call->final->size, 0);
            total.most += is_lost ? CALL_SIZE : size.most - call->final->size;
        } else if (is_loosened(f) && is_negotiable(call) &&
                   towards_refusal(f, call).limit != NULL) {
            /* What the callee calls in turn is known only if its unit has a log. */
            const Function *callee = site_function(call);
            total.most += size.most * (callee == NULL || callee->is_imported ? 2 : 1);
        }
    }
    f->nesting--;
    return *change = total;
}

static Range size_of_callee(Forecast *f, const Site *call)
{
    const Function *callee = site_function(call);
    Range change =
        callee && (is_loosened(f) || is_tightened(f)) ? change_of_size(f, callee) : (Range){ 0 };
    double size = or_zero(call->final->size);
    /* Simplify will see a body that closure conversion inlined only as it ends up. */
    double later =
        unit_has_simplify(f->unit) && callee && decision_is(call->final, REASON_CLASSIC_SMALL)
            ? or_zero(callee->size)
            : size;
    return (Range){ fmax(fmin(size, later) + change.least, fmin(size, 1)),
                    fmax(size, later) + change.most };
}

/* Other calls that are inlined now draw on the caller's budget too, and so will theirs. */
static Move towards_room(Forecast *f, const Site *call)
{
    double growth = change_of_size(f, call->caller).most;
    if (!unit_has_simplify(f->unit) || growth <= size_of_callee(f, call).most)
        return (Move){ 0 };
    for (uint32_t i = 0; i < call->caller->sites.count; i++)
        if (call->caller->sites.items[i]->final->outcome == OUTCOME_INLINED)
            growth += or_zero(call->caller->sites.items[i]->final->size);
    return (Move){ growth > f->policy.max_growth ? &f->policy.max_growth : NULL,
                   GROWTH_ALLOWANCE * growth };
}

/* The call that brought `copy` must stay inlined, though its callee may grow. */
static Move towards_keeping(Forecast *f, const Site *copy)
{
    const Site *outer = copy->via;
    if (outer->final != NULL)
        return outer->final->outcome == OUTCOME_INLINED && is_negotiable(outer)
                   ? towards_inlining(f, outer)
                   : (Move){ 0 };
    const Function *body = unit_function(copy->unit, copy->owner);
    double growth = body ? change_of_size(f, body).most : 0;
    if (growth == 0 || body->size + growth <= f->policy.small_function_size)
        return (Move){ 0 };
    return (Move){ &f->policy.small_function_size, body->size + growth };
}

static Move next_move(Forecast *f, const Site *call)
{
    if (call->final->outcome == OUTCOME_INLINED)
        return towards_refusal(f, call);
    Move move = towards_inlining(f, call);
    for (const Site *copy = call; move.limit == NULL && copy->via != NULL; copy = copy->via)
        move = towards_keeping(f, copy);
    return move.limit != NULL ? move : towards_room(f, call);
}

/* Whether the calls that made this copy are still transformed. */
static bool survives(Forecast *f, const Site *site)
{
    for (; is_tightened(f) && site->via != NULL; site = site->via) {
        const Site *outer = site->via;
        if (outer->final == NULL) {
            const Function *body = unit_function(site->unit, site->owner);
            if (body != NULL && !body->is_imported && body->size > f->policy.small_function_size)
                return false;
        } else if (is_about_specialising(outer)
                       ? outer->final->measured > f->policy.max_specialised_size
                       : is_negotiable(outer) && towards_inlining(f, outer).limit != NULL) {
            return false;
        }
    }
    return true;
}

static bool move_limits(Forecast *f, const Site *call)
{
    const Decision *final = call->final;
    if (is_about_specialising(call)) {
        f->policy.max_specialised_size = final->measured - (final->outcome == OUTCOME_SPECIALISED);
        return true;
    }
    for (int moves = 0; moves < MAX_MOVES && is_negotiable(call); moves++) {
        Move move = next_move(f, call);
        if (move.limit == NULL)
            return true;
        *move.limit = move.value;
        f->sizes = (Map){ 0 };
    }
    return false;
}

static void add_if_moved(Forecast *f, Strings *arguments, const char *flag, double logged,
                         double value)
{
    if (value == logged)
        return;
    vec_push(f->arena, arguments, flag);
    vec_push(f->arena, arguments, arena_format(f->arena, "%.0f", value));
}

Strings predict_flip(const Site *site)
{
    Forecast f = { .arena = unit_arena(site->unit), .unit = site->unit };
    SymbolTable *symbols = site->unit->build->analyzer->symbols;
#define READ(field, flag, classic, o2, o3) \
    f.logged.field = or_zero(unit_parameter(f.unit, symbol_of(symbols, flag)));
    POLICY_PARAMETERS(READ)
#undef READ
    f.policy = f.logged;
    const Decision *final = site->final;
    Strings arguments = { 0 };
    if (site->kind == SITE_CALL && move_limits(&f, site) && survives(&f, site)) {
#define ADD(field, flag, classic, o2, o3) \
    add_if_moved(&f, &arguments, flag, f.logged.field, f.policy.field);
        POLICY_PARAMETERS(ADD)
#undef ADD
    } else if (site->via == NULL && !outcome_is_miss(final->outcome) && site->kind != SITE_ALLOC &&
               !decision_is(final, REASON_FORCED) && !decision_is(final, REASON_STUB) &&
               !symbol_is(final->pass, pass_key(PASS_SIMPLIF))) {
        vec_push(f.arena, &arguments, site->kind == SITE_LOOP ? "-no-loopify" : "-O0");
    }
    return arguments;
}
