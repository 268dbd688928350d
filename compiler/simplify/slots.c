#include "compiler/simplify/slots.h"

#include "compiler/cps/dead.h"

/* The versions of a group share one layout, so slots live and die by family. */
typedef struct {
    uint32_t count, live_count;
    bool *is_read;
    uint32_t *renumbered;
} Layout;

typedef struct {
    Unit *unit;
    Arena *arena;
    Map layouts; /* by family */
    Map narrowed;
} Narrower;

/* NULL if another unit fixed the layout. */
static Layout *layout_of(Narrower *narrower, const Group *group)
{
    if (group->family->is_imported)
        return NULL;
    Layout **slot =
        (Layout **)map_slot(narrower->arena, &narrower->layouts, MAP_KEY(group->family));
    if (*slot == NULL) {
        *slot = ARENA_NEW(narrower->arena, Layout);
        (*slot)->count = group->slot_count;
        (*slot)->is_read = ARENA_ARRAY(narrower->arena, bool, group->slot_count);
    }
    return *slot;
}

static const Layout *final_layout(Narrower *narrower, const Group *group)
{
    Layout *layout = layout_of(narrower, group);
    if (layout != NULL && layout->renumbered == NULL) {
        layout->renumbered = ARENA_ARRAY(narrower->arena, uint32_t, layout->count);
        for (uint32_t i = 0; i < layout->count; i++) {
            layout->renumbered[i] = layout->live_count;
            layout->live_count += layout->is_read[i];
        }
    }
    return layout != NULL && layout->live_count < layout->count ? layout : NULL;
}

static void note_reads(Narrower *narrower, const Body *body)
{
    for (uint32_t c = 0; c < body->conts.count; c++) {
        for (const Let *let = body->conts.items[c]->first; let != NULL; let = let->next) {
            Layout *layout = let->op == OP_CAPTURED ? layout_of(narrower, let->group) : NULL;
            if (layout != NULL)
                layout->is_read[let->imm] = true;
        }
    }
}

static void narrow_allocation(Let *let, const Layout *layout)
{
    Atom *region = let_region(let);
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->is_read[i])
            let->args[layout->renumbered[i]] = let->args[i];
    let->arg_count = layout->live_count;
    if (region != NULL)
        let->args[let->arg_count] = region;
}

static void narrow_body(Narrower *narrower, Body *body)
{
    bool dropped = false;
    for (uint32_t c = 0; c < body->conts.count; c++) {
        for (Let *let = body->conts.items[c]->first; let != NULL; let = let->next) {
            bool has_slots = let->op == OP_CAPTURED || let->op == OP_MAKE_CLOSURE;
            const Layout *layout = has_slots ? final_layout(narrower, let->group) : NULL;
            if (layout != NULL && let->op == OP_CAPTURED) {
                let->imm = layout->renumbered[let->imm];
            } else if (layout != NULL) {
                narrow_allocation(let, layout);
                dropped = true;
            }
        }
    }
    if (dropped)
        body_remove_dead(narrower->arena, NULL, body);
}

static void narrow_code(Narrower *narrower, Code *code)
{
    Group *group = code->group;
    const Layout *layout = group != NULL ? final_layout(narrower, group) : NULL;
    if (layout == NULL)
        return;
    uint64_t called = 0;
    for (uint32_t i = 0; i < layout->count && i < 64; i++)
        if (layout->is_read[i])
            called |= (code->summary.called_slots >> i & 1) << layout->renumbered[i];
    code->summary.called_slots = called;
    if (map_get(&narrower->narrowed, MAP_KEY(group)) != NULL)
        return;
    map_put(narrower->arena, &narrower->narrowed, MAP_KEY(group), group);
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->is_read[i])
            group->assumed[layout->renumbered[i]] = group->assumed[i];
    group->slot_count = layout->live_count;
}

void remove_dead_slots(Unit *unit, Arena *arena, const Codes *reached)
{
    Narrower narrower = { .unit = unit, .arena = arena };
    for (uint32_t i = 0; i < reached->count; i++)
        note_reads(&narrower, reached->items[i]->body);
    for (uint32_t i = 0; i < reached->count; i++)
        narrow_body(&narrower, reached->items[i]->body);
    for (uint32_t i = 0; i < unit->codes.count; i++)
        narrow_code(&narrower, unit->codes.items[i]);
}
