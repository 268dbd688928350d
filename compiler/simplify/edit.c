#include "compiler/simplify/edit.h"

static void add_uses(Arena *arena, Uses *uses, Use place, Atom *const *atoms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (atoms[i]->form != ATOM_VAR)
            continue;
        Use *use = ARENA_NEW(arena, Use);
        *use = (Use){ place.cont, place.let, i, uses->first[atoms[i]->id] };
        uses->first[atoms[i]->id] = use;
    }
}

Uses uses_find(Arena *arena, const Body *body)
{
    Uses uses = { ARENA_ARRAY(arena, Use *, body->var_count),
                  ARENA_ARRAY(arena, Cont *, body->var_count) };
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (uint32_t i = 0; i < cont->param_count; i++)
            uses.home[cont->params[i]->id] = cont;
        for (Let *let = cont->first; let != NULL; let = let->next) {
            add_uses(arena, &uses, (Use){ .cont = cont, .let = let }, let->args,
                     let_use_count(let));
            for (uint32_t i = 0; i < let->result_count; i++)
                uses.home[let->results[i]->id] = cont;
        }
        add_uses(arena, &uses, (Use){ .cont = cont }, cont->exit.args, cont->exit.arg_count);
    }
    return uses;
}

void cursor_move(Cursor *cursor, Cont *cont, Let *previous)
{
    cursor->cont = cont;
    cursor->previous = previous;
    const Let *next = cursor_next(cursor);
    cursor->loc = next != NULL ? next->loc : cont->exit.loc;
    cursor->origin = NULL;
}

Let *cursor_next(const Cursor *cursor)
{
    return cursor->previous != NULL ? cursor->previous->next : cursor->cont->first;
}

void cursor_insert(Cursor *cursor, Let *let)
{
    let->loc = cursor->loc;
    let->origin = cursor->origin;
    cont_insert(cursor->cont, cursor->previous, let);
    cursor->previous = let;
}

Atom *cursor_let(Cursor *cursor, Op op, int64_t imm, Kind kind, Atom *const *args, uint32_t count)
{
    Atom *result = body_new_var(cursor->arena, cursor->body, kind);
    cursor_insert(cursor, let_new(cursor->arena, op, imm, args, count, result));
    return result;
}

static Atom *describe_like(Atom *var, const Atom *model)
{
    var->shape = model->shape;
    var->fact = model->fact;
    var->name = model->name;
    return var;
}

Atom *cursor_new_cell(Cursor *cursor, const Atom *model, Atom *initial)
{
    Atom *cell = cursor_let(cursor, OP_CELL_NEW, 0, model->kind, &initial, 1);
    cell->is_cell = true;
    return describe_like(cell, model);
}

Atom *cursor_get_cell(Cursor *cursor, Atom *cell)
{
    return describe_like(cursor_let(cursor, OP_CELL_GET, 0, cell->kind, &cell, 1), cell);
}

void cursor_set_cell(Cursor *cursor, Atom *cell, Atom *value)
{
    cursor_insert(cursor, let_new(cursor->arena, OP_CELL_SET, 0, (Atom *[]){ cell, value }, 2, 0));
}

Atom *placeholder(Unit *unit, Kind kind)
{
    return kind == KIND_FLOAT ? unit_float(unit, 0) : unit_word(unit, kind, 1);
}
