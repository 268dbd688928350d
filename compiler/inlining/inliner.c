#include "compiler/inlining/inliner.h"

#include "compiler/cps/fact.h"
#include "compiler/inlining/partial.h"
#include "compiler/inlining/policy.h"
#include "compiler/inlining/version.h"
#include "compiler/support/hash.h"

/* The standing verdict on a site, and what was known of the call when it was reached. */
typedef struct {
    Decision *decision;
    uint64_t knowledge;
} Standing;

/* What an inlined body's own calls inherit from the call that it replaces. */
typedef struct Inlining {
    const struct Inlining *outer;
    const Call *call;
    const Code *callee;
    uint32_t unroll; /* the levels of recursion to inline, this one included */
} Inlining;

void inliner_start(Inliner *inliner, Builder *builder, Pass pass)
{
    *inliner = (Inliner){ .builder = builder, .pass = pass };
    builder->pass = pass;
}

static Decision decision_at(const Inliner *inliner, const Call *call, const Code *callee)
{
    return (Decision){
        .origin = call->origin,
        .pass = inliner->pass,
        .outcome = OUTCOME_NOT_INLINED,
        .function = callee != NULL ? callee->name : NULL,
        .loop_depth = inliner->loop_depth,
        .call = { .is_tail = call->is_tail,
                  .size = callee != NULL ? callee->summary.size : 0,
                  .depth = call->origin->depth },
    };
}

/* A pass keeps one verdict for each site: a rerun overwrites the earlier one. */
static void record(Inliner *inliner, const Decision *decision, uint64_t knowledge)
{
    if (inliner->in_trial)
        return;
    Builder *builder = inliner->builder;
    Arena *arena = &builder->unit->compiler->arena;
    void **slot = map_slot(builder->arena, &inliner->verdicts, MAP_KEY(decision->origin));
    Standing *standing = *slot;
    if (standing == NULL) {
        standing = *slot = ARENA_NEW(builder->arena, Standing);
        standing->decision = ARENA_NEW(arena, Decision);
        vec_push(arena, &builder->code->decisions, standing->decision);
    }
    *standing->decision = *decision;
    standing->knowledge = knowledge;
}

static void record_refusal(Inliner *inliner, const Call *call, const Code *callee, Reason reason)
{
    if (call->origin == NULL)
        return;
    Decision decision = decision_at(inliner, call, callee);
    decision.reason = reason;
    record(inliner, &decision, 0);
}

static uint64_t knowledge_of_atom(const Atom *atom)
{
    if (atom->form != ATOM_VAR)
        return MAP_KEY(atom);
    uint64_t fresh = atom->def != NULL && let_allocates(atom->def) ? 1 + atom->def->op : 0;
    return (atom->fact != NULL ? atom->fact->hash : 0) + 64 * fresh + shape_kind(atom->shape);
}

static uint64_t knowledge_of(const Call *call, const Code *callee)
{
    uint64_t hash = hash_combine(MAP_KEY(callee), callee->state);
    for (uint32_t i = 0; i < call->arg_count; i++)
        hash = hash_combine(hash, knowledge_of_atom(call->args[i]));
    return hash | 1;
}

/* What `inner`, a call back into the callee's group, is left to do. */
static const CallAttributes *rest_of_unrolling(Unit *unit, const Inlining *inlining,
                                               const Call *inner)
{
    const Call *outer = inlining->call;
    CallAttributes *rest = ARENA_NEW(&unit->compiler->arena, CallAttributes);
    rest->inlined = INLINED_UNROLL;
    rest->unroll = inlining->unroll > 0 ? inlining->unroll - 1 : 0;
    rest->links = inner->origin->depth - outer->origin->depth +
                  (outer->attributes != NULL ? outer->attributes->links : 0);
    return rest;
}

static Atom **write_inner_call(Inliner *inliner, const Copy *copy, const Call *inner)
{
    const Inlining *inlining = copy->client;
    const Code *host = inlining->callee;
    Call call = *inner;
    if (host->attributes.is_stub && call.origin == copy->via) {
        call.attributes = inlining->call->attributes;
        call.loc = inlining->call->loc;
    } else if (host->summary.is_recursive && !host->attributes.is_stub && call.callee != NULL &&
               call.callee->group->family == host->group->family) {
        call.attributes = rest_of_unrolling(inliner->builder->unit, inlining, inner);
    }
    return inliner_call(inliner, &call);
}

static Cont *return_point(Builder *builder, const Call *call, const Code *callee)
{
    Cont *done = builder_cont(builder, call->result_count > 0 ? call->result_count : 1);
    for (uint32_t i = 0; i < done->param_count; i++)
        done->params[i] =
            call->result_models != NULL
                ? body_new_var_like(builder->arena, builder->body, call->result_models[i])
                : builder_var(builder, KIND_VALUE, NULL, NULL);
    if (done->params[0]->shape == NULL && done->params[0]->kind == KIND_VALUE)
        done->params[0]->shape = callee->result_shape;
    return done;
}

static Atom **substitute(Inliner *inliner, const Call *call, Code *callee, uint32_t unroll)
{
    Builder *builder = inliner->builder;
    Inlining inlining = {
        .outer = inliner->innermost, .call = call, .callee = callee, .unroll = unroll
    };
    const Renaming *outer = inliner->renaming;
    Renaming renaming = { callee->name, call->origin->site->owner->name, outer };
    if (callee->attributes.is_functor)
        inliner->renaming = &renaming;

    Copy copy = {
        .source = code_body(builder->unit, callee),
        .closure = call->closure,
        .args = call->args,
        .region = call->region,
        .via = call->origin,
        .done = call->is_tail ? NULL : return_point(builder, call, callee),
        .peel = unroll,
        .write_call = write_inner_call,
        .client = &inlining,
    };
    inliner->innermost = &inlining;
    copy_body(inliner, &copy);
    inliner->innermost = inlining.outer;
    inliner->renaming = outer;
    return copy.done != NULL ? builder_enter(builder, copy.done) : NULL;
}

void inliner_mark(Inliner *inliner, const Code *callee, const Origin *call, const Loc *loc)
{
    unit_note_inlined(inliner->builder->unit, callee->name, callee->definition);
    Let marker = { .op = OP_MARKER, .imm = callee->summary.size, .name = callee->name };
    marker.loc = loc;
    marker.origin = call;
    builder_let(inliner->builder, &marker, KIND_VALUE, NULL);
}

static Atom **inline_call(Inliner *inliner, const Call *call, Code *callee, uint32_t unroll)
{
    if (inliner->in_trial) {
        inliner->builder->folded[SAVING_CALLS]++;
        return substitute(inliner, call, callee, unroll);
    }
    callee->was_inlined = true;
    if (call->origin->depth == 0 && callee->attributes.is_functor)
        inliner->functor_growth = 0;
    if (callee->attributes.is_functor)
        inliner->functor_growth += callee->summary.size;
    else
        inliner->growth += callee->summary.size *
                           copy_multiplicity(code_body(inliner->builder->unit, callee), unroll);
    inliner_mark(inliner, callee, call->origin, call->loc);
    return substitute(inliner, call, callee, unroll);
}

static Atom **call_directly(Inliner *inliner, const Call *call, Code *callee)
{
    Call direct = *call;
    direct.callee = callee;
    return copy_call(inliner, &direct);
}

bool inliner_is_within(const Inliner *inliner, const Code *callee)
{
    for (const Inlining *open = inliner->innermost; open != NULL; open = open->outer)
        if (open->callee == callee)
            return true;
    return false;
}

/* The default of an optional argument may call the very stub that it stands in. */
static bool can_expand(const Inliner *inliner, Code *stub)
{
    return !inliner_is_within(inliner, stub) && stub != inliner->builder->code &&
           code_body(inliner->builder->unit, stub) != NULL;
}

static bool has_siteless_call(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (let_is_call(let) && let->origin == NULL)
                return true;
    return false;
}

/* A stub's own call of the function that it wraps takes over the site, and is the decision. */
static Atom **expand_stub(Inliner *inliner, const Call *call, Code *stub)
{
    if (has_siteless_call(stub->body))
        return substitute(inliner, call, stub, 0);
    Decision decision = decision_at(inliner, call, stub);
    decision.outcome = OUTCOME_INLINED;
    decision.reason = REASON_STUB;
    record(inliner, &decision, 0);
    return inline_call(inliner, call, stub, 0);
}

/* `call` has exactly the callee's parameters. */
static Atom **call_saturated(Inliner *inliner, const Call *call, Code *callee)
{
    if (inliner->prepare != NULL)
        inliner->prepare(inliner, callee);
    if (call->origin == NULL)
        return call_directly(inliner, call, callee);
    if (callee->attributes.is_stub && can_expand(inliner, callee))
        return expand_stub(inliner, call, callee);
    if (inliner->keeps_verdicts)
        return call_directly(inliner, call, callee);

    uint64_t knowledge = knowledge_of(call, callee);
    const Standing *standing = map_get(&inliner->verdicts, MAP_KEY(call->origin));
    if (standing != NULL && standing->knowledge == knowledge &&
        standing->decision->outcome != OUTCOME_INLINED && !inliner->in_trial)
        return call_directly(inliner, call, callee);

    Verdict verdict = { .decision = decision_at(inliner, call, callee) };
    policy_decide(inliner, call, callee, &verdict);
    bool is_settled = standing != NULL && standing->decision->outcome == OUTCOME_SPECIALISED &&
                      verdict.decision.outcome == OUTCOME_SPECIALISED && verdict.assumed == NULL;
    if (!is_settled)
        record(inliner, &verdict.decision, verdict.assumed == NULL ? knowledge : 0);
    if (verdict.decision.outcome == OUTCOME_INLINED)
        return inline_call(inliner, call, callee, verdict.unroll);
    if (verdict.assumed == NULL)
        return call_directly(inliner, call, callee);
    return call_saturated(
        inliner, call,
        version_for_arguments(inliner->builder, callee, verdict.assumed, call->origin));
}

const Origin *inliner_repeat(Inliner *inliner, const Origin *call)
{
    Builder *builder = inliner->builder;
    do
        call = origin_of(builder->unit->sites, call->site, call);
    while (map_get(&inliner->verdicts, MAP_KEY(call)) || map_get(&inliner->repeats, MAP_KEY(call)));
    if (!inliner->in_trial)
        map_put(builder->arena, &inliner->repeats, MAP_KEY(call), call);
    return call;
}

/* The call of the result is a site of its own. */
static Atom **call_twice(Inliner *inliner, const Call *call, Code *callee, Atom *first_region)
{
    Call first = *call;
    first.region = first_region;
    first.arg_count = callee->param_count;
    first.is_tail = false;
    first.result_count = 0;
    first.result_models = NULL;
    Atom **function = call_saturated(inliner, &first, callee);
    if (function == NULL)
        return NULL;
    Call second = *call;
    second.closure = function[0];
    second.args += first.arg_count;
    second.arg_count -= first.arg_count;
    second.attributes = NULL;
    second.origin = inliner_repeat(inliner, call->origin);
    return inliner_call(inliner, &second);
}

/* A local closure on the way to a result that is not local needs a region of its own. */
static Atom **call_with_surplus(Inliner *inliner, const Call *call, Code *callee)
{
    Builder *builder = inliner->builder;
    if (call->region != NULL || !callee->summary.allocates_in_caller_region)
        return call_twice(inliner, call, callee, call->region);
    Atom *region = builder_let(builder, &(Let){ .op = OP_BEGIN_REGION }, KIND_REGION, NULL);
    Call enclosed = *call;
    enclosed.is_tail = false;
    Atom **results = call_twice(inliner, &enclosed, callee, region);
    if (results == NULL)
        return NULL;
    builder_unary(builder, OP_END_REGION, 0, KIND_VALUE, region);
    if (!call->is_tail)
        return results;
    builder_return(builder, results, 1);
    return NULL;
}

static Atom **call_partially(Inliner *inliner, const Call *call, Code *callee)
{
    Builder *builder = inliner->builder;
    record_refusal(inliner, call, callee, REASON_PARTIAL_APPLICATION);
    if (call->origin != NULL && call->attributes != NULL && !inliner->in_trial)
        inliner_warn_at(builder->unit, call->origin, call->attributes, false,
                        REASON_PARTIAL_APPLICATION);
    Atom **result = ARENA_NEW(builder->arena, Atom *);
    *result = partial_apply(inliner, call, callee);
    if (!call->is_tail)
        return result;
    builder_return(builder, result, 1);
    return NULL;
}

Atom **inliner_call(Inliner *inliner, const Call *call)
{
    Builder *builder = inliner->builder;
    if (builder->current == NULL)
        return NULL;
    if (call->callee != NULL) {
        Code *callee = inliner->pass == PASS_SIMPLIFY
                           ? version_for_closure(builder->unit, call->callee, call->closure)
                           : call->callee;
        return call_saturated(inliner, call, callee);
    }
    Code *callee = atom_function(builder->unit, call->closure);
    if (callee == NULL) {
        record_refusal(inliner, call, NULL, policy_unknown_callee(builder, call->closure));
        return copy_call(inliner, call);
    }
    /* A stub has one call to take over a site. It is split where the stub is expanded. */
    if (call->origin == NULL && call->arg_count > callee->param_count)
        return copy_call(inliner, call);
    builder->folded[SAVING_INDIRECT_CALLS]++;
    if (call->arg_count < callee->param_count)
        return call_partially(inliner, call, callee);
    return call->arg_count > callee->param_count ? call_with_surplus(inliner, call, callee)
                                                 : call_saturated(inliner, call, callee);
}
