/* A loop's last number is often needed in a box after it. A box of its own for that use, which a
 * number can have since it has no identity, leaves the one in the loop free to be unboxed. */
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

static bool rebox(Arena *arena, Body *body, const Let *box, const Use *uses, const Cont *home)
{
    const Cont *served = NULL;
    Let *copy = NULL;
    for (const Use *use = uses; use != NULL; use = use->next) {
        if (!is_after_loop(use, home))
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
            if (let->op != OP_BOX || let->has_region || let->results[0]->id >= var_count)
                continue;
            if (uses.first == NULL)
                uses = uses_find(arena, body);
            const Use *first = uses.first[let->results[0]->id];
            if (only_goes_round(first, cont))
                changed |= rebox(arena, body, let, first, cont);
        }
    }
    return changed;
}
