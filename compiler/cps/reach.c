#include "compiler/cps/reach.h"

typedef struct {
    Arena *arena;
    Reached reached;
    Map seen;
} Walk;

static bool is_new(Walk *walk, const void *thing)
{
    void **slot = map_slot(walk->arena, &walk->seen, MAP_KEY(thing));
    bool was_seen = *slot != NULL;
    *slot = walk;
    return !was_seen;
}

static void reach_code(Walk *walk, Code *code)
{
    if (!code->is_imported && is_new(walk, code))
        vec_push(walk->arena, &walk->reached.codes, code);
}

static void reach_group(Walk *walk, const Group *group)
{
    if (group->is_imported || !is_new(walk, group))
        return;
    for (uint32_t i = 0; i < group->function_count; i++)
        reach_code(walk, group->functions[i]);
}

static void reach_atom(Walk *walk, const Atom *atom)
{
    if (atom->form != ATOM_STATIC || atom->data->is_imported)
        return;
    Static *data = atom->data;
    bool is_closure = data->kind == STATIC_CLOSURE;
    Static **block = is_closure ? data->group->statics : &data;
    if (!is_new(walk, block[0]))
        return;
    for (uint32_t i = 0; i < (is_closure ? data->group->function_count : 1); i++)
        vec_push(walk->arena, &walk->reached.statics, block[i]);
}

static void reach_fact(Walk *walk, const Fact *fact)
{
    if (fact == NULL)
        return;
    if (fact->kind == FACT_CONSTANT)
        reach_atom(walk, fact->constant);
    else if (fact->kind == FACT_CLOSURE)
        reach_group(walk, fact->closure.group);
    else if (fact->kind == FACT_BLOCK && is_new(walk, fact))
        for (uint32_t i = 0; i < fact->block.count; i++)
            reach_fact(walk, fact->block.fields[i]);
}

static void walk_let(Walk *walk, const Let *let)
{
    if (let->op == OP_CALL)
        reach_code(walk, let->callee);
    else if (let->op == OP_MAKE_CLOSURE || let->op == OP_SIBLING)
        reach_group(walk, let->group);
    for (uint32_t i = let_ignores_closure(let); i < let->arg_count; i++)
        reach_atom(walk, let->args[i]);
}

static void walk_code(Walk *walk, const Code *code)
{
    const Conts *conts = &code->body->conts;
    for (uint32_t c = 0; c < conts->count; c++) {
        const Cont *cont = conts->items[c];
        for (const Let *let = cont->first; let != NULL; let = let->next)
            walk_let(walk, let);
        for (uint32_t i = 0; i < cont->exit.arg_count; i++)
            reach_atom(walk, cont->exit.args[i]);
    }
    reach_fact(walk, code->summary.result);
    /* A copy of it in another unit may go from that closure to any function of the group. */
    if (code->group != NULL && code->summary.uses_closure)
        reach_group(walk, code->group);
}

static void walk_static(Walk *walk, const Static *data)
{
    if (data->kind == STATIC_CLOSURE && data->index == 0) {
        reach_group(walk, data->group);
        for (uint32_t i = 0; i < data->group->slot_count; i++)
            reach_fact(walk, data->group->assumed[i]);
    }
    for (uint32_t i = 0; i < data->count; i++) {
        if (data->fields[i] != NULL)
            reach_atom(walk, data->fields[i]);
        else if (data->facts != NULL)
            reach_fact(walk, data->facts[i]);
    }
}

Reached reach_unit(Unit *unit, Arena *arena, ReachVisitor *visit, void *context)
{
    Walk walk = { .arena = arena };
    const Reached *reached = &walk.reached;
    reach_code(&walk, unit->initialiser);
    reach_atom(&walk, &unit->module_block->atom);
    for (uint32_t codes = 0, statics = 0;;) {
        if (codes < reached->codes.count) {
            Code *code = reached->codes.items[codes++];
            if (visit != NULL)
                visit(context, code);
            walk_code(&walk, code);
        } else if (statics < reached->statics.count) {
            walk_static(&walk, reached->statics.items[statics++]);
        } else {
            return *reached;
        }
    }
}
