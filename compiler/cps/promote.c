#include "compiler/cps/promote.h"

#include "compiler/cps/rewrite.h"

/* Promoting a cell costs a step for each continuation where it is live. Without a budget, many
 * cells that live across many branches would cost the product of the two. */
enum { STEPS_PER_CONT = 64, STEPS_PER_ACCESS = 16 };

typedef struct {
    Cont *cont;
    Let *let;
} Access;

typedef VEC(Access) Accesses;

/* What one cell does in a continuation. A mark is current when it equals the cell. */
typedef struct {
    const Atom *live_mark, *write_mark;
    Atom *on_entry, *on_exit;
    Atoms params, args; /* gathered over all cells */
} Block;

typedef struct {
    Arena *arena;
    Body *body;
    Block *blocks;
    Conts live, path;
    Substitution reads;
    uint64_t steps, budget;
} Promoter;

static Atom *cell_of(const Let *let)
{
    if (let->op == OP_CELL_NEW)
        return let->results[0];
    return let->op == OP_CELL_GET || let->op == OP_CELL_SET ? let->args[0] : NULL;
}

static void mark_live(Promoter *promoter, const Atom *cell, Cont *cont)
{
    Block *block = &promoter->blocks[cont->index];
    if (block->live_mark == cell)
        return;
    block->live_mark = cell;
    block->on_entry = NULL;
    vec_push(promoter->arena, &promoter->live, cont);
}

/* Fills `live` with the continuations that need the cell's value on entry. False if one of
 * them is a handler, or the budget runs out. */
static bool find_live(Promoter *promoter, const Atom *cell, const Accesses *accesses)
{
    promoter->live.count = 0;
    promoter->budget += (uint64_t)STEPS_PER_ACCESS * accesses->count;
    for (uint32_t i = 0; i < accesses->count; i++) {
        Access access = accesses->items[i];
        Block *block = &promoter->blocks[access.cont->index];
        if (access.let->op != OP_CELL_GET) {
            block->write_mark = cell;
            block->on_exit = access.let->args[access.let->arg_count - 1];
        } else if (block->write_mark != cell) {
            mark_live(promoter, cell, access.cont);
        }
    }
    for (uint32_t i = 0; i < promoter->live.count; i++) {
        const Cont *cont = promoter->live.items[i];
        if (cont->is_handler || promoter->steps == promoter->budget)
            return false;
        promoter->steps++;
        CHECK(cont->preds.count > 0);
        for (uint32_t p = 0; p < cont->preds.count; p++)
            if (promoter->blocks[cont->preds.items[p]->index].write_mark != cell)
                mark_live(promoter, cell, cont->preds.items[p]);
    }
    return true;
}

static bool is_join(const Cont *cont)
{
    return cont->preds.items[0] != vec_last(&cont->preds);
}

static Atom *value_on_entry(Promoter *promoter, const Atom *cell, Cont *cont)
{
    Atom *value;
    promoter->path.count = 0;
    while ((value = promoter->blocks[cont->index].on_entry) == NULL) {
        vec_push(promoter->arena, &promoter->path, cont);
        cont = cont->preds.items[0];
        if (promoter->blocks[cont->index].write_mark == cell) {
            value = promoter->blocks[cont->index].on_exit;
            break;
        }
    }
    for (uint32_t i = 0; i < promoter->path.count; i++)
        promoter->blocks[promoter->path.items[i]->index].on_entry = value;
    return value;
}

static void promote(Promoter *promoter, const Atom *cell, const Accesses *accesses)
{
    Arena *arena = promoter->arena;
    const Conts *live = &promoter->live;
    for (uint32_t i = 0; i < live->count; i++) {
        if (!is_join(live->items[i]))
            continue;
        Block *block = &promoter->blocks[live->items[i]->index];
        block->on_entry = body_new_var_like(arena, promoter->body, cell);
        block->on_entry->is_cell = false;
        vec_push(arena, &block->params, block->on_entry);
    }
    for (uint32_t i = 0; i < live->count; i++) {
        const Cont *cont = live->items[i];
        for (uint32_t p = 0; is_join(cont) && p < cont->preds.count; p++) {
            Cont *pred = cont->preds.items[p];
            Block *block = &promoter->blocks[pred->index];
            Atom *value =
                block->write_mark == cell ? block->on_exit : value_on_entry(promoter, cell, pred);
            vec_push(arena, &block->args, value);
        }
    }
    Atom *value = NULL;
    for (uint32_t i = 0; i < accesses->count; i++) {
        Access access = accesses->items[i];
        if (access.let->op != OP_CELL_GET) {
            value = access.let->args[access.let->arg_count - 1];
            continue;
        }
        if (i == 0 || accesses->items[i - 1].cont != access.cont)
            value = value_on_entry(promoter, cell, access.cont);
        substitution_add(&promoter->reads, access.let->results[0], value);
    }
}

static void commit(Promoter *promoter, const bool *promoted)
{
    const Conts *conts = &promoter->body->conts;
    for (uint32_t c = 0; c < conts->count; c++) {
        Cont *cont = conts->items[c];
        const Block *block = &promoter->blocks[c];
        if (block->params.count > 0)
            cont_add_params(promoter->arena, cont, block->params.items, block->params.count);
        if (block->args.count > 0)
            exit_add_args(promoter->arena, &cont->exit, block->args.items, block->args.count);
        for (Let *let = cont->first, *previous = NULL; let != NULL; let = let->next) {
            if (cell_of(let) != NULL && promoted[cell_of(let)->id])
                cont_remove(cont, previous, let);
            else
                previous = let;
        }
    }
    substitution_apply(&promoter->reads, promoter->body);
}

static bool has_cells(const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++)
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next)
            if (let->op == OP_CELL_NEW)
                return true;
    return false;
}

bool body_promote_cells(Arena *arena, Body *body)
{
    if (!has_cells(body))
        return false;
    body_split_edges(arena, body);
    Accesses *accesses = ARENA_ARRAY(arena, Accesses, body->var_count);
    Atoms cells = { 0 };
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (Let *let = cont->first; let != NULL; let = let->next) {
            Atom *cell = cell_of(let);
            if (cell == NULL)
                continue;
            if (accesses[cell->id].count == 0)
                vec_push(arena, &cells, cell);
            vec_push(arena, &accesses[cell->id], (Access){ cont, let });
        }
    }
    Promoter promoter = {
        .arena = arena,
        .body = body,
        .blocks = ARENA_ARRAY(arena, Block, body->conts.count),
        .reads = substitution_new(arena, body),
        .budget = (uint64_t)STEPS_PER_CONT * body->conts.count,
    };
    bool *promoted = ARENA_ARRAY(arena, bool, body->var_count);
    bool any = false;
    for (uint32_t i = 0; i < cells.count; i++) {
        const Atom *cell = cells.items[i];
        if (!find_live(&promoter, cell, &accesses[cell->id]))
            continue;
        promote(&promoter, cell, &accesses[cell->id]);
        any = promoted[cell->id] = true;
    }
    commit(&promoter, promoted);
    return any;
}
