#include "compiler/simplify/simplify.h"

#include "compiler/convert/unit_log.h"
#include "compiler/convert/unrecursify.h"
#include "compiler/cps/cleanup.h"
#include "compiler/cps/reach.h"
#include "compiler/inlining/copy.h"
#include "compiler/inlining/partial.h"
#include "compiler/inlining/summary.h"
#include "compiler/inlining/version.h"
#include "compiler/simplify/base_case.h"
#include "compiler/simplify/slots.h"
#include "compiler/simplify/transforms.h"
#include "compiler/simplify/worker.h"

/* Rewrites of one function, and repeats of one transform between two of them. */
enum { MAX_ROUNDS = 5, MAX_REPEATS = 3 };

/* The work on one function. Its bodies are in the scratch arena: a callee that is simplified
 * on the way is finished, and its memory given back, before this one goes on. */
typedef struct {
    Unit *unit;
    Arena *arena;
    Code *code;
    Builder builder;
    Inliner inliner;
    const BaseCase *base_case; /* in the last rewrite, which decides nothing; else NULL */
} Simplifier;

static void simplify_code(Unit *unit, Code *code, bool may_be_called);

static void prepare_callee(Inliner *inliner, Code *callee)
{
    simplify_code(inliner->builder->unit, callee, true);
}

/* Returns where to rewind the arena to. */
static ArenaMark simplifier_start(Simplifier *s, Unit *unit, Code *code)
{
    *s = (Simplifier){ .unit = unit, .arena = &unit->compiler->scratch, .code = code };
    ArenaMark mark = arena_mark(s->arena);
    inliner_start(&s->inliner, &s->builder, PASS_SIMPLIFY);
    s->inliner.prepare = prepare_callee;
    return mark;
}

static bool is_wrapper_site(const Code *callee, const Origin *origin)
{
    return callee != NULL && callee->role == ROLE_WRAPPER && origin != NULL;
}

static Atom **write_call(Inliner *inliner, const Copy *copy, const Call *call)
{
    const Simplifier *s = copy->client;
    if (inliner->keeps_verdicts && !is_wrapper_site(call->callee, call->origin))
        return copy_call(inliner, call);
    if (s->base_case == NULL)
        return inliner_call(inliner, call);
    return call->callee == s->code && !call->is_tail ? base_case_guard(inliner, s->base_case, call)
                                                     : copy_call(inliner, call);
}

/* What stands for a parameter of which `assumed` holds. */
static Atom *assume(Atom *param, const Fact *assumed)
{
    if (assumed == NULL)
        return param;
    if (assumed->kind == FACT_CONSTANT)
        return assumed->constant;
    if (assumed->kind == FACT_SHAPE)
        param->shape = assumed->shape;
    else
        param->fact = assumed;
    return param;
}

/* The downward pass. */
static Body *rewrite(Simplifier *s, const Body *source, const Origin *via)
{
    Code *code = s->code;
    Builder *builder = &s->builder;
    builder_start(builder, s->unit, s->arena, code);
    builder->pass = PASS_SIMPLIFY;
    if (unit_log_is_needed(s->unit->compiler->options))
        builder->allocations = &code->decisions;
    Body *body = builder->body;
    Atom **args = ARENA_ARRAY(s->arena, Atom *, body->param_count);
    for (uint32_t i = 0; i < body->param_count; i++) {
        body->params[i] = body_new_var_like(s->arena, body, source->params[i]);
        args[i] = assume(body->params[i], code->assumed != NULL ? code->assumed[i] : NULL);
    }
    copy_body(&s->inliner, &(Copy){ .source = source,
                                    .closure = builder_closure(builder),
                                    .args = args,
                                    .region = body->region,
                                    .via = via,
                                    .is_own_body = true,
                                    .write_call = write_call,
                                    .client = s });
    return body;
}

static bool apply(Simplifier *s, Transform *transform, Body *body, uint32_t repeats)
{
    uint32_t done = 0;
    for (; done < repeats && transform(s->unit, s->arena, s->code, body); done++)
        body_cleanup(s->unit, s->arena, s->code, body);
    return done > 0;
}

/* Returns whether another rewrite could fold more. */
static bool restructure(Simplifier *s, Body *body)
{
    bool changed = apply(s, replace_scalars, body, 1);
    changed |= apply(s, thread_jumps, body, MAX_REPEATS);
    if (s->code->role != ROLE_INITIALISER)
        changed |= unrecursify_self(s->unit, s->arena, s->code, body, PASS_SIMPLIFY);
    changed |= apply(s, rebox_after_loops, body, 1);
    changed |= apply(s, unbox_joins, body, MAX_REPEATS);
    return changed;
}

/* A function that only hands its caller's region on to itself does not allocate in it. */
static bool drop_idle_regions(const Code *code, Body *body)
{
    bool changed = false;
    for (uint32_t c = 0; !code->summary.allocates_in_caller_region && c < body->conts.count; c++) {
        for (Let *let = body->conts.items[c]->first; let != NULL; let = let->next) {
            if (let->op == OP_CALL && let->callee == code && let->has_region) {
                let->has_region = false;
                changed = true;
            }
        }
    }
    return changed;
}

/* Leaves the code with a summary, and a body in the scratch arena. */
static void settle(Simplifier *s, const Body *source, const Origin *via)
{
    Body *body = rewrite(s, source, via);
    for (uint32_t round = 1;; round++) {
        bool exposed = body_cleanup(s->unit, s->arena, s->code, body);
        if (round == MAX_ROUNDS)
            break;
        exposed |= restructure(s, body);
        if (!exposed)
            break;
        body = rewrite(s, body, NULL);
    }
    s->code->body = body;
    code_summarise(s->unit, s->code);
    if (drop_idle_regions(s->code, body)) {
        body_cleanup(s->unit, s->arena, s->code, body);
        code_summarise(s->unit, s->code);
    }
}

static bool guard_self_calls(Simplifier *s)
{
    BaseCase base_case;
    if (!base_case_find(s->arena, s->code, &base_case))
        return false;
    s->base_case = &base_case;
    Body *body = rewrite(s, s->code->body, NULL);
    s->base_case = NULL;
    body_cleanup(s->unit, s->arena, s->code, body);
    s->code->body = body;
    return true;
}

static void finish(Simplifier *s)
{
    Code *code = s->code;
    bool changed = guard_self_calls(s);
    changed |= apply(s, remove_bounds_checks, code->body, 1);
    changed |= apply(s, hoist_invariants, code->body, 1);
    changed |= apply(s, allocate_on_stack, code->body, 1);
    if (changed)
        code_summarise(s->unit, code);
    code->body = body_clone(&s->unit->compiler->arena, s->arena, code->body);
    code->state = CODE_DONE;
    version_charge(code);
}

/* A version starts from its parent's final body, which may have become a wrapper since the
 * version was asked for. NULL if the parent is still being simplified. */
static const Body *inherit_body(Unit *unit, Code *code)
{
    Code *parent = code->parent;
    simplify_code(unit, parent, true);
    if (parent->state != CODE_DONE || code->state != CODE_DEFERRED)
        return NULL;
    parent->was_inherited = true;
    code->role = parent->role;
    code->attributes = parent->attributes;
    code->loop_site = parent->loop_site;
    version_claim_link(unit, code);
    if (parent->partial_site != NULL)
        code->partial_site = origin_through(unit->sites, parent->partial_site, code->via);
    code->size_before = parent->summary.size;
    return code_body(unit, parent);
}

/* `may_be_called`, directly: to the other callers, a wrapper is only a detour. */
static void simplify_code(Unit *unit, Code *code, bool may_be_called)
{
    if (code->state != CODE_CONVERTED && code->state != CODE_DEFERRED)
        return;
    const Body *source = code->state == CODE_DEFERRED ? inherit_body(unit, code) : code->body;
    if (source == NULL)
        return;
    const Origin *via = code->state == CODE_DEFERRED ? code->via : NULL;
    code->state = CODE_SIMPLIFYING;

    Simplifier s;
    ArenaMark mark = simplifier_start(&s, unit, code);
    settle(&s, source, via);
    if (partial_promote(unit, code))
        settle(&s, code->body, NULL);
    Code *worker =
        may_be_called || code->summary.is_recursive ? worker_split(unit, s.arena, code) : NULL;
    if (worker != NULL) {
        s.code = worker;
        settle(&s, worker->body, NULL);
    }
    finish(&s);
    if (worker != NULL)
        code_summarise(unit, code);
    arena_rewind(s.arena, mark);
}

static bool calls_wrapper(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (let->op == OP_CALL && is_wrapper_site(let->callee, let->origin))
                return true;
    return false;
}

/* In a cycle, a function is done before the one that led to it, which may then get a wrapper. */
static void bypass_late_wrappers(Unit *unit, Code *code)
{
    Simplifier s;
    ArenaMark mark = simplifier_start(&s, unit, code);
    s.inliner.keeps_verdicts = true;
    Body *body = rewrite(&s, code->body, NULL);
    body_cleanup(unit, s.arena, code, body);
    apply(&s, unbox_joins, body, MAX_REPEATS);
    code->body = body_clone(&unit->compiler->arena, s.arena, body);
    arena_rewind(s.arena, mark);
}

static void visit(void *unit, Code *code)
{
    /* If nothing has called it directly so far, later code can only by a top-level name. */
    bool is_closed = code->group != NULL && code->group->statics != NULL;
    simplify_code(unit, code, is_closed && code->use_count != 1);
    if (calls_wrapper(code->body))
        bypass_late_wrappers(unit, code);
}

void simplify_unit(Unit *unit)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    Reached reached = reach_unit(unit, scratch, visit, unit);
    remove_dead_slots(unit, scratch, &reached.codes);
    arena_rewind(scratch, mark);
}
