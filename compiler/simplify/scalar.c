/* A mutable block that is only read and written becomes a variable for each field. */
#include "compiler/cps/rewrite.h"
#include "compiler/simplify/edit.h"
#include "compiler/simplify/transforms.h"

enum { MAX_FIELDS = 16 };

static bool is_candidate(const Let *let)
{
    return let->op == OP_MAKE_BLOCK && let->is_mutable && let->arg_count <= MAX_FIELDS;
}

/* The field of `block` that `let` reads or writes, or -1. */
static int64_t accessed_field(const Let *block, const Let *let)
{
    bool is_indexed = let->op == OP_ARRAY_GET || let->op == OP_ARRAY_SET;
    bool writes = let->op == OP_SET_FIELD || let->op == OP_ARRAY_SET;
    if (is_indexed ? let->args[1]->form != ATOM_WORD
                   : !writes && let->op != OP_FIELD && let->op != OP_MUTABLE_FIELD)
        return -1;
    int64_t index = is_indexed ? let->args[1]->word >> 1 : let->imm;
    const Atom *element = writes ? let->args[let->arg_count - 1] : let->results[0];
    bool fits = index >= 0 && index < block->arg_count && block->args[index]->kind == element->kind;
    return fits ? index : -1;
}

static bool is_only_accessed(const Let *block, const Uses *uses)
{
    for (const Use *use = uses->first[block->results[0]->id]; use != NULL; use = use->next)
        if (use->let == NULL || use->operand != 0 || accessed_field(block, use->let) < 0)
            return false;
    return true;
}

static void access_cell(Let *let, Atom *cell)
{
    Atom *stored = let->args[let->arg_count - 1];
    let->op = let->result_count == 0 ? OP_CELL_SET : OP_CELL_GET;
    let->imm = 0;
    let->arg_count = let->op == OP_CELL_SET ? 2 : 1;
    let->args[let->arg_count - 1] = stored;
    let->args[0] = cell;
}

/* The block itself is left for the clean-up to delete. */
static void replace(Cursor *cursor, const Let *block, const Uses *uses)
{
    Atom *cells[MAX_FIELDS];
    for (uint32_t i = 0; i < block->arg_count; i++) {
        Atom model = { .kind = block->args[i]->kind, .name = block->results[0]->name };
        cells[i] = cursor_new_cell(cursor, &model, block->args[i]);
    }
    for (const Use *use = uses->first[block->results[0]->id]; use != NULL; use = use->next)
        access_cell(use->let, cells[accessed_field(block, use->let)]);
}

bool replace_scalars(Unit *unit, Arena *arena, Code *code, Body *body)
{
    (void)code;
    Cursor cursor = { .unit = unit, .arena = arena, .body = body };
    Uses uses = { 0 };
    bool changed = false;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        Cont *cont = body->conts.items[c];
        for (Let *let = cont->first; let != NULL; let = let->next) {
            if (!is_candidate(let))
                continue;
            if (uses.first == NULL)
                uses = uses_find(arena, body);
            if (!is_only_accessed(let, &uses))
                continue;
            cursor_move(&cursor, cont, let);
            replace(&cursor, let, &uses);
            changed = true;
        }
    }
    return changed;
}
