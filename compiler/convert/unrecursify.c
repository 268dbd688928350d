#include "compiler/convert/unrecursify.h"

#include "compiler/cps/cleanup.h"
#include "compiler/cps/rewrite.h"
#include "compiler/decisions/replay.h"

static const Origin *loop_origin(const Unit *unit, const Code *code)
{
    return origin_of(unit->sites, code->loop_site, code->via);
}

typedef struct {
    Request request;
    Reason reason; /* unless the request is the default */
} Order;

static Order order_for(const Unit *unit, const Code *code, Pass pass)
{
    const Options *options = unit->compiler->options;
    Outcome forced;
    if (unit->replay != NULL && code->loop_site != NULL &&
        replay_lookup(unit->replay, loop_origin(unit, code), pass, &forced))
        return (Order){ forced == OUTCOME_LOOPIFIED ? REQUEST_ALWAYS : REQUEST_NEVER,
                        REASON_FORCED };
    if (options->level == LEVEL_O0 || options->no_loopify)
        return (Order){ REQUEST_NEVER, REASON_DISABLED };
    Request request = code->attributes.loop;
    return (Order){ request, request == REQUEST_NEVER ? REASON_LOOP_NEVER_ATTRIBUTE
                                                      : REASON_LOOP_ATTRIBUTE };
}

bool loop_is_allowed(const Unit *unit, const Code *code, Pass pass)
{
    return order_for(unit, code, pass).request != REQUEST_NEVER;
}

bool loop_is_demanded(const Unit *unit, const Code *code, Pass pass)
{
    return order_for(unit, code, pass).request == REQUEST_ALWAYS;
}

/* Another closure of the same code holds other values. */
static bool is_own_closure(const Code *code, const Body *body, const Atom *closure)
{
    if (closure->form == ATOM_STATIC)
        return closure->data->kind == STATIC_CLOSURE && closure->data->group == code->group;
    const Let *sibling = atom_def(closure, OP_SIBLING);
    return (sibling != NULL ? sibling->args[0] : closure) == body->closure;
}

bool call_asks_for_copy(const CallAttributes *attributes)
{
    return attributes != NULL &&
           (attributes->inlined == INLINED_ALWAYS ||
            (attributes->inlined == INLINED_UNROLL && attributes->unroll > 0));
}

/* A call that asks to be inlined is left to be unrolled, or warned about. */
bool call_can_be_jump(const Code *code, const Body *body, const Atom *closure,
                      const CallAttributes *attributes)
{
    if (call_asks_for_copy(attributes))
        return false;
    return closure->form == ATOM_WORD || is_own_closure(code, body, closure);
}

Let *cont_loop_call(const Code *code, const Body *body, const Cont *cont)
{
    Let *call = cont->last;
    bool can_jump = cont->exit.kind == EXIT_TAIL_CALL && call->op == OP_CALL &&
                    call->callee->group == code->group &&
                    call_can_be_jump(code, body, call->args[0], call->attributes);
    return can_jump ? call : NULL;
}

static Let *self_tail_call(const Code *code, const Body *body, const Cont *cont)
{
    Let *call = cont_loop_call(code, body, cont);
    return call != NULL && call->callee == code ? call : NULL;
}

/* ---- The transformation ---- */

/* The call leaves a marker, for a profile to count. */
static void replace_by_jump(Arena *arena, Cont *cont, Cont *header)
{
    Let *call = cont->last;
    cont_set_jump(arena, cont, header, call->args + 1);
    *call = (Let){ .op = OP_MARKER, .origin = call->origin, .loc = call->loc };
}

/* Every parameter goes round the loop; the clean-up then takes out those that never vary. */
static bool make_loop(Unit *unit, Arena *arena, const Code *code, Body *body)
{
    uint32_t count = body->conts.count, first = 0;
    while (first < count && self_tail_call(code, body, body->conts.items[first]) == NULL)
        first++;
    if (first == count)
        return false;
    Cont *entry = body->conts.items[0];
    Cont *header = cont_split(arena, body, entry, NULL, body->param_count);
    for (uint32_t c = 1; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        cont->is_self_loop = cont == header;
        if (self_tail_call(code, body, cont) != NULL)
            replace_by_jump(arena, cont, header);
    }
    for (uint32_t i = 0; i < body->param_count; i++) {
        header->params[i] = body->params[i];
        body->params[i] = body_new_var_like(arena, body, header->params[i]);
    }
    cont_set_jump(arena, entry, header, body->params);
    body_cleanup(unit, arena, code, body);
    return true;
}

/* ---- The record ---- */

typedef struct {
    Reason reason;
    Loc loc;
} Blocker;

/* What a body still does with its own function. */
typedef struct {
    const Code *code;
    const Body *body;
    const SelfUses *uses;
    Blocker call, value, inner, sibling; /* the first of each, by rank; no line if there is none */
    const Cont *header;
} Survey;

/* Inlined code stands at the call that brought it from another file. */
static Loc source_loc(const Code *code, const Loc *loc, const Origin *origin)
{
    for (; origin != NULL && (loc == NULL || loc->file != code->definition->loc.file);
         origin = origin->via)
        loc = &origin->site->loc;
    return loc != NULL ? *loc : code->definition->loc;
}

static void note(Blocker *blocker, Reason reason, Loc loc)
{
    if (blocker->loc.line == 0 || loc.line < blocker->loc.line ||
        (loc.line == blocker->loc.line && loc.column < blocker->loc.column))
        *blocker = (Blocker){ reason, loc };
}

/* The function of `group` of which `stub` is a partial application, or NULL. */
static const Code *applied_member(const Group *group, const Code *stub)
{
    bool is_partial = stub->role == ROLE_WRAPPER && stub->group->family != group->family;
    for (uint32_t i = 0; is_partial && i < group->function_count; i++)
        if (group->functions[i]->definition == stub->definition)
            return group->functions[i];
    return NULL;
}

static void survey_function(Survey *survey, const Code *function, Loc loc)
{
    const Code *applied = applied_member(survey->code->group, function);
    const Definition *own = survey->code->definition;
    if (applied != NULL && (applied->definition == own ||
                            (applied->role == ROLE_WRAPPER && applied->definition->parent == own)))
        note(&survey->value, REASON_ESCAPES, loc);
    else if (applied != NULL)
        note(&survey->sibling, REASON_MUTUAL_RECURSION, loc);

    const Definition *outer = function->definition;
    while (outer != NULL && outer != own)
        outer = outer->parent;
    if (outer != NULL && function->group != survey->code->group && survey->uses->inner.line != 0)
        note(&survey->inner, REASON_CAPTURED, survey->uses->inner);
}

static void survey_value(Survey *survey, const Atom *value, Loc loc)
{
    const Code *code = survey->code;
    if (!is_own_closure(code, survey->body, value)) {
        if (value->form == ATOM_STATIC && value->data->kind == STATIC_CLOSURE)
            survey_function(survey, value->data->group->functions[0], loc);
    } else if (survey->uses->as_value.line != 0) {
        note(&survey->value, REASON_ESCAPES, survey->uses->as_value);
    } else if (survey->uses->inner.line != 0) {
        note(&survey->inner, REASON_CAPTURED, survey->uses->inner);
    } else if (code->group->function_count > 1) {
        note(&survey->sibling, REASON_MUTUAL_RECURSION, loc);
    } else {
        note(&survey->value, REASON_ESCAPES, loc);
    }
}

static void survey_let(Survey *survey, const Cont *cont, const Let *let)
{
    const Code *code = survey->code;
    if (let->op == OP_CAPTURED || let->op == OP_SIBLING)
        return;
    Loc loc = source_loc(code, let->loc, let->origin);
    if (let->op == OP_MAKE_CLOSURE)
        survey_function(survey, let->group->functions[0], loc);
    else if (let->op == OP_CALL && let->callee->group != code->group)
        survey_function(survey, let->callee, loc);
    else if (let->op == OP_CALL && let->callee->index != code->index)
        note(&survey->sibling, REASON_MUTUAL_RECURSION, loc);
    else if (let->op == OP_CALL && let->result_count == 0)
        note(&survey->call, REASON_INLINED_ATTRIBUTE, loc);
    else if (let->op == OP_CALL)
        note(&survey->call, cont->handler ? REASON_CALL_UNDER_HANDLER : REASON_NON_TAIL_CALL, loc);
    for (uint32_t i = let->op == OP_CALL; i < let->arg_count; i++)
        survey_value(survey, let->args[i], loc);
}

static Blocker survey_body(Survey *survey)
{
    const Conts *conts = &survey->body->conts;
    for (uint32_t c = 0; c < conts->count; c++) {
        const Cont *cont = conts->items[c];
        if (cont->is_self_loop)
            survey->header = cont;
        for (const Let *let = cont->first; let != NULL; let = let->next)
            survey_let(survey, cont, let);
        for (uint32_t i = 0; i < cont->exit.arg_count; i++)
            survey_value(survey, cont->exit.args[i],
                         source_loc(survey->code, cont->exit.loc, cont->exit.origin));
    }
    const Blocker ranked[] = { survey->call, survey->value, survey->inner, survey->sibling };
    for (size_t i = 0; i < COUNT_OF(ranked); i++)
        if (ranked[i].loc.line != 0)
            return ranked[i];
    return (Blocker){ .reason = REASON_NOT_RECURSIVE };
}

/* The body shows no use, but one may hide in a constant or in a function that it defines. */
static Blocker hidden_use(const Code *code, const SelfUses *uses)
{
    if (uses->as_value.line != 0)
        return (Blocker){ REASON_ESCAPES, uses->as_value };
    if (uses->inner.line != 0)
        return (Blocker){ REASON_CAPTURED, uses->inner };
    if (uses->sibling.line != 0)
        return (Blocker){ REASON_MUTUAL_RECURSION, uses->sibling };
    /* A version has no source of its own to say more. */
    if (code->parent != NULL && code->summary.has_closures)
        return (Blocker){ code->group->function_count > 1 ? REASON_MUTUAL_RECURSION
                                                          : REASON_CAPTURED,
                          code->definition->loc };
    return (Blocker){ .reason = REASON_NOT_RECURSIVE };
}

/* Those that the loop does not take, or without one, that every self call passes on. */
static Symbols invariant_parameters(Unit *unit, const Survey *survey)
{
    const Body *body = survey->body;
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool *varies = ARENA_ARRAY(scratch, bool, body->var_count);
    const Cont *header = survey->header;
    for (uint32_t i = 0; header != NULL && i < header->param_count; i++) {
        const Atom *initial = header->preds.items[0]->exit.args[i];
        if (initial->form == ATOM_VAR)
            varies[initial->id] = true;
    }
    for (uint32_t c = 0; header == NULL && c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            for (uint32_t i = 0;
                 let->op == OP_CALL && let->callee == survey->code && i < body->param_count; i++)
                varies[body->params[i]->id] |= let->args[i + 1] != body->params[i];
    const uint32_t *use_counts = body_count_uses(scratch, body);
    Symbols names = { 0 };
    for (uint32_t i = 0; (header != NULL || survey->call.loc.line != 0) && i < body->param_count;
         i++) {
        const Atom *param = body->params[i];
        if (param->name != NULL && !varies[param->id] && use_counts[param->id] > 0)
            vec_push(&unit->compiler->arena, &names, param->name);
    }
    arena_rewind(scratch, mark);
    return names;
}

static Decision *last_record(const Code *code, const Origin *origin)
{
    for (uint32_t i = code->decisions.count; i-- > 0;)
        if (code->decisions.items[i]->origin == origin)
            return code->decisions.items[i];
    return NULL;
}

static Reason reason_for_loop(const SelfUses *uses, bool is_exposed, bool is_still_recursive)
{
    if (uses->nest == NEST_MADE)
        return REASON_MUTUALLY_TAIL_RECURSIVE;
    if (is_exposed)
        return REASON_EXPOSED_TAIL_CALL;
    return is_still_recursive ? REASON_PARTLY_TAIL_RECURSIVE : REASON_TAIL_RECURSIVE;
}

static void record(Unit *unit, Code *code, const Body *body, Pass pass, const SelfUses *uses,
                   bool changed)
{
    const Origin *origin = loop_origin(unit, code);
    Decision *decision = last_record(code, origin);
    if (decision != NULL && (!changed || decision->outcome == OUTCOME_LOOPIFIED))
        return;
    bool is_exposed = decision != NULL && code->parent == NULL;
    Survey survey = { .code = code, .body = body, .uses = uses };
    Blocker blocker = survey_body(&survey);
    bool is_loop = changed || survey.header != NULL || uses->nest == NEST_MADE;
    if (uses->nest == NEST_MADE && survey.header == NULL &&
        blocker.reason == REASON_MUTUAL_RECURSION)
        blocker = (Blocker){ 0 };
    if (!is_loop && blocker.loc.line == 0)
        blocker = hidden_use(code, uses);
    Reason reason = blocker.reason;
    Order order = order_for(unit, code, pass);
    if (order.request == (is_loop ? REQUEST_ALWAYS : REQUEST_NEVER))
        reason = order.reason;
    else if (is_loop)
        reason = reason_for_loop(uses, is_exposed, blocker.loc.line != 0);
    else if (uses->nest == NEST_TOO_LARGE)
        reason = REASON_NEST_TOO_LARGE;

    if (decision == NULL || decision->pass != pass) {
        decision = ARENA_NEW(&unit->compiler->arena, Decision);
        vec_push(&unit->compiler->arena, &code->decisions, decision);
    }
    *decision = (Decision){
        .origin = origin,
        .pass = pass,
        .outcome = is_loop ? OUTCOME_LOOPIFIED : OUTCOME_NOT_LOOPIFIED,
        .reason = reason,
        .function = code->name,
        .loop = { .blocker = is_loop || order.request != REQUEST_NEVER ? blocker.loc : (Loc){ 0 },
                  .invariant_parameters = invariant_parameters(unit, &survey),
                  .still_recursive = blocker.loc.line != 0 },
    };
}

static bool unrecursify(Unit *unit, Arena *arena, Code *code, Body *body, Pass pass,
                        const SelfUses *uses)
{
    bool changed = loop_is_allowed(unit, code, pass) && make_loop(unit, arena, code, body);
    if (code->loop_site != NULL)
        record(unit, code, body, pass, uses, changed);
    return changed;
}

bool unrecursify_self(Unit *unit, Arena *arena, Code *code, Body *body, Pass pass)
{
    return unrecursify(unit, arena, code, body, pass, &(SelfUses){ 0 });
}

void unrecursify_source(Unit *unit, Arena *arena, Code *code, const SelfUses *uses)
{
    unrecursify(unit, arena, code, code->body, PASS_CLOSURE_CONVERSION, uses);
}
