/* Where Lambda's variables live in the IR. A top-level value that is not a constant lives in a
 * static field, so no function has to capture it and no long live range crosses the unit. */
#include "compiler/convert/emit.h"

static const VariableUsage *usage_of(const Converter *c, const LambdaVariable *variable)
{
    return &c->usage.variables[variable->stamp];
}

const Shape *variable_unboxed_shape(const Converter *c, const LambdaVariable *variable)
{
    return usage_of(c, variable)->boxing.site ? variable->shape : NULL;
}

static Place new_cell(Converter *c, const LambdaVariable *variable, Atom *value)
{
    const Shape *unboxed = variable_unboxed_shape(c, variable);
    value = emit_unbox_shape(c, unboxed, value);
    Let let = { .op = OP_CELL_NEW, .arg_count = 1, .args = &value };
    Atom *cell =
        builder_let(c->builder, &let, unboxed_kind(unboxed), unboxed ? NULL : variable->shape);
    if (cell->form == ATOM_VAR)
        cell->name = variable->name;
    return (Place){ .kind = PLACE_CELL, .atom = cell };
}

Place variable_new_static_field(Converter *c, const LambdaVariable *variable, Atom *value)
{
    uint32_t field = variable->is_top_level ? usage_of(c, variable)->module_field : 0;
    Static *block = field ? c->unit->module_block : static_new(c->unit, STATIC_BLOCK, 1);
    if (!field)
        block->text = variable->name;
    uint32_t index = field ? field - 1 : 0;
    emit_init_static(c, block, index, value);
    return (Place){ .kind = PLACE_STATIC, .index = index, .atom = &block->atom };
}

void variable_bind(Converter *c, const LambdaVariable *variable, Atom *value)
{
    Place *place = &c->places[variable->stamp];
    if (value->form == ATOM_VAR && value->name == NULL)
        value->name = variable->name;
    if (variable->is_mutable)
        *place = new_cell(c, variable, value);
    else if (variable->is_top_level && value->form == ATOM_VAR && usage_of(c, variable)->mentions)
        *place = variable_new_static_field(c, variable, value);
    else
        *place = (Place){ .kind = PLACE_ATOM, .atom = value };
}

static Atom *read_cell(Converter *c, const LambdaVariable *variable, Atom *cell)
{
    const Shape *unboxed = variable_unboxed_shape(c, variable);
    Let let = { .op = OP_CELL_GET, .arg_count = 1, .args = &cell };
    Atom *value =
        builder_let(c->builder, &let, unboxed_kind(unboxed), unboxed ? NULL : variable->shape);
    return emit_box_shape(c, unboxed, value, usage_of(c, variable)->boxing);
}

static Atom *read_closure(Converter *c, Op op, uint32_t index, const Shape *shape)
{
    const Code *code = c->builder->code;
    Atom *closure = builder_closure(c->builder);
    if (op == OP_SIBLING && index == code->index)
        return closure;
    Let let = { .op = op, .arg_count = 1, .args = &closure, .from = code->index };
    let.group = code->group;
    let.imm = index;
    return builder_let(c->builder, &let, KIND_VALUE, shape);
}

static Atom *read_place(Converter *c, const LambdaVariable *variable, const Place *place)
{
    switch (place->kind) {
    case PLACE_ATOM:
        return place->atom;
    case PLACE_CELL:
        return read_cell(c, variable, place->atom);
    case PLACE_STATIC:
        return emit_field(c, place->atom, place->index, variable->shape);
    case PLACE_CAPTURED:
        return read_closure(c, OP_CAPTURED, place->index, variable->shape);
    case PLACE_SIBLING:
        return read_closure(c, OP_SIBLING, place->index, NULL);
    }
    UNREACHABLE();
}

Atom *variable_read(Converter *c, const LambdaVariable *variable)
{
    Atom *value = read_place(c, variable, &c->places[variable->stamp]);
    if (value->form == ATOM_VAR && value->name == NULL)
        value->name = variable->name;
    return value;
}

void variable_assign(Converter *c, const LambdaVariable *variable, Atom *value)
{
    value = emit_unbox_shape(c, variable_unboxed_shape(c, variable), value);
    builder_binary(c->builder, OP_CELL_SET, 0, KIND_VALUE, c->places[variable->stamp].atom, value);
}

void variable_note_use(Converter *c, const Lambda *mention, bool is_call)
{
    Recursion *used = c->places[mention->variable->stamp].recursion;
    if (used == NULL)
        return;
    const Frame *frame = c->frame;
    while (frame->builder.code->group != used->code->group)
        frame = frame->enclosing;
    const Code *user = frame->builder.code;
    bool is_wrapper = used->code->role == ROLE_WRAPPER;
    SelfUses *uses = &(used - used->code->index + user->index)->uses;
    Loc *first = &uses->sibling;
    if (user == used->code || (is_wrapper && used->code->definition->parent == user->definition))
        first = frame != c->frame ? &uses->inner : is_call ? NULL : &uses->as_value;
    else if (is_call && frame == c->frame && used->outside_mentions != UINT32_MAX)
        used->outside_mentions--;
    if (first != NULL && first->line == 0)
        *first = mention->loc;
}
