#include "compiler/convert/verdicts.h"

typedef struct {
    Unit *unit;
    const Code *code;
    Arena *scratch;
    Decisions decisions;
    Map last;      /* by origin: the record that stands */
    Map calls;     /* the origins of the calls in the final body */
    Map converted; /* the origins of the allocations that closure conversion left */
    Reason *needs; /* by variable: why its block has to exist; 0 if no use has said */
    Pass last_pass;
    Map *wrapper_counts;
} Gatherer;

/* The record that `decision` is to replace, or an empty slot for it. */
static Decision **slot_for(Gatherer *g, const Decision *decision)
{
    Decision **last = (Decision **)map_slot(g->scratch, &g->last, MAP_KEY(decision->origin));
    if (*last != NULL && decision->origin->site->kind != SITE_ALLOC &&
        (*last)->pass != decision->pass)
        *last = NULL;
    return last;
}

static void adopt(Gatherer *g, Decision *decision)
{
    Decision **slot = slot_for(g, decision);
    if (*slot != NULL)
        **slot = *decision;
    else
        vec_push(&g->unit->compiler->arena, &g->decisions, *slot = decision);
}

static void append(Gatherer *g, const Decision *decision)
{
    Decision **slot = slot_for(g, decision);
    if (*slot != NULL)
        **slot = *decision;
    else
        adopt(g, arena_copy(&g->unit->compiler->arena, decision, sizeof *decision));
}

static void note_needs(Gatherer *g, Atom *const *uses, uint32_t count, Reason reason)
{
    for (uint32_t i = 0; i < count; i++) {
        const Let *sibling = atom_def(uses[i], OP_SIBLING);
        const Atom *use = sibling != NULL ? sibling->args[0] : uses[i];
        if (use->form == ATOM_VAR && (g->needs[use->id] == 0 || reason < g->needs[use->id]))
            g->needs[use->id] = reason;
    }
}

static void note_uses(Gatherer *g, const Cont *cont)
{
    for (const Let *let = cont->first; let != NULL; let = let->next) {
        Op op = let->op;
        if (let_is_call(let) || op == OP_C_CALL)
            note_needs(g, let->args, let->arg_count, REASON_PASSED);
        else if (op == OP_MAKE_BLOCK || op == OP_MAKE_CLOSURE)
            note_needs(g, let->args, let->arg_count, REASON_STORED);
        else if (op == OP_SET_FIELD || op == OP_ARRAY_SET || op == OP_INIT_STATIC ||
                 op == OP_CELL_NEW || op == OP_CELL_SET)
            note_needs(g, let->args + let->arg_count - 1, 1, REASON_STORED);
        if (let_is_call(let) && let->origin != NULL)
            map_put(g->scratch, &g->calls, MAP_KEY(let->origin), let);
    }
    note_needs(g, cont->exit.args, cont->exit.arg_count,
               cont->exit.kind == EXIT_JUMP ? REASON_JOINED : REASON_RETURNED);
}

static void record_allocation(Gatherer *g, const Cont *cont, const Let *let)
{
    const Decision *copy = map_get(&g->last, MAP_KEY(let->origin));
    if (copy != NULL && copy->outcome == OUTCOME_HEAP)
        return;
    Reason need = g->needs[let->results[0]->id];
    if (let->has_region)
        need = let->is_demoted ? REASON_DOES_NOT_ESCAPE : REASON_LOCAL_MODE;
    append(g, &(Decision){ .origin = let->origin,
                           .pass = g->last_pass,
                           .outcome = let->has_region ? OUTCOME_STACK : OUTCOME_HEAP,
                           .reason = need != 0 ? need : REASON_NEEDED,
                           .function = let->origin->site->owner->name,
                           .loop_depth = cont->loop_depth,
                           .alloc = let_describe_allocation(let) });
}

/* A wrapper's call has no site of its own, since it takes over that of each call that inlines
 * the wrapper. The one in the emitted wrapper gets a site here, past those of the source. */
static void record_wrapper_call(Gatherer *g, const Let *call)
{
    SiteTable *sites = g->unit->sites;
    const Definition *owner = g->code->definition;
    uint32_t rank = map_count(&g->unit->compiler->arena, g->wrapper_counts, MAP_KEY(owner->name));
    const Site *site = site_at(sites, owner, SITE_CALL, ORDINALS_WRAPPER + rank,
                               call->loc != NULL ? *call->loc : owner->loc);
    const Code *callee = call->op == OP_CALL ? call->callee : NULL;
    Decision decision = { .origin = origin_of(sites, site, NULL),
                          .pass = g->last_pass,
                          .outcome = OUTCOME_NOT_INLINED,
                          .reason = REASON_WRAPPER_CALL,
                          .function = callee != NULL ? callee->name : NULL,
                          .call = { .is_tail = call->result_count == 0,
                                    .size = callee != NULL ? callee->summary.size : 0 } };
    map_put(g->scratch, &g->calls, MAP_KEY(decision.origin), call);
    append(g, &decision);
}

static void record_survivors(Gatherer *g, const Cont *cont)
{
    for (const Let *let = cont->first; let != NULL; let = let->next) {
        if (let_has_allocation_site(let))
            record_allocation(g, cont, let);
        else if (let_is_call(let) && g->code->role == ROLE_WRAPPER &&
                 (let->origin == NULL || map_get(&g->last, MAP_KEY(let->origin)) == NULL))
            record_wrapper_call(g, let);
    }
}

static void note_converted(Gatherer *g, const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (let_has_allocation_site(let))
                map_put(g->scratch, &g->converted, MAP_KEY(let->origin), let);
}

static bool names_member(const Group *group, const Symbol *name)
{
    for (uint32_t i = 0; i < group->function_count; i++)
        if (group->functions[i]->name == name)
            return true;
    return false;
}

/* Whether a call that is gone went round a loop. */
static bool closed_a_loop(const Gatherer *g, const Decision *call)
{
    const Code *code = g->code;
    if (!call->call.is_tail || code->loop_site == NULL)
        return false;
    const Origin *loop = origin_of(g->unit->sites, code->loop_site, code->via);
    const Decision *verdict = map_get(&g->last, MAP_KEY(loop));
    return verdict != NULL && verdict->outcome == OUTCOME_LOOPIFIED &&
           (call->function == code->name ||
            (verdict->reason == REASON_MUTUALLY_TAIL_RECURSIVE &&
             call->reason == REASON_RECURSIVE) ||
            (call->pass == PASS_CLOSURE_CONVERSION && names_member(code->group, call->function)));
}

static void settle(Gatherer *g, Decision *decision)
{
    const Origin *origin = decision->origin;
    if (map_get(&g->last, MAP_KEY(origin)) != decision)
        return;
    switch (origin->site->kind) {
    case SITE_CALL:
        decision->eliminated =
            decision->outcome != OUTCOME_INLINED && map_get(&g->calls, MAP_KEY(origin)) == NULL;
        if (decision->eliminated && closed_a_loop(g, decision))
            decision->reason = REASON_LOOP_JUMP;
        return;
    case SITE_LOOP:
        if (decision->reason != REASON_CAPTURED && decision->outcome == OUTCOME_LOOPIFIED)
            decision->loop.still_recursive &= g->code->summary.is_recursive;
        return;
    case SITE_ALLOC:
        if (decision->outcome == OUTCOME_REMOVED && map_get(&g->converted, MAP_KEY(origin)))
            decision->pass = PASS_SIMPLIFY;
        return;
    }
}

Decisions verdicts_gather(Unit *unit, const Code *code, Map *wrapper_counts)
{
    Arena *scratch = &unit->compiler->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Body *body = code->body;
    Gatherer g = { .unit = unit,
                   .code = code,
                   .scratch = scratch,
                   .needs = ARENA_ARRAY(scratch, Reason, body->var_count),
                   .last_pass = code->state == CODE_DONE ? PASS_SIMPLIFY : PASS_CLOSURE_CONVERSION,
                   .wrapper_counts = wrapper_counts };
    for (Pass pass = PASS_SIMPLIF; pass <= PASS_SIMPLIFY; pass++)
        for (uint32_t i = 0; i < code->decisions.count; i++)
            if (code->decisions.items[i]->pass == pass)
                adopt(&g, code->decisions.items[i]);
    if (g.last_pass == PASS_SIMPLIFY && code->converted != NULL)
        note_converted(&g, code->converted);
    for (uint32_t c = 0; c < body->conts.count; c++)
        note_uses(&g, body->conts.items[c]);
    for (uint32_t c = 0; c < body->conts.count; c++)
        record_survivors(&g, body->conts.items[c]);
    for (uint32_t i = 0; i < g.decisions.count; i++)
        settle(&g, g.decisions.items[i]);
    arena_rewind(scratch, mark);
    return g.decisions;
}
