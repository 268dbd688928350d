#include "compiler/cps/term.h"

#include "compiler/cps/unit.h"

bool let_is_removable(const Let *let)
{
    if (let->op == OP_C_CALL)
        return let->foreign->is_pure;
    return op_info[let->op].effect <= EFFECT_READ;
}

bool let_may_raise(const Let *let)
{
    if (let->op == OP_C_CALL)
        return let->foreign->may_allocate;
    return op_info[let->op].effect == EFFECT_ANY || (let_allocates(let) && !let->has_region);
}

AllocEvidence let_describe_allocation(const Let *let)
{
    static const AllocEvidence boxes[] = {
        [BOX_FLOAT] = { "float", 2 },
        [BOX_INT32] = { "int32", 3 },
        [BOX_INT64] = { "int64", 3 },
        [BOX_NATIVEINT] = { "nativeint", 3 },
    };
    if (let->op == OP_BOX)
        return boxes[let->imm];
    if (let->op == OP_MAKE_BLOCK)
        return (AllocEvidence){ "block", let->arg_count + 1 };
    uint32_t words = let->arg_count;
    for (uint32_t i = 0; i < let->group->function_count; i++) {
        const Code *function = let->group->functions[i];
        words += function == NULL || function->param_count > 1 ? 4 : 3;
    }
    return (AllocEvidence){ "closure", words };
}

Body *body_new(Arena *arena, uint32_t param_count)
{
    Body *body = ARENA_NEW(arena, Body);
    body->closure = body_new_var(arena, body, KIND_VALUE);
    body->region = body_new_var(arena, body, KIND_REGION);
    body->param_count = param_count;
    body->params = ARENA_ARRAY(arena, Atom *, param_count);
    body_new_cont(arena, body, 0, NULL);
    return body;
}

Atom *body_new_var(Arena *arena, Body *body, Kind kind)
{
    Atom *var = ARENA_NEW(arena, Atom);
    var->kind = kind;
    var->id = body->var_count++;
    return var;
}

Atom *body_new_var_like(Arena *arena, Body *body, const Atom *model)
{
    Atom *var = body_new_var(arena, body, model->kind);
    var->is_cell = model->is_cell;
    var->shape = model->shape;
    var->fact = model->fact;
    var->name = model->name;
    return var;
}

Cont *body_new_cont(Arena *arena, Body *body, uint32_t param_count, Cont *handler)
{
    Cont *cont = arena_alloc(arena, sizeof(Cont) + param_count * sizeof(Atom *));
    cont->param_count = param_count;
    cont->params = (Atom **)(cont + 1);
    cont->handler = handler;
    cont->index = body->conts.count;
    vec_push(arena, &body->conts, cont);
    return cont;
}

Let *let_clone(Arena *arena, const Let *model)
{
    uint32_t uses = let_use_count(model);
    Let *let = arena_alloc(arena, sizeof(Let) + (uses + model->result_count) * sizeof(Atom *));
    *let = *model;
    let->next = NULL;
    let->args = (Atom **)(let + 1);
    let->results = let->args + uses;
    for (uint32_t i = 0; i < uses; i++)
        let->args[i] = model->args[i];
    return let;
}

Let *let_new(Arena *arena, Op op, int64_t imm, Atom *const *args, uint32_t count, Atom *result)
{
    Let model = { .op = op, .imm = imm, .args = (Atom **)args, .arg_count = count };
    model.result_count = result != NULL;
    Let *let = let_clone(arena, &model);
    if (result != NULL)
        let_bind(let, 0, result);
    return let;
}

void let_bind(Let *let, uint32_t index, Atom *result)
{
    let->results[index] = result;
    result->def = let;
}

void cont_insert(Cont *cont, Let *previous, Let *let)
{
    Let **link = previous == NULL ? &cont->first : &previous->next;
    let->next = *link;
    *link = let;
    if (let->next == NULL)
        cont->last = let;
}

void cont_remove(Cont *cont, Let *previous, Let *let)
{
    *(previous == NULL ? &cont->first : &previous->next) = let->next;
    if (let->next == NULL)
        cont->last = previous;
}

void cont_set_jump(Arena *arena, Cont *cont, Cont *target, Atom *const *args)
{
    Exit *exit = &cont->exit;
    exit->kind = EXIT_JUMP;
    exit->arg_count = target->param_count;
    exit->args = ARENA_ARRAY(arena, Atom *, exit->arg_count);
    for (uint32_t i = 0; i < exit->arg_count; i++)
        exit->args[i] = args[i];
    exit->target_count = 1;
    exit->targets = ARENA_NEW(arena, Cont *);
    exit->targets[0] = target;
}

void cont_set_if(Arena *arena, Cont *cont, Atom *condition, Cont *then, Cont *otherwise)
{
    Exit *exit = &cont->exit;
    exit->kind = EXIT_IF;
    exit->arg_count = 1;
    exit->args = arena_copy(arena, &condition, sizeof condition);
    exit->target_count = 2;
    exit->targets = arena_copy(arena, (Cont *[]){ then, otherwise }, 2 * sizeof(Cont *));
}

typedef struct {
    Arena *arena;
    Body *body;
    Atom **vars;
} Cloner;

static Atom *clone_binder(Cloner *cloner, const Atom *var)
{
    return cloner->vars[var->id] = body_new_var_like(cloner->arena, cloner->body, var);
}

static void clone_uses(const Cloner *cloner, Atom **uses, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (uses[i]->form == ATOM_VAR)
            uses[i] = cloner->vars[uses[i]->id];
}

static Cont *clone_of(const Cloner *cloner, const Cont *cont)
{
    return cont == NULL ? NULL : cloner->body->conts.items[cont->index];
}

static Cont **clone_conts(const Cloner *cloner, Cont *const *conts, uint32_t count)
{
    Cont **clones = ARENA_ARRAY(cloner->arena, Cont *, count);
    for (uint32_t i = 0; i < count; i++)
        clones[i] = clone_of(cloner, conts[i]);
    return clones;
}

static void clone_cont(Cloner *cloner, const Cont *model, Cont *cont)
{
    Arena *arena = cloner->arena;
    *cont = *model;
    cont->first = cont->last = NULL;
    cont->params = ARENA_ARRAY(arena, Atom *, model->param_count);
    for (uint32_t i = 0; i < model->param_count; i++)
        cont->params[i] = clone_binder(cloner, model->params[i]);
    for (const Let *old = model->first; old != NULL; old = old->next) {
        Let *let = let_clone(arena, old);
        clone_uses(cloner, let->args, let_use_count(let));
        for (uint32_t i = 0; i < old->result_count; i++)
            let_bind(let, i, clone_binder(cloner, old->results[i]));
        cont_insert(cont, cont->last, let);
    }
    Exit *exit = &cont->exit;
    exit->args = ARENA_ARRAY(arena, Atom *, exit->arg_count);
    for (uint32_t i = 0; i < exit->arg_count; i++)
        exit->args[i] = model->exit.args[i];
    clone_uses(cloner, exit->args, exit->arg_count);
    exit->targets = clone_conts(cloner, exit->targets, exit->target_count);
    cont->preds.items = clone_conts(cloner, model->preds.items, model->preds.count);
    cont->preds.capacity = cont->preds.count;
    cont->handler = clone_of(cloner, model->handler);
    cont->loop = clone_of(cloner, model->loop);
    cont->idom = clone_of(cloner, model->idom);
    cont->skip = clone_of(cloner, model->skip);
}

Body *body_clone(Arena *arena, Arena *scratch, const Body *body)
{
    Body *clone = ARENA_NEW(arena, Body);
    Cloner cloner = { arena, clone, ARENA_ARRAY(scratch, Atom *, body->var_count) };
    clone->closure = clone_binder(&cloner, body->closure);
    clone->region = clone_binder(&cloner, body->region);
    clone->param_count = body->param_count;
    clone->params = ARENA_ARRAY(arena, Atom *, body->param_count);
    for (uint32_t i = 0; i < body->param_count; i++)
        clone->params[i] = clone_binder(&cloner, body->params[i]);

    uint32_t count = body->conts.count;
    Cont *conts = ARENA_ARRAY(arena, Cont, count);
    clone->conts = (Conts){ ARENA_ARRAY(arena, Cont *, count), count, count };
    for (uint32_t i = 0; i < count; i++)
        clone->conts.items[i] = &conts[i];
    for (uint32_t i = 0; i < count; i++)
        clone_cont(&cloner, body->conts.items[i], &conts[i]);
    return clone;
}
