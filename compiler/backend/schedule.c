#include "compiler/backend/schedule.h"

#include "compiler/cps/flow.h"

/* How many dominators of its uses are tried as the place of a let. */
enum { MAX_CANDIDATES = 16 };

typedef struct {
    Arena *arena;
    Schedule schedule;
    Cont **users; /* by variable: the nearest dominator of all its uses */
    bool is_irreducible;
} Scheduler;

bool schedule_raise_is_jump(const Cont *cont, const Options *options)
{
    return cont->handler && (!options->debug || cont->exit.raise_kind == RAISE_NO_TRACE);
}

/* Sinking past a call would keep operands alive that could have been collected. */
static bool is_barrier(const Let *let)
{
    return let_is_call(let) || let->op == OP_END_REGION ||
           (let->op == OP_C_CALL && let->foreign->may_allocate);
}

static void survey(Scheduler *scheduler, const Cont *cont, const Options *options)
{
    Plan *plans = scheduler->schedule.plans, *plan = &plans[cont->index];
    if (cont->index > 0) {
        plan->headers = plans[cont->idom->index].headers + cont->is_loop_header;
        plan->barriers_before = plans[cont->idom->index].barriers_after;
    }
    for (uint32_t i = 0; i < cont->preds.count; i++)
        if (plans[cont->preds.items[i]->index].barriers_after > plan->barriers_before)
            plan->barriers_before = plans[cont->preds.items[i]->index].barriers_after;
    plan->barriers_before += cont->is_loop_header || cont->is_handler;
    plan->barriers_after = plan->barriers_before;
    scheduler->is_irreducible |= cont->is_irreducible;

    bool raises = cont->exit.kind == EXIT_RAISE && !schedule_raise_is_jump(cont, options);
    for (const Let *let = cont->first; let; let = let->next) {
        plan->barriers_after += is_barrier(let);
        scheduler->schedule.uses_regions |= let->has_region || let->op == OP_BEGIN_REGION;
        raises = raises || (cont->handler && let_may_raise(let));
    }
    if (raises && cont->handler)
        plans[cont->handler->index].needs_trap = true;
}

static void note_uses(Scheduler *scheduler, Atom *const *atoms, uint32_t count, Cont *cont)
{
    for (uint32_t i = 0; i < count; i++) {
        if (atoms[i]->form != ATOM_VAR)
            continue;
        Cont **user = &scheduler->users[atoms[i]->id];
        *user = *user && *user != cont ? flow_common_dominator(*user, cont) : cont;
        scheduler->schedule.use_counts[atoms[i]->id]++;
    }
}

/* `barriers` is the count just after the let. */
static Cont *sink(const Scheduler *scheduler, const Let *let, Cont *home, uint32_t barriers)
{
    bool allocates = let_allocates(let) && !let->has_region;
    if (!allocates && op_info[let->op].effect != EFFECT_PURE)
        return home;
    const Plan *plans = scheduler->schedule.plans;
    bool crosses_barriers = allocates && !scheduler->is_irreducible;
    Cont *place = scheduler->users[let->results[0]->id];
    for (int tries = 0; place != home && tries < MAX_CANDIDATES; tries++, place = place->idom) {
        const Plan *plan = &plans[place->index];
        if (place->handler == home->handler && plan->headers == plans[home->index].headers &&
            (crosses_barriers || plan->barriers_before == barriers))
            return place;
    }
    return home;
}

static void place_lets(Scheduler *scheduler, Cont *cont, Lets *stack)
{
    Plan *plans = scheduler->schedule.plans;
    note_uses(scheduler, cont->exit.args, cont->exit.arg_count, cont);
    for (const Let *let = cont->first; let; let = let->next)
        vec_push(scheduler->arena, stack, let);
    uint32_t barriers = plans[cont->index].barriers_after;
    while (stack->count > 0) {
        const Let *let = vec_pop(stack);
        if (op_info[let->op].effect <= EFFECT_READ && !scheduler->users[let->results[0]->id])
            continue;
        Cont *place = sink(scheduler, let, cont, barriers);
        vec_push(scheduler->arena, &plans[place->index].lets, let);
        note_uses(scheduler, let->args, let->arg_count, place);
        barriers -= is_barrier(let);
    }
}

Schedule schedule_body(Arena *arena, const Body *body, const Options *options)
{
    Scheduler scheduler = {
        .arena = arena,
        .schedule = { ARENA_ARRAY(arena, Plan, body->conts.count),
                      ARENA_ARRAY(arena, uint32_t, body->var_count), false },
        .users = ARENA_ARRAY(arena, Cont *, body->var_count),
    };
    for (uint32_t i = 0; i < body->conts.count; i++)
        survey(&scheduler, body->conts.items[i], options);
    Lets stack = { 0 };
    for (uint32_t i = body->conts.count; i-- > 0;) {
        /* Catching frees local blocks, and only the trap knows how many. */
        scheduler.schedule.plans[i].needs_trap |= scheduler.schedule.uses_regions;
        place_lets(&scheduler, body->conts.items[i], &stack);
    }
    return scheduler.schedule;
}
