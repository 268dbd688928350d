#include "compiler/cps/rewrite.h"

#include "compiler/cps/flow.h"

Substitution substitution_new(Arena *arena, const Body *body)
{
    return (Substitution){ ARENA_ARRAY(arena, Atom *, body->var_count), body->var_count, true };
}

void substitution_add(Substitution *substitution, const Atom *var, Atom *replacement)
{
    substitution->by_id[var->id] = replacement;
    substitution->is_empty = false;
}

static Atom **link_of(const Substitution *substitution, const Atom *atom)
{
    if (atom->form != ATOM_VAR || atom->id >= substitution->count)
        return NULL;
    return substitution->by_id[atom->id] != NULL ? &substitution->by_id[atom->id] : NULL;
}

Atom *substitution_find(const Substitution *substitution, Atom *atom)
{
    Atom *end = atom;
    for (Atom **link; (link = link_of(substitution, end)) != NULL;)
        end = *link;
    while (atom != end) {
        Atom **link = link_of(substitution, atom);
        atom = *link;
        *link = end;
    }
    return end;
}

void substitution_apply(const Substitution *substitution, Body *body)
{
    if (substitution->is_empty)
        return;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (Let *let = cont->first; let != NULL; let = let->next)
            for (uint32_t i = 0; i < let_use_count(let); i++)
                let->args[i] = substitution_find(substitution, let->args[i]);
        for (uint32_t i = 0; i < cont->exit.arg_count; i++)
            cont->exit.args[i] = substitution_find(substitution, cont->exit.args[i]);
    }
}

static void count_uses(uint32_t *counts, Atom *const *uses, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (uses[i]->form == ATOM_VAR)
            counts[uses[i]->id]++;
}

uint32_t *body_count_uses(Arena *arena, const Body *body)
{
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, body->var_count);
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Cont *cont = body->conts.items[c];
        for (const Let *let = cont->first; let != NULL; let = let->next)
            count_uses(counts, let->args, let_use_count(let));
        count_uses(counts, cont->exit.args, cont->exit.arg_count);
    }
    return counts;
}

void body_split_edges(Arena *arena, Body *body)
{
    uint32_t count = body->conts.count;
    /* By target, the latest stub and the branch it serves: the arms of a switch share one. */
    Cont **stubs = ARENA_ARRAY(arena, Cont *, count);
    Cont **owners = ARENA_ARRAY(arena, Cont *, count);
    for (uint32_t c = 0; c < count; c++) {
        Cont *cont = body->conts.items[c];
        for (uint32_t t = 0; cont->exit.kind != EXIT_JUMP && t < cont->exit.target_count; t++) {
            Cont *target = cont->exit.targets[t];
            const Conts *preds = &target->preds;
            if (preds->items[0] == vec_last(preds))
                continue;
            if (owners[target->index] != cont) {
                owners[target->index] = cont;
                stubs[target->index] = body_new_cont(arena, body, 0, cont->handler);
                cont_set_jump(arena, stubs[target->index], target, NULL);
            }
            cont->exit.targets[t] = stubs[target->index];
        }
    }
    if (body->conts.count != count)
        flow_analyse(arena, body);
}

Cont *cont_split(Arena *arena, Body *body, Cont *cont, Let *previous, uint32_t param_count)
{
    Cont *rest = body_new_cont(arena, body, param_count, cont->handler);
    Let **link = previous == NULL ? &cont->first : &previous->next;
    rest->first = *link;
    rest->last = *link != NULL ? cont->last : NULL;
    rest->exit = cont->exit;
    *link = NULL;
    cont->last = previous;
    cont->exit = (Exit){ 0 };
    return rest;
}

static Atom **concatenate(Arena *arena, Atom *const *a, uint32_t a_count, Atom *const *b,
                          uint32_t b_count)
{
    Atom **both = ARENA_ARRAY(arena, Atom *, a_count + b_count);
    for (uint32_t i = 0; i < a_count + b_count; i++)
        both[i] = i < a_count ? a[i] : b[i - a_count];
    return both;
}

void cont_add_params(Arena *arena, Cont *cont, Atom *const *params, uint32_t count)
{
    cont->params = concatenate(arena, cont->params, cont->param_count, params, count);
    cont->param_count += count;
}

void exit_add_args(Arena *arena, Exit *exit, Atom *const *args, uint32_t count)
{
    exit->args = concatenate(arena, exit->args, exit->arg_count, args, count);
    exit->arg_count += count;
}
