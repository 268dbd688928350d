/* An allocation gets a region of its own, which ends after its last use or on every way out of
 * the code that it dominates. So a loop frees it on each iteration, and a tail call stays one.
 * Recursive functions are left alone: their frames would hold what the collector frees early. */
#include "compiler/cps/flow.h"
#include "compiler/cps/rewrite.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

/* Each costs a walk over the body. */
enum { MAX_ALLOCATIONS = 8, MAX_WORDS = 64 };

typedef struct {
    Let *let;
    Cont *cont;
    Let *last_use; /* if all are in `cont` */
    Atom *region;
} Candidate;

static bool is_contained(const Uses *uses, const Atom *var);

static bool call_releases(const Use *use)
{
    const Summary *summary = &use->let->callee->summary;
    if (use->let->result_count == 0 || use->let->callee->state != CODE_DONE)
        return false;
    if (use->operand == 0)
        return !summary->retains_closure;
    return use->operand <= 64 && !(summary->retained_params >> (use->operand - 1) & 1);
}

static bool is_harmless(const Uses *uses, const Use *use)
{
    const Let *let = use->let;
    if (let == NULL)
        return false;
    if (let->op == OP_CALL)
        return call_releases(use);
    if (let->op == OP_SIBLING)
        return is_contained(uses, let->results[0]);
    if (let->op == OP_SET_FIELD || let->op == OP_ARRAY_SET)
        return use->operand == 0;
    return op_info[let->op].effect == EFFECT_PURE || op_info[let->op].effect == EFFECT_READ;
}

static bool is_contained(const Uses *uses, const Atom *var)
{
    for (const Use *use = uses->first[var->id]; use != NULL; use = use->next)
        if (!is_harmless(uses, use))
            return false;
    return true;
}

static Let *last_local_use(const Uses *uses, const Let *let, const Cont *cont)
{
    const Use *last = uses->first[let->results[0]->id];
    for (const Use *use = last; use != NULL; use = use->next)
        if (use->cont != cont || use->let->op == OP_SIBLING)
            return NULL;
    return last != NULL ? last->let : NULL;
}

static bool has_regions(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (let->has_region)
                return true;
    return false;
}

/* Regions nest, so among others a new one must lie where none is opened, closed or added to. */
static bool fits_between_regions(const Candidate *candidate)
{
    if (candidate->last_use == NULL)
        return false;
    for (const Let *let = candidate->let; let != candidate->last_use->next; let = let->next)
        if (let->has_region || let->op == OP_BEGIN_REGION || let->op == OP_END_REGION)
            return false;
    return true;
}

static void end_region(Cursor *cursor, Cont *cont, Let *previous, Atom *region)
{
    cursor_move(cursor, cont, previous);
    cursor_insert(cursor, let_new(cursor->arena, OP_END_REGION, 0, &region, 1, NULL));
}

static Let *let_before(const Cont *cont, const Let *let)
{
    Let *previous = NULL;
    for (Let *next = cont->first; next != let; next = next->next)
        previous = next;
    return previous;
}

/* A raise needs nothing: catching it restores the local stack. */
static void end_on_exits(Cursor *cursor, const Candidate *candidate)
{
    const Conts *conts = &cursor->body->conts;
    for (uint32_t c = candidate->cont->index; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        const Exit *exit = &cont->exit;
        if (!flow_dominates(candidate->cont, cont))
            continue;
        bool leaves =
            exit->kind == EXIT_JUMP && (exit->targets[0] == candidate->cont ||
                                        !flow_dominates(candidate->cont, exit->targets[0]));
        if (leaves || exit->kind == EXIT_RETURN)
            end_region(cursor, cont, cont->last, candidate->region);
        else if (exit->kind == EXIT_TAIL_CALL)
            end_region(cursor, cont, let_before(cont, cont->last), candidate->region);
    }
}

static void move_to_stack(Cursor *cursor, Candidate *candidate)
{
    Let *let = candidate->let;
    cursor_move(cursor, candidate->cont, let_before(candidate->cont, let));
    candidate->region = cursor_let(cursor, OP_BEGIN_REGION, 0, KIND_REGION, NULL, 0);
    Atom **args = ARENA_ARRAY(cursor->arena, Atom *, let->arg_count + 1);
    for (uint32_t i = 0; i < let->arg_count; i++)
        args[i] = let->args[i];
    args[let->arg_count] = candidate->region;
    let->args = args;
    let->has_region = true;
    let->is_demoted = true;
    if (candidate->last_use != NULL)
        end_region(cursor, candidate->cont, candidate->last_use, candidate->region);
    else
        end_on_exits(cursor, candidate);
}

static bool comes_before(const Let *let, const Let *other)
{
    while (let != NULL && let != other)
        let = let->next;
    return let != NULL;
}

/* A region that a later one outlives must stay open as long. */
static void nest(Candidate *outer, const Candidate *inner)
{
    if (outer->last_use == NULL || outer->cont != inner->cont ||
        !comes_before(inner->let, outer->last_use))
        return;
    if (inner->last_use == NULL || comes_before(outer->last_use, inner->last_use))
        outer->last_use = inner->last_use;
}

bool allocate_on_stack(Unit *unit, Arena *arena, Code *code, Body *body)
{
    if (code->summary.is_recursive || code->attributes.is_stub)
        return false;
    bool is_crowded = has_regions(body);
    Uses uses = { 0 };
    Candidate found[MAX_ALLOCATIONS];
    uint32_t count = 0;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (Let *let = cont->first; let != NULL && count < MAX_ALLOCATIONS; let = let->next) {
            if (!let_allocates(let) || let->has_region || let->arg_count > MAX_WORDS ||
                cont->is_cold)
                continue;
            if (uses.first == NULL)
                uses = uses_find(arena, body);
            if (!is_contained(&uses, let->results[0]))
                continue;
            found[count] = (Candidate){ let, cont, last_local_use(&uses, let, cont), NULL };
            count += !is_crowded || fits_between_regions(&found[count]);
        }
    }
    if (count == 0)
        return false;
    body_split_edges(arena, body);
    for (uint32_t i = count; i-- > 0;)
        for (uint32_t later = i + 1; later < count; later++)
            nest(&found[i], &found[later]);
    /* An end written later lands after the others at an exit, but before them at a use. */
    Cursor cursor = { .unit = unit, .arena = arena, .body = body };
    for (uint32_t i = count; i-- > 0;)
        if (found[i].last_use == NULL)
            move_to_stack(&cursor, &found[i]);
    for (uint32_t i = 0; i < count; i++)
        if (found[i].last_use != NULL)
            move_to_stack(&cursor, &found[i]);
    return true;
}
