#include "compiler/inlining/trial.h"

#include "compiler/cps/fact.h"
#include "compiler/inlining/copy.h"
#include "compiler/inlining/cost.h"

#include <string.h>

static bool is_fresh(const Atom *atom)
{
    return atom->form == ATOM_VAR && atom->def != NULL && let_allocates(atom->def);
}

/* How much an argument is likely to unlock: 0 for nothing. */
static int interest(Unit *unit, const Code *callee, uint32_t index, Atom *arg)
{
    bool is_called = index < 64 && (callee->summary.called_params >> index & 1);
    bool is_tested = index < 64 && (callee->summary.tested_params >> index & 1);
    if (is_called && fact_has_function(unit, fact_of(unit, arg)))
        return 4;
    if (is_fresh(arg))
        return 3;
    if (is_tested && atom_shape(unit, arg) != SHAPE_ANY)
        return 2;
    return arg->form != ATOM_VAR || arg->fact != NULL;
}

typedef struct {
    uint32_t first_var;
    uint32_t *uses; /* of the trial's own variables */
    Atom **inputs;  /* the closure and the arguments; set to NULL once one is seen to be kept */
    uint32_t input_count;
} Residue;

static void count_uses(Residue *residue, Atom *const *atoms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (atoms[i]->form == ATOM_VAR && atoms[i]->id >= residue->first_var)
            residue->uses[atoms[i]->id - residue->first_var]++;
}

static void drop_let(Residue *residue, const Let *let, CallEvidence *evidence)
{
    evidence->removed[SAVING_ALLOCATIONS] += let_allocates(let);
    for (uint32_t i = 0; i < let_use_count(let); i++) {
        const Atom *arg = let->args[i];
        if (arg->form == ATOM_VAR && arg->id >= residue->first_var &&
            --residue->uses[arg->id - residue->first_var] == 0 && arg->def != NULL &&
            let_is_removable(arg->def))
            drop_let(residue, arg->def, evidence);
    }
}

static bool is_dead(const Residue *residue, const Let *let)
{
    return let_is_removable(let) && residue->uses[let->results[0]->id - residue->first_var] == 0;
}

/* An allocation made for this call goes if the copy only reads its fields. */
static void keep_inputs(Residue *residue, Atom *const *atoms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < residue->input_count; k++)
            if (residue->inputs[k] == atoms[i])
                residue->inputs[k] = NULL;
}

static void measure(Builder *builder, uint32_t first_cont, Residue *residue, CallEvidence *evidence)
{
    Cont *const *conts = builder->body->conts.items + first_cont;
    uint32_t count = builder->body->conts.count - first_cont;
    residue->uses =
        ARENA_ARRAY(builder->arena, uint32_t, builder->body->var_count - residue->first_var);
    for (uint32_t c = 0; c < count; c++) {
        for (const Let *let = conts[c]->first; let != NULL; let = let->next)
            count_uses(residue, let->args, let_use_count(let));
        count_uses(residue, conts[c]->exit.args, conts[c]->exit.arg_count);
    }
    VEC(const Let *) unused = { 0 };
    for (uint32_t c = 0; c < count; c++)
        for (const Let *let = conts[c]->first; let != NULL; let = let->next)
            if (is_dead(residue, let))
                vec_push(builder->arena, &unused, let);
    for (uint32_t i = 0; i < unused.count; i++)
        drop_let(residue, unused.items[i], evidence);

    for (uint32_t c = 0; c < count; c++) {
        for (const Let *let = conts[c]->first; let != NULL; let = let->next) {
            if (is_dead(residue, let))
                continue;
            evidence->size_after += cost_of_let(let);
            bool only_touches = let->op == OP_MUTABLE_FIELD || let->op == OP_SET_FIELD;
            keep_inputs(residue, let->args + only_touches, let->arg_count - only_touches);
        }
        evidence->size_after += cost_of_exit(&conts[c]->exit);
        keep_inputs(residue, conts[c]->exit.args, conts[c]->exit.arg_count);
    }
    for (uint32_t k = 0; k < residue->input_count; k++)
        evidence->removed[SAVING_ALLOCATIONS] +=
            residue->inputs[k] != NULL && is_fresh(residue->inputs[k]);
}

static Atom **write_call(Inliner *inliner, const Copy *copy, const Call *call)
{
    (void)copy;
    return inliner_call(inliner, call);
}

static void copy_and_measure(Inliner *inliner, const Call *call, const Body *source,
                             CallEvidence *evidence)
{
    Builder *builder = inliner->builder;
    Body *body = builder->body;
    uint32_t first_cont = body->conts.count;
    Residue residue = { .first_var = body->var_count, .input_count = call->arg_count + 1 };
    residue.inputs = ARENA_ARRAY(builder->arena, Atom *, residue.input_count);
    for (uint32_t i = 0; i < residue.input_count; i++)
        residue.inputs[i] = i == 0 ? call->closure : call->args[i - 1];

    Builder saved = *builder;
    builder->allocations = NULL;
    builder->handler = NULL;
    memset(builder->folded, 0, sizeof builder->folded);
    Cont *start = builder_cont(builder, 0);
    start->idom = builder->current;
    start->is_handler = true; /* entered with no jump to merge with */
    builder_enter(builder, start);

    inliner->in_trial = true;
    copy_body(inliner, &(Copy){ .source = source,
                                .closure = call->closure,
                                .args = call->args,
                                .region = call->region,
                                .via = call->origin,
                                .write_call = write_call });
    inliner->in_trial = false;
    for (int i = 0; i < SAVING_COUNT; i++)
        evidence->removed[i] += builder->folded[i];
    measure(builder, first_cont, &residue, evidence);

    /* The table may have been resized, and what the trial added to it dominates nothing. */
    saved.known.entries = builder->known.entries;
    *builder = saved;
    body->conts.count = first_cont;
    body->var_count = residue.first_var;
}

/* A caller that is handed a fresh block or box usually takes it apart at once. */
static bool returns_fresh(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Exit *exit = &body->conts.items[c]->exit;
        if (exit->kind == EXIT_RETURN && exit->arg_count == 1 && is_fresh(exit->args[0]))
            return true;
    }
    return false;
}

void trial_run(Inliner *inliner, const Call *call, Code *callee, CallEvidence *evidence)
{
    Unit *unit = inliner->builder->unit;
    const Body *source = code_body(unit, callee);
    int best = callee->summary.uses_closure && is_fresh(call->closure);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        int level = interest(unit, callee, i, call->args[i]);
        if (level > best) {
            best = level;
            evidence->earned_by = source->params[i]->name;
        }
    }
    evidence->speculated = true;
    evidence->removed[SAVING_CALLS] = 1;
    evidence->removed[SAVING_ALLOCATIONS] = !call->is_tail && returns_fresh(source);
    if (best > 0)
        copy_and_measure(inliner, call, source, evidence);
    else
        evidence->size_after = callee->summary.size;
}
