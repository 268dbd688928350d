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

/* What a parameter is thought to be: NULL before any argument is seen, itself once two differ. */
static Atom *guess_param(Atom *const *guesses, const Cont *cont, uint32_t index)
{
    Atom *param = cont->params[index], *sole = NULL;
    for (uint32_t p = 0; p < cont->preds.count; p++) {
        Atom *arg = cont->preds.items[p]->exit.args[index];
        bool is_param = arg->form == ATOM_VAR && arg->def == NULL;
        Atom *value = is_param ? guesses[arg->id] : arg;
        if (value != NULL && sole != NULL && value != sole)
            return param;
        sole = value != NULL ? value : sole;
    }
    return sole;
}

/* In a loop with several entries, parameters can hand one value round among themselves without
 * any of them having a sole argument. Assuming the best finds those. */
static void forward_round_cycles(Arena *arena, const Body *body, Substitution *substitution)
{
    Atom **guesses = ARENA_ARRAY(arena, Atom *, body->var_count);
    guesses[body->closure->id] = body->closure;
    for (uint32_t i = 0; i < body->param_count; i++)
        guesses[body->params[i]->id] = body->params[i];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t c = 0; c < body->conts.count; c++) {
            const Cont *cont = body->conts.items[c];
            for (uint32_t i = 0; i < cont->param_count; i++) {
                Atom *param = cont->params[i], **guess = &guesses[param->id];
                if (*guess == param)
                    continue;
                Atom *next = cont->is_handler ? param : guess_param(guesses, cont, i);
                changed |= next != *guess;
                *guess = next;
                substitution_add(substitution, param, next != param ? next : NULL);
            }
        }
    }
}

static bool is_irreducible(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        if (body->conts.items[c]->is_irreducible)
            return true;
    return false;
}

bool body_forward_params(Arena *arena, Body *body)
{
    Substitution substitution = substitution_new(arena, body);
    if (is_irreducible(body))
        forward_round_cycles(arena, body, &substitution);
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
    uint32_t index;   /* among those parameters; one more, among the function's own */
    bool is_live;
} VarState;

typedef struct {
    VarState *vars;
    const Atom **work;
    uint32_t pending;
    const Code *code;
    VEC(Let *) self_calls; /* their arguments, like a jump's, live only if the parameters do */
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

static void mark_roots(Arena *arena, Marker *marker, const Cont *cont)
{
    for (uint32_t i = 0; i < cont->param_count; i++) {
        marker->vars[cont->params[i]->id].cont = cont;
        marker->vars[cont->params[i]->id].index = i;
    }
    if (cont->is_handler)
        mark(marker, cont->params, 1);
    for (Let *let = cont->first; let != NULL; let = let->next) {
        if (let->op == OP_CALL && let->callee == marker->code) {
            vec_push(arena, &marker->self_calls, let);
            mark(marker, let->args, 1);
            mark(marker, let->args + let->arg_count, let->has_region);
        } else if (!let_is_removable(let) && let->op != OP_END_REGION) {
            mark(marker, let->args, let_use_count(let));
        }
    }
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

static void propagate(Marker *marker)
{
    while (marker->pending > 0) {
        const Atom *var = marker->work[--marker->pending];
        const VarState *state = &marker->vars[var->id];
        if (var->def != NULL && let_is_removable(var->def))
            mark(marker, var->def->args, let_use_count(var->def));
        for (uint32_t p = 0; state->cont != NULL && p < state->cont->preds.count; p++)
            mark(marker, &state->cont->preds.items[p]->exit.args[state->index], 1);
        bool is_own_param = state->cont == NULL && state->index > 0;
        for (uint32_t i = 0; is_own_param && i < marker->self_calls.count; i++)
            mark(marker, &marker->self_calls.items[i]->args[state->index], 1);
    }
}

void body_remove_dead(Arena *arena, const Code *code, Body *body)
{
    ArenaMark start = arena_mark(arena);
    const Conts *conts = &body->conts;
    Marker marker = { .vars = ARENA_ARRAY(arena, VarState, body->var_count),
                      .work = ARENA_ARRAY(arena, const Atom *, body->var_count),
                      .code = code };
    for (uint32_t i = 0; i < body->param_count; i++)
        marker.vars[body->params[i]->id].index = i + 1;
    for (uint32_t c = 0; c < conts->count; c++)
        mark_roots(arena, &marker, conts->items[c]);
    propagate(&marker);
    for (uint32_t k = 0; k < marker.self_calls.count; k++)
        for (uint32_t i = 0; i < body->param_count; i++)
            if (!marker.vars[body->params[i]->id].is_live)
                marker.self_calls.items[k]->args[i + 1] = body->params[i];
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
