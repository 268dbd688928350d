/* A loop's last number or tuple is often needed in a box after it. A box of its own for that use
 * leaves the one in the loop free to be unboxed. A number has no identity, so it can always have
 * one; a block only if no execution needs both. */
#include "compiler/cps/flow.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

static const Cont *innermost_loop(const Cont *cont)
{
    return cont->is_loop_header ? cont : cont->loop;
}

static bool is_after_loop(const Use *use, const Cont *home)
{
    const Cont *outer = innermost_loop(use->cont);
    return use->cont->loop_depth < home->loop_depth && (outer == NULL || flow_in_loop(home, outer));
}

static bool only_goes_round(const Use *uses, const Cont *home)
{
    bool goes_round = false;
    for (const Use *use = uses; use != NULL; use = use->next) {
        if (is_after_loop(use, home))
            continue;
        if (use->let != NULL || use->cont->exit.kind != EXIT_JUMP)
            return false;
        goes_round = true;
    }
    return goes_round;
}

static bool is_back_edge(const Use *use, const Cont *home)
{
    const Exit *exit = &use->cont->exit;
    return use->let == NULL && exit->kind == EXIT_JUMP && exit->targets[0]->is_loop_header &&
           flow_in_loop(home, exit->targets[0]);
}

/* A block that holds its predecessor, as a list's cell does, is never unboxed. */
static bool holds(const Let *block, const Atom *previous)
{
    for (uint32_t i = 0; i < block->arg_count; i++)
        if (block->args[i] == previous)
            return true;
    return false;
}

/* The one place, outside the loops that a block goes round, where it is otherwise used; or NULL.
 * After a back edge its variable is bound anew before any use, so the two ways exclude each other.
 */
static const Cont *only_way_out(const Let *block, const Use *uses, const Cont *home)
{
    const Cont *way_out = NULL;
    uint32_t outermost = 0;
    for (const Use *use = uses; use != NULL; use = use->next) {
        if (is_back_edge(use, home)) {
            if (holds(block, use->cont->exit.targets[0]->params[use->operand]))
                return NULL;
            uint32_t depth = use->cont->exit.targets[0]->loop_depth;
            outermost = outermost == 0 || depth < outermost ? depth : outermost;
        } else if (!is_after_loop(use, home) || (way_out != NULL && way_out != use->cont)) {
            return NULL;
        } else {
            way_out = use->cont;
        }
    }
    return way_out != NULL && way_out->loop_depth < outermost ? way_out : NULL;
}

/* Serves the uses after the loop, or those in `only` unless that is NULL. */
static bool rebox(Arena *arena, Body *body, const Let *box, const Use *uses, const Cont *home,
                  const Cont *only)
{
    const Cont *served = NULL;
    Let *copy = NULL;
    for (const Use *use = uses; use != NULL; use = use->next) {
        if (only != NULL ? use->cont != only : !is_after_loop(use, home))
            continue;
        if (use->cont != served) {
            served = use->cont;
            copy = let_clone(arena, box);
            let_bind(copy, 0, body_new_var_like(arena, body, box->results[0]));
            cont_insert(use->cont, NULL, copy);
        }
        (use->let != NULL ? use->let->args : use->cont->exit.args)[use->operand] = copy->results[0];
    }
    return copy != NULL;
}

bool rebox_after_loops(Unit *unit, Arena *arena, Code *code, Body *body)
{
    (void)unit;
    (void)code;
    Uses uses = { 0 };
    uint32_t var_count = body->var_count;
    bool changed = false;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        const Cont *cont = body->conts.items[c];
        for (const Let *let = cont->first; cont->loop_depth > 0 && let != NULL; let = let->next) {
            bool is_block = let->op == OP_MAKE_BLOCK && !let->is_mutable;
            if ((let->op != OP_BOX && !is_block) || let->has_region ||
                let->results[0]->id >= var_count)
                continue;
            if (uses.first == NULL)
                uses = uses_find(arena, body);
            const Use *first = uses.first[let->results[0]->id];
            const Cont *way_out = is_block ? only_way_out(let, first, cont) : NULL;
            if (is_block ? way_out != NULL : only_goes_round(first, cont))
                changed |= rebox(arena, body, let, first, cont, way_out);
        }
    }
    return changed;
}
