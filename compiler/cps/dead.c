#include "compiler/cps/dead.h"

#include "compiler/cps/rewrite.h"

static Atom *sole_argument(const Substitution *substitution, const Cont *cont, uint32_t index)
{
    Atom *sole = NULL;
    for (uint32_t p = 0; p < cont->preds.count; p++) {
        Atom *arg = substitution_find(substitution, cont->preds.items[p]->exit.args[index]);
        if (arg == cont->params[index] || arg == sole)
            continue;
        if (sole != NULL)
            return NULL;
        sole = arg;
    }
    return sole;
}

bool body_forward_params(Arena *arena, Body *body)
{
    Substitution substitution = substitution_new(arena, body);
    bool used = false;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t c = 0; c < body->conts.count; c++) {
            const Cont *cont = body->conts.items[c];
            for (uint32_t i = 0; !cont->is_handler && i < cont->param_count; i++) {
                if (substitution.by_id[cont->params[i]->id] != NULL)
                    continue;
                Atom *sole = sole_argument(&substitution, cont, i);
                if (sole == NULL)
                    continue;
                substitution_add(&substitution, cont->params[i], sole);
                changed = true;
                used |= cont->is_loop_header || cont->preds.count == 1;
            }
        }
    }
    substitution_apply(&substitution, body);
    return used;
}

typedef struct {
    const Cont *cont; /* of which the variable is a parameter, or NULL */
    uint32_t index;
    bool is_live;
} VarState;

typedef struct {
    VarState *vars;
    const Atom **work;
    uint32_t pending;
} Marker;

static void mark(Marker *marker, Atom *const *uses, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Atom *use = uses[i];
        if (use->form == ATOM_VAR && !marker->vars[use->id].is_live) {
            marker->vars[use->id].is_live = true;
            marker->work[marker->pending++] = use;
        }
    }
}

static void mark_roots(Marker *marker, const Cont *cont)
{
    for (uint32_t i = 0; i < cont->param_count; i++) {
        marker->vars[cont->params[i]->id].cont = cont;
        marker->vars[cont->params[i]->id].index = i;
    }
    if (cont->is_handler)
        mark(marker, cont->params, 1);
    for (const Let *let = cont->first; let != NULL; let = let->next)
        if (!let_is_removable(let) && let->op != OP_END_REGION)
            mark(marker, let->args, let_use_count(let));
    if (cont->exit.kind != EXIT_JUMP)
        mark(marker, cont->exit.args, cont->exit.arg_count);
}

static bool is_needed(const Marker *marker, const Let *let)
{
    if (let->op == OP_END_REGION)
        return marker->vars[let->args[0]->id].is_live;
    return !let_is_removable(let) || marker->vars[let->results[0]->id].is_live;
}

static uint32_t keep_live(const Marker *marker, Atom **atoms, const Cont *cont)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cont->param_count; i++)
        if (marker->vars[cont->params[i]->id].is_live)
            atoms[kept++] = atoms[i];
    return kept;
}

void body_remove_dead(Arena *arena, Body *body)
{
    ArenaMark start = arena_mark(arena);
    const Conts *conts = &body->conts;
    Marker marker = { ARENA_ARRAY(arena, VarState, body->var_count),
                      ARENA_ARRAY(arena, const Atom *, body->var_count), 0 };
    for (uint32_t c = 0; c < conts->count; c++)
        mark_roots(&marker, conts->items[c]);
    while (marker.pending > 0) {
        const Atom *var = marker.work[--marker.pending];
        const VarState *state = &marker.vars[var->id];
        if (var->def != NULL)
            mark(&marker, var->def->args, let_use_count(var->def));
        for (uint32_t p = 0; state->cont != NULL && p < state->cont->preds.count; p++)
            mark(&marker, &state->cont->preds.items[p]->exit.args[state->index], 1);
    }
    for (uint32_t c = 0; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        for (Let *let = cont->first, *previous = NULL; let != NULL; let = let->next) {
            if (is_needed(&marker, let))
                previous = let;
            else
                cont_remove(cont, previous, let);
        }
        if (cont->exit.kind == EXIT_JUMP)
            cont->exit.arg_count = keep_live(&marker, cont->exit.args, cont->exit.targets[0]);
    }
    for (uint32_t c = 0; c < conts->count; c++)
        conts->items[c]->param_count = keep_live(&marker, conts->items[c]->params, conts->items[c]);
    arena_rewind(arena, start);
}
