#include "compiler/cps/flow.h"

#include "compiler/cps/unit.h"

static const uint32_t UNVISITED = UINT32_MAX;

void flow_set_idom(Cont *cont, Cont *idom)
{
    cont->idom = idom;
    if (idom == NULL) {
        cont->skip = cont;
        cont->dominator_depth = 0;
        return;
    }
    /* Skew-binary jumps: two equal strides in a row make one of twice the length. */
    Cont *far = idom->skip;
    bool doubles = idom->dominator_depth - far->dominator_depth ==
                   far->dominator_depth - far->skip->dominator_depth;
    cont->skip = doubles ? far->skip : idom;
    cont->dominator_depth = idom->dominator_depth + 1;
}

static Cont *ancestor_at(const Cont *cont, uint32_t depth)
{
    while (cont->dominator_depth > depth)
        cont = cont->skip->dominator_depth >= depth ? cont->skip : cont->idom;
    return (Cont *)cont;
}

bool flow_dominates(const Cont *above, const Cont *below)
{
    return ancestor_at(below, above->dominator_depth) == above;
}

Cont *flow_common_dominator(Cont *a, Cont *b)
{
    if (a == NULL)
        return b;
    a = ancestor_at(a, b->dominator_depth);
    b = ancestor_at(b, a->dominator_depth);
    while (a != b) {
        bool far = a->skip != b->skip;
        a = far ? a->skip : a->idom;
        b = far ? b->skip : b->idom;
    }
    return a;
}

bool flow_in_loop(const Cont *cont, const Cont *header)
{
    while (cont != NULL && cont != header && cont->index > header->index)
        cont = cont->loop;
    return cont == header;
}

typedef struct {
    Cont *cont;
    uint32_t remaining; /* targets left to visit, plus one for the handler */
} Visit;

/* The handler is visited first and the targets backwards, so the order reads like the source. */
static void sort_conts(Arena *arena, Body *body)
{
    uint32_t count = body->conts.count;
    Cont **conts = body->conts.items;
    Cont *entry = conts[0];
    for (uint32_t i = 0; i < count; i++)
        conts[i]->index = UNVISITED;

    ArenaMark mark = arena_mark(arena);
    Visit *stack = ARENA_ARRAY(arena, Visit, count);
    uint32_t depth = 0, first = count;
    entry->index = 0;
    stack[depth++] = (Visit){ entry, entry->exit.target_count + 1 };
    while (depth > 0) {
        Visit *top = &stack[depth - 1];
        Cont *cont = top->cont;
        if (top->remaining == 0) {
            conts[--first] = cont;
            depth--;
            continue;
        }
        uint32_t edge = --top->remaining;
        Cont *next = edge == cont->exit.target_count ? cont->handler : cont->exit.targets[edge];
        if (next != NULL && next->index == UNVISITED) {
            next->index = 0;
            stack[depth++] = (Visit){ next, next->exit.target_count + 1 };
        }
    }
    arena_rewind(arena, mark);

    body->conts.count = count - first;
    for (uint32_t i = 0; i < body->conts.count; i++) {
        Cont *cont = conts[i] = conts[first + i];
        cont->index = i;
        cont->preds.count = cont->loop_depth = 0;
        cont->idom = cont->loop = NULL;
        cont->is_handler = cont->is_loop_header = cont->is_irreducible = false;
    }
}

/* Returns whether the edge goes back into a loop by a side door. */
static bool follow_edge(Cont *from, Cont *seen_from, Cont *to)
{
    if (to->index > from->index) {
        to->idom = flow_common_dominator(to->idom, seen_from);
        return false;
    }
    to->is_loop_header = true;
    return !flow_dominates(to, seen_from);
}

static bool intersect_idom(Cont *to, Cont *from)
{
    Cont *a = to->idom, *b = from;
    while (a != b) {
        if (a->index > b->index)
            a = a->idom;
        else
            b = b->idom;
    }
    bool changed = to->idom != a;
    to->idom = a;
    return changed;
}

/* Forward edges alone overestimate dominance when a loop has several entries. */
static void settle_irreducible(const Conts *conts)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < conts->count; i++) {
            Cont *cont = conts->items[i];
            for (uint32_t t = 0; t < cont->exit.target_count; t++)
                changed |= intersect_idom(cont->exit.targets[t], cont);
            if (cont->handler != NULL)
                changed |= intersect_idom(cont->handler, cont->idom);
        }
    }
    for (uint32_t i = 0; i < conts->count; i++)
        flow_set_idom(conts->items[i], conts->items[i]->idom);
    for (uint32_t i = 0; i < conts->count; i++) {
        Cont *cont = conts->items[i];
        for (uint32_t p = 0; p < cont->preds.count; p++)
            if (cont->preds.items[p]->index >= i && !flow_dominates(cont, cont->preds.items[p]))
                cont->is_irreducible = true;
        if (cont->handler != NULL && cont->handler->index < i)
            cont->handler->is_irreducible = true;
    }
}

static Cont *outermost_loop(Cont *cont)
{
    while (cont->loop != NULL)
        cont = cont->loop;
    return cont;
}

/* Walks backwards from the edges that close the loop. Inner loops are done, and are
 * stepped over by way of their headers. */
static void mark_loop(Arena *arena, Cont *header, const Conts *covered, Conts *work)
{
    for (Cont *cont = header;;) {
        for (uint32_t p = 0; p < cont->preds.count; p++)
            vec_push(arena, work, cont->preds.items[p]);
        for (uint32_t p = 0; p < covered[cont->index].count; p++)
            vec_push(arena, work, covered[cont->index].items[p]);
        do {
            if (work->count == 0)
                return;
            cont = outermost_loop(vec_pop(work));
        } while (cont->index <= header->index);
        cont->loop = header;
    }
}

static void find_loops(Arena *arena, const Conts *conts)
{
    ArenaMark mark = arena_mark(arena);
    Conts *covered = ARENA_ARRAY(arena, Conts, conts->count);
    for (uint32_t i = 0; i < conts->count; i++)
        if (conts->items[i]->handler != NULL)
            vec_push(arena, &covered[conts->items[i]->handler->index], conts->items[i]);
    Conts work = { 0 };
    for (uint32_t i = conts->count; i-- > 0;)
        if (conts->items[i]->is_loop_header)
            mark_loop(arena, conts->items[i], covered, &work);
    for (uint32_t i = 0; i < conts->count; i++) {
        Cont *cont = conts->items[i];
        cont->loop_depth = (cont->loop != NULL ? cont->loop->loop_depth : 0) + cont->is_loop_header;
    }
    arena_rewind(arena, mark);
}

static bool is_cold(const Cont *cont)
{
    const Exit *exit = &cont->exit;
    const Let *last = cont->last;
    if (last != NULL && last->op == OP_CALL &&
        (last->callee->attributes.is_cold || last->callee->summary.never_returns))
        return true;
    for (uint32_t t = 0; t < exit->target_count; t++)
        if (exit->targets[t]->index <= cont->index || !exit->targets[t]->is_cold)
            return false;
    return exit->kind != EXIT_RETURN && exit->kind != EXIT_TAIL_CALL;
}

void flow_analyse(Arena *arena, Body *body)
{
    sort_conts(arena, body);
    const Conts *conts = &body->conts;
    bool irreducible = false, has_loops = false;
    for (uint32_t i = 0; i < conts->count; i++) {
        Cont *cont = conts->items[i];
        flow_set_idom(cont, cont->idom);
        for (uint32_t t = 0; t < cont->exit.target_count; t++) {
            Cont *target = cont->exit.targets[t];
            vec_push(arena, &target->preds, cont);
            irreducible |= follow_edge(cont, cont, target);
        }
        if (cont->handler != NULL) {
            cont->handler->is_handler = true;
            irreducible |= follow_edge(cont, cont->idom, cont->handler);
        }
    }
    if (irreducible)
        settle_irreducible(conts);
    for (uint32_t i = conts->count; i-- > 0;) {
        Cont *cont = conts->items[i];
        cont->is_cold = is_cold(cont);
        cont->is_self_loop &= cont->is_loop_header;
        has_loops |= cont->is_loop_header;
    }
    if (has_loops)
        find_loops(arena, conts);
}
