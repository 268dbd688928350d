#include "compiler/cps/unit.h"

#include "compiler/support/hash.h"

#include <string.h>

Unit *unit_new(Compiler *compiler, SiteTable *sites)
{
    Unit *unit = ARENA_NEW(&compiler->arena, Unit);
    unit->compiler = compiler;
    unit->sites = sites;
    return unit;
}

/* The slot of a number's bits. Zero is no key, so it lives in `zero`. */
static Atom **number_slot(Unit *unit, Map *map, uint64_t bits, Atom **zero)
{
    return bits == 0 ? zero : (Atom **)map_slot(&unit->compiler->arena, map, bits);
}

Atom *unit_word(Unit *unit, Kind kind, int64_t word)
{
    Atom **slot;
    if (kind != KIND_VALUE)
        slot = number_slot(unit, &unit->words, (uint64_t)word, &unit->zero_word);
    else if ((uint64_t)word < COUNT_OF(unit->small_ints))
        slot = &unit->small_ints[word];
    else
        slot = number_slot(unit, &unit->tagged, (uint64_t)word, NULL);
    if (*slot == NULL) {
        *slot = ARENA_NEW(&unit->compiler->arena, Atom);
        **slot = (Atom){ .form = ATOM_WORD, .kind = kind, .word = word };
    }
    return *slot;
}

Atom *unit_int(Unit *unit, int64_t untagged)
{
    return unit_word(unit, KIND_VALUE, (int64_t)((uint64_t)untagged << 1 | 1));
}

Atom *unit_float(Unit *unit, double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    Atom **slot = number_slot(unit, &unit->floats, bits, &unit->zero_float);
    if (*slot == NULL) {
        *slot = ARENA_NEW(&unit->compiler->arena, Atom);
        **slot = (Atom){ .form = ATOM_FLOAT, .kind = KIND_FLOAT, .word = (int64_t)bits };
    }
    return *slot;
}

Static *static_new(Unit *unit, StaticKind kind, uint32_t count)
{
    Arena *arena = &unit->compiler->arena;
    Static *data = ARENA_NEW(arena, Static);
    data->kind = kind;
    data->atom = (Atom){ .form = ATOM_STATIC, .kind = KIND_VALUE, .data = data };
    data->count = count;
    data->fields = ARENA_ARRAY(arena, Atom *, count);
    return data;
}

static bool same_contents(const Static *a, const Static *b)
{
    if (a->kind != b->kind || a->tag != b->tag || a->count != b->count || a->box != b->box ||
        a->text != b->text)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->fields[i] != b->fields[i])
            return false;
    return true;
}

static Atom *share(Unit *unit, const Static *model)
{
    uint64_t key =
        hash_combine(model->kind << 16 | model->box << 8 | model->tag, MAP_KEY(model->text));
    for (uint32_t i = 0; i < model->count; i++)
        key = hash_combine(key, MAP_KEY(model->fields[i]));
    for (;; key += 2) {
        Static **slot = (Static **)map_slot(&unit->compiler->arena, &unit->shared_statics, key | 1);
        if (*slot == NULL) {
            Static *data = *slot = static_new(unit, model->kind, model->count);
            data->tag = model->tag;
            data->box = model->box;
            data->text = model->text;
            for (uint32_t i = 0; i < model->count; i++)
                data->fields[i] = model->fields[i];
        }
        if (same_contents(*slot, model))
            return &(*slot)->atom;
    }
}

Atom *unit_block(Unit *unit, uint32_t tag, Atom *const *fields, uint32_t count)
{
    Static model = { .kind = STATIC_BLOCK, .tag = tag, .count = count, .fields = (Atom **)fields };
    return share(unit, &model);
}

Atom *unit_box(Unit *unit, BoxKind box, Atom *number)
{
    return share(unit, &(Static){ .kind = STATIC_BOX, .box = box, .count = 1, .fields = &number });
}

Atom *unit_string(Unit *unit, const Symbol *text)
{
    return share(unit, &(Static){ .kind = STATIC_STRING, .text = text });
}

Atom *unit_foreign(Unit *unit, const Symbol *symbol)
{
    Atom *atom = share(unit, &(Static){ .kind = STATIC_FOREIGN, .text = symbol });
    atom->data->symbol = symbol;
    atom->data->is_imported = true;
    return atom;
}

Group *group_new(Unit *unit, uint32_t function_count, uint32_t slot_count)
{
    Arena *arena = &unit->compiler->arena;
    Group *group = ARENA_NEW(arena, Group);
    group->function_count = function_count;
    group->functions = ARENA_ARRAY(arena, Code *, function_count);
    group->slot_count = slot_count;
    group->assumed = ARENA_ARRAY(arena, const Fact *, slot_count);
    group->family = group;
    return group;
}

void group_seal(Unit *unit, Group *group)
{
    if (group->statics != NULL)
        return;
    for (uint32_t i = 0; i < group->slot_count; i++)
        if (group->assumed[i] == NULL || group->assumed[i]->kind != FACT_CONSTANT)
            return;
    group->statics = ARENA_ARRAY(&unit->compiler->arena, Static *, group->function_count);
    for (uint32_t i = 0; i < group->function_count; i++) {
        Static *closure = group->statics[i] = static_new(unit, STATIC_CLOSURE, 0);
        closure->group = group;
        closure->index = i;
    }
}

Code *code_new(Unit *unit, const Definition *definition, Group *group, uint32_t index,
               uint32_t param_count)
{
    Code *code = ARENA_NEW(&unit->compiler->arena, Code);
    code->name = definition != NULL ? definition->name : NULL;
    code->definition = definition;
    code->group = group;
    code->index = index;
    code->param_count = param_count;
    code->summary = (Summary){
        .is_recursive = true,
        .uses_closure = group != NULL && group->statics == NULL,
        .allocates_in_caller_region = true,
        .retains_closure = true,
        .retained_params = UINT64_MAX,
    };
    vec_push(&unit->compiler->arena, &unit->codes, code);
    return code;
}
