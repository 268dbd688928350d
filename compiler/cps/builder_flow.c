/* The builder's continuations and exits. Until a continuation is entered, its `idom` is the
 * common dominator of the edges seen so far, and NULL means that nothing reaches it. */
#include "compiler/cps/builder.h"
#include "compiler/cps/cases.h"
#include "compiler/cps/fact.h"
#include "compiler/cps/flow.h"

Cont *builder_cont(Builder *builder, uint32_t param_count)
{
    return body_new_cont(builder->arena, builder->body, param_count, builder->handler);
}

Cont *builder_handler(Builder *builder)
{
    Cont *handler = builder_cont(builder, 1);
    handler->params[0] = builder_var(builder, KIND_VALUE, NULL, NULL);
    return handler;
}

static bool is_entered(const Cont *cont)
{
    return cont->skip != NULL;
}

static void open_cont(Builder *builder, Cont *cont)
{
    flow_set_idom(cont, cont->idom);
    builder->current = cont;
    Cont *handler = cont->handler;
    if (handler != NULL && !is_entered(handler)) {
        handler->is_handler = true;
        handler->idom = flow_common_dominator(handler->idom, cont->idom);
    }
}

static void assume_branch(Builder *builder, const Cont *cont, const Exit *exit)
{
    uint32_t arm = cont->arm;
    CHECK(exit->targets[arm] == cont);
    Atom *value = unit_int(builder->unit, exit->kind == EXIT_IF ? arm == 0 : exit->low + arm);
    known_assume(&builder->known, builder->unit, cont, exit->args[0], value);
}

/* What every jump agrees on: the atom itself, or else its fact and shape. */
static Atom *join_param(Builder *builder, const Cont *cont, uint32_t index)
{
    Unit *unit = builder->unit;
    Atom *param = cont->params[index];
    Atom *first = cont->preds.items[0]->exit.args[index];
    ShapeKind shape = atom_shape(unit, first);
    int tag = atom_tag(unit, first);
    bool same = true;
    for (uint32_t p = 1; p < cont->preds.count; p++) {
        Atom *arg = cont->preds.items[p]->exit.args[index];
        same &= arg == first;
        if (shape != SHAPE_ANY && atom_shape(unit, arg) != shape)
            shape = SHAPE_ANY;
        if (tag >= 0 && atom_tag(unit, arg) != tag)
            tag = -1;
    }
    if (same)
        return first;
    if (param->shape == NULL && shape != SHAPE_TUPLE && shape != SHAPE_FLOAT_RECORD)
        param->shape = shape_scalar(shape);
    const Fact *fact = tag >= 0 ? fact_of(unit, first) : NULL;
    for (uint32_t p = 1; fact != NULL && p < cont->preds.count; p++)
        fact = fact_join(unit, fact, fact_of(unit, cont->preds.items[p]->exit.args[index]));
    if (fact != NULL)
        param->fact = fact;
    return param;
}

Atom **builder_enter(Builder *builder, Cont *cont)
{
    builder->current = NULL;
    builder->handler = cont->handler;
    if (cont->idom == NULL)
        return NULL;
    if (cont->is_handler) {
        open_cont(builder, cont);
        return cont->params;
    }
    Cont *pred = cont->preds.items[0];
    bool is_sole = cont->preds.count == 1;
    if (is_sole && pred->exit.kind == EXIT_JUMP && pred->handler == cont->handler) {
        Atom **args = pred->exit.args;
        pred->exit = (Exit){ 0 };
        builder->current = pred;
        return args;
    }
    open_cont(builder, cont);
    if (is_sole && pred->exit.kind != EXIT_JUMP)
        assume_branch(builder, cont, &pred->exit);
    /* The edges of one exit are adjacent. An arm with one case has just learnt its value. */
    if (is_sole ? pred->exit.kind == EXIT_IF : pred == vec_last(&cont->preds))
        cases_learn(builder, &pred->exit);
    Atom **values = ARENA_ARRAY(builder->arena, Atom *, cont->param_count);
    for (uint32_t i = 0; i < cont->param_count; i++)
        values[i] = join_param(builder, cont, i);
    return values;
}

Atom **builder_enter_loop(Builder *builder, Cont *cont)
{
    builder->current = NULL;
    builder->handler = cont->handler;
    if (cont->idom == NULL)
        return NULL;
    open_cont(builder, cont);
    known_forget_memory(&builder->known);
    return cont->params;
}

static void add_edge(Builder *builder, Cont *target)
{
    vec_push(builder->arena, &target->preds, builder->current);
    if (!is_entered(target))
        target->idom = flow_common_dominator(target->idom, builder->current);
}

static Exit *write_exit(Builder *builder, ExitKind kind, Atom *const *args, uint32_t arg_count,
                        Cont *const *targets, uint32_t target_count)
{
    Exit *exit = &builder->current->exit;
    *exit = (Exit){
        .kind = kind,
        .arg_count = arg_count,
        .target_count = target_count,
        .args = ARENA_ARRAY(builder->arena, Atom *, arg_count),
        .targets = ARENA_ARRAY(builder->arena, Cont *, target_count),
        .loc = builder->loc,
        .origin = builder->origin,
    };
    for (uint32_t i = 0; i < arg_count; i++)
        exit->args[i] = args[i];
    for (uint32_t i = 0; i < target_count; i++) {
        targets[i]->arm = i;
        add_edge(builder, exit->targets[i] = targets[i]);
    }
    builder->current = NULL;
    return exit;
}

void builder_jump(Builder *builder, Cont *target, Atom *const *args)
{
    if (builder->current != NULL)
        write_exit(builder, EXIT_JUMP, args, target->param_count, &target, 1);
}

static void take_branch(Builder *builder, Cont *target)
{
    builder->folded[SAVING_BRANCHES]++;
    write_exit(builder, EXIT_JUMP, NULL, 0, &target, 1);
}

static bool is_boolean(const Atom *atom)
{
    Range range = atom_range(atom);
    return range.low == 0 && range.high == 1 && atom->kind == KIND_VALUE;
}

void builder_if(Builder *builder, Atom *condition, Cont *then, Cont *otherwise)
{
    if (builder->current == NULL)
        return;
    Atom *no = unit_int(builder->unit, 0);
    const Let *test = atom_def(condition, OP_COMPARE);
    if (test != NULL && test->imm <= COND_NE && test->args[1] == no && is_boolean(test->args[0])) {
        bool negates = test->imm == COND_EQ;
        builder_if(builder, test->args[0], negates ? otherwise : then, negates ? then : otherwise);
        return;
    }
    condition = known_resolve(&builder->known, builder->current, condition);
    if (condition->form != ATOM_VAR || then == otherwise)
        take_branch(builder, condition == no ? otherwise : then);
    else
        write_exit(builder, EXIT_IF, &condition, 1, (Cont *[]){ then, otherwise }, 2);
}

/* The cases that are ruled out go to a target that is needed anyway. */
static void write_switch(Builder *builder, Atom *scrutinee, int64_t low, Cont *const *targets,
                         uint32_t count)
{
    uint32_t first = 0;
    while (first + 1 < count && !cases_allow(builder, scrutinee, low + first))
        first++;
    Cont **open = ARENA_ARRAY(builder->arena, Cont *, count);
    bool branches = false;
    for (uint32_t i = 0; i < count; i++) {
        open[i] = targets[cases_allow(builder, scrutinee, low + i) ? i : first];
        branches |= open[i] != targets[first];
    }
    if (branches)
        write_exit(builder, EXIT_SWITCH, &scrutinee, 1, open, count)->low = low;
    else
        take_branch(builder, targets[first]);
}

void builder_switch(Builder *builder, Atom *scrutinee, int64_t low, Cont *const *targets,
                    uint32_t count)
{
    if (builder->current == NULL)
        return;
    scrutinee = known_resolve(&builder->known, builder->current, scrutinee);
    if (scrutinee->form == ATOM_VAR) {
        write_switch(builder, scrutinee, low, targets, count);
        return;
    }
    uint64_t arm = (uint64_t)(scrutinee->word >> 1) - (uint64_t)low;
    if (scrutinee->form == ATOM_WORD && arm < count)
        take_branch(builder, targets[arm]);
    else
        builder_end(builder, EXIT_UNREACHABLE);
}

void builder_return(Builder *builder, Atom *const *results, uint32_t count)
{
    if (builder->current != NULL)
        write_exit(builder, EXIT_RETURN, results, count, NULL, 0);
}

void builder_raise(Builder *builder, Atom *exception, RaiseKind kind)
{
    if (builder->current != NULL)
        write_exit(builder, EXIT_RAISE, &exception, 1, NULL, 0)->raise_kind = kind;
}

void builder_end(Builder *builder, ExitKind kind)
{
    if (builder->current != NULL)
        write_exit(builder, kind, NULL, 0, NULL, 0);
}
