/* Blocks, boxes and closures: building them, and reading what is already known of them. */
#include "compiler/cps/fact.h"
#include "compiler/cps/fold.h"

/* A constant replaces the let; any other fact describes its result. */
static Atom *learn(Result *result, const Fact *fact)
{
    if (fact == NULL)
        return NULL;
    if (fact->kind == FACT_CONSTANT)
        return fact->constant->kind == result->kind ? fact->constant : NULL;
    if (fact->kind == FACT_SHAPE)
        result->shape = fact->shape;
    else if (result->kind == KIND_VALUE)
        result->fact = fact;
    return NULL;
}

static Atom *of_kind(Atom *atom, Kind kind)
{
    return atom->kind == kind ? atom : NULL;
}

static const Static *static_of(Builder *builder, const Atom *atom, StaticKind kind)
{
    if (atom->form != ATOM_STATIC || static_force(builder->unit, atom->data)->kind != kind)
        return NULL;
    return atom->data;
}

/* Even an immutable field of a mutable block is not read from its definition: tail recursion
 * modulo cons and recursive values fill such fields later. */
static Atom *fold_field(Builder *builder, const Let *let, Result *result)
{
    const Atom *block = let->args[0];
    uint64_t index = (uint64_t)let->imm;
    const Let *def = atom_def(block, OP_MAKE_BLOCK);
    if (def != NULL)
        return def->is_mutable || index >= def->arg_count ? NULL
                                                          : of_kind(def->args[index], result->kind);
    const Static *data = static_of(builder, block, STATIC_BLOCK);
    if (data != NULL && !data->is_mutable && index < data->count) {
        if (data->fields[index] != NULL)
            return of_kind(data->fields[index], result->kind);
        return data->facts != NULL ? learn(result, data->facts[index]) : NULL;
    }
    const Shape *shape = block->shape;
    if (result->shape == NULL && shape_kind(shape) == SHAPE_TUPLE && shape->fields != NULL &&
        index < shape->field_count)
        result->shape = shape->fields[index];
    const Fact *fact = block->fact;
    if (fact != NULL && fact->kind == FACT_BLOCK && index < fact->block.count)
        return learn(result, fact->block.fields[index]);
    return NULL;
}

static Atom *fold_make_block(Builder *builder, const Let *let)
{
    if (let->is_mutable)
        return NULL;
    for (uint32_t i = 0; i < let->arg_count; i++)
        if (let->args[i]->form == ATOM_VAR)
            return NULL;
    return unit_block(builder->unit, (uint32_t)let->imm, let->args, let->arg_count);
}

/* It runs once, before any read, so a constant can be there from the start. */
static Atom *fold_init_static(Builder *builder, const Let *let)
{
    Unit *unit = builder->unit;
    Static *data = let->args[0]->data;
    Atom *value = let->args[1];
    if (value->form != ATOM_VAR) {
        data->fields[let->imm] = value;
        return unit_int(unit, 0);
    }
    if (data->facts == NULL)
        data->facts = ARENA_ARRAY(&unit->compiler->arena, const Fact *, data->count);
    const Fact *fact = fact_of(unit, value);
    data->facts[let->imm] = fact != NULL ? fact : fact_shape(unit, value->shape);
    return NULL;
}

/* The most specific version that `closure` is known to belong to. */
static Group *group_of(Builder *builder, Atom *closure, Group *group)
{
    const Code *function = atom_function(builder->unit, closure);
    return function != NULL && function->group->family == group->family ? function->group : group;
}

static Atom *closure_of(Builder *builder, Group *group, uint32_t index, Result *result)
{
    if (group->statics != NULL)
        return &group->statics[index]->atom;
    result->fact = fact_closure(builder->unit, group, index);
    return NULL;
}

static Atom *fold_projection(Builder *builder, Let *let, Result *result)
{
    const Let *sibling = atom_def(let->args[0], OP_SIBLING);
    if (sibling != NULL) {
        let->args[0] = sibling->args[0];
        let->from = sibling->from;
    }
    Atom *closure = let->args[0];
    Group *group = let->group = group_of(builder, closure, let->group);
    if (let->op == OP_SIBLING)
        return let->from == let->imm ? closure : closure_of(builder, group, let->imm, result);
    const Let *def = atom_def(closure, OP_MAKE_CLOSURE);
    if (def != NULL && def->group->family == group->family)
        return def->args[let->imm];
    return learn(result, group->assumed[let->imm]);
}

static Atom *fold_test(Builder *builder, const Let *let)
{
    Unit *unit = builder->unit;
    Atom *value = let->args[0];
    if (let->op == OP_IS_INT && atom_is_immediate(value))
        return unit_int(unit, true);
    ShapeKind shape = shape_kind(value->shape);
    if (let->op == OP_IS_FLOAT_ARRAY && (shape == SHAPE_VALUE_ARRAY || shape == SHAPE_FLOAT_ARRAY))
        return unit_int(unit, shape == SHAPE_FLOAT_ARRAY);
    int tag = atom_tag(unit, value);
    if (tag < 0)
        return NULL;
    if (let->op == OP_IS_INT || let->op == OP_IS_FLOAT_ARRAY)
        return unit_int(unit, let->op == OP_IS_FLOAT_ARRAY && tag == TAG_FLOAT_ARRAY);
    return unit_int(unit, tag);
}

static Atom *fold_unbox(Builder *builder, const Let *let)
{
    const Let *def = atom_def(let->args[0], OP_BOX);
    if (def != NULL)
        return def->imm == let->imm ? def->args[0] : NULL;
    const Static *data = static_of(builder, let->args[0], STATIC_BOX);
    return data != NULL && data->box == let->imm ? data->fields[0] : NULL;
}

static Atom *fold_length(Builder *builder, const Let *let)
{
    const Atom *value = let->args[0];
    if (let->op == OP_STRING_LENGTH) {
        const Static *string = static_of(builder, value, STATIC_STRING);
        return string != NULL ? unit_word(builder->unit, KIND_INT, string->text->length) : NULL;
    }
    const Let *call = atom_def(value, OP_C_CALL);
    if (let_makes_array(call) && call->args[0]->form == ATOM_WORD)
        return call->args[0];
    if (atom_def(value, OP_MAKE_BLOCK))
        return unit_int(builder->unit, value->def->arg_count);
    const Static *data = static_of(builder, value, STATIC_BLOCK);
    return data != NULL ? unit_int(builder->unit, data->count) : NULL;
}

Atom *fold_block(Builder *builder, Let *let, Result *result)
{
    Op op = let->op;
    if (op == OP_FIELD)
        return fold_field(builder, let, result);
    if (op == OP_MAKE_BLOCK)
        return fold_make_block(builder, let);
    if (op == OP_IS_INT || op == OP_TAG_OF || op == OP_MUTABLE_TAG || op == OP_IS_FLOAT_ARRAY)
        return fold_test(builder, let);
    if (op == OP_CAPTURED || op == OP_SIBLING)
        return fold_projection(builder, let, result);
    if (op == OP_MAKE_CLOSURE)
        return closure_of(builder, let->group, 0, result);
    if (op == OP_UNBOX)
        return fold_unbox(builder, let);
    if (op == OP_BOX && let->args[0]->form != ATOM_VAR)
        return unit_box(builder->unit, (BoxKind)let->imm, let->args[0]);
    if (op == OP_ARRAY_LENGTH || op == OP_STRING_LENGTH)
        return fold_length(builder, let);
    if (op == OP_INIT_STATIC)
        return fold_init_static(builder, let);
    if ((op == OP_SET_FIELD || op == OP_ARRAY_SET) && let->store != STORE_PLAIN &&
        atom_is_immediate(let->args[let->arg_count - 1]))
        let->store = let->store == STORE_INITIALISE ? STORE_PLAIN : STORE_IMMEDIATE;
    return NULL;
}
