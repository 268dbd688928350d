#include "compiler/cps/fact.h"

#include "compiler/support/hash.h"
#include "runtime/abi.h"

/* Deep enough for a module in a module in a functor's argument. */
enum { MAX_FACT_DEPTH = 4, MAX_RANGE_DEPTH = 4 };

static Fact *fact_new(Unit *unit, FactKind kind, uint64_t key)
{
    Fact *fact = ARENA_NEW(&unit->compiler->arena, Fact);
    fact->kind = kind;
    fact->hash = hash_combine(kind, key);
    return fact;
}

const Fact *fact_constant(Unit *unit, Atom *constant)
{
    if (constant->fact == NULL) {
        Fact *fact = fact_new(unit, FACT_CONSTANT, MAP_KEY(constant));
        fact->constant = constant;
        constant->fact = fact;
    }
    return constant->fact;
}

const Fact *fact_closure(Unit *unit, Group *group, uint32_t index)
{
    Fact *fact = fact_new(unit, FACT_CLOSURE, MAP_KEY(group) + index);
    fact->closure.group = group;
    fact->closure.index = index;
    return fact;
}

const Fact *fact_block(Unit *unit, uint32_t tag, const Fact **fields, uint32_t count)
{
    Fact *fact = fact_new(unit, FACT_BLOCK, (uint64_t)count << 8 | tag);
    fact->block.tag = tag;
    fact->block.count = count;
    fact->block.fields = fields;
    fact->depth = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (fields[i] != NULL && fields[i]->depth >= MAX_FACT_DEPTH)
            fields[i] = NULL;
        if (fields[i] == NULL)
            continue;
        fact->hash = hash_combine(fact->hash + i, fields[i]->hash);
        if (fields[i]->depth >= fact->depth)
            fact->depth = fields[i]->depth + 1;
    }
    return fact;
}

const Fact *fact_shape(Unit *unit, const Shape *shape)
{
    if (shape == NULL)
        return NULL;
    Fact *fact = fact_new(unit, FACT_SHAPE, shape->kind);
    fact->shape = shape;
    return fact;
}

static const Fact *fact_to_depth(Unit *unit, Atom *atom, uint32_t depth)
{
    if (atom->form != ATOM_VAR)
        return fact_constant(unit, atom);
    if (atom->fact != NULL || atom->def == NULL)
        return atom->fact;
    const Let *let = atom->def;
    if (let->op != OP_MAKE_BLOCK || let->is_mutable || depth == 0)
        return NULL;
    const Fact **fields = ARENA_ARRAY(&unit->compiler->arena, const Fact *, let->arg_count);
    for (uint32_t i = 0; i < let->arg_count; i++)
        fields[i] = fact_to_depth(unit, let->args[i], depth - 1);
    return fact_block(unit, (uint32_t)let->imm, fields, let->arg_count);
}

const Fact *fact_of(Unit *unit, Atom *atom)
{
    return fact_to_depth(unit, atom, MAX_FACT_DEPTH);
}

bool fact_equal(const Fact *a, const Fact *b)
{
    if (a == b)
        return true;
    if (a == NULL || b == NULL || a->hash != b->hash || a->kind != b->kind)
        return false;
    switch (a->kind) {
    case FACT_CONSTANT:
        return a->constant == b->constant;
    case FACT_CLOSURE:
        return a->closure.group == b->closure.group && a->closure.index == b->closure.index;
    case FACT_SHAPE:
        return a->shape == b->shape;
    case FACT_BLOCK:
        if (a->block.tag != b->block.tag || a->block.count != b->block.count)
            return false;
        for (uint32_t i = 0; i < a->block.count; i++)
            if (!fact_equal(a->block.fields[i], b->block.fields[i]))
                return false;
        return true;
    }
    UNREACHABLE();
}

const Fact *fact_join(Unit *unit, const Fact *a, const Fact *b)
{
    if (a == NULL || b == NULL)
        return NULL;
    if (fact_equal(a, b))
        return a;
    if (a->kind != FACT_BLOCK || b->kind != FACT_BLOCK || a->block.tag != b->block.tag ||
        a->block.count != b->block.count)
        return NULL;
    const Fact **fields = ARENA_ARRAY(&unit->compiler->arena, const Fact *, a->block.count);
    for (uint32_t i = 0; i < a->block.count; i++)
        fields[i] = fact_join(unit, a->block.fields[i], b->block.fields[i]);
    return fact_block(unit, a->block.tag, fields, a->block.count);
}

/* Modules and records of functions are searched, but not the whole of a constant list. */
static bool static_has_function(Unit *unit, Static *data, uint32_t depth)
{
    static_force(unit, data);
    if (data->kind != STATIC_BLOCK || data->is_mutable || depth == 0)
        return data->kind == STATIC_CLOSURE;
    for (uint32_t i = 0; i < data->count; i++) {
        const Atom *field = data->fields[i];
        if (field == NULL
                ? data->facts != NULL && data->facts[i] != NULL &&
                      data->facts[i]->kind == FACT_CLOSURE
                : field->form == ATOM_STATIC && static_has_function(unit, field->data, depth - 1))
            return true;
    }
    return false;
}

bool fact_has_function(Unit *unit, const Fact *fact)
{
    if (fact == NULL)
        return false;
    switch (fact->kind) {
    case FACT_CONSTANT:
        return fact->constant->form == ATOM_STATIC &&
               static_has_function(unit, fact->constant->data, 2);
    case FACT_CLOSURE:
        return true;
    case FACT_SHAPE:
        return false;
    case FACT_BLOCK:
        for (uint32_t i = 0; i < fact->block.count; i++)
            if (fact_has_function(unit, fact->block.fields[i]))
                return true;
        return false;
    }
    UNREACHABLE();
}

Code *atom_function(Unit *unit, Atom *atom)
{
    if (atom->form == ATOM_STATIC) {
        const Static *data = static_force(unit, atom->data);
        return data->kind == STATIC_CLOSURE ? data->group->functions[data->index] : NULL;
    }
    const Fact *fact = atom->fact;
    if (fact == NULL || fact->kind != FACT_CLOSURE)
        return NULL;
    return fact->closure.group->functions[fact->closure.index];
}

static int box_tag(BoxKind box)
{
    return box == BOX_FLOAT ? ABI_TAG_DOUBLE : ABI_TAG_CUSTOM;
}

static int static_tag(const Static *data)
{
    switch (data->kind) {
    case STATIC_BLOCK:
        return (int)data->tag;
    case STATIC_BOX:
        return box_tag(data->box);
    case STATIC_STRING:
        return ABI_TAG_STRING;
    case STATIC_CLOSURE:
        return data->index == 0 ? ABI_TAG_CLOSURE : ABI_TAG_INFIX;
    case STATIC_FOREIGN:
        return -1;
    }
    UNREACHABLE();
}

int atom_tag(Unit *unit, Atom *atom)
{
    int tag = -1;
    if (atom->form == ATOM_STATIC)
        tag = static_tag(static_force(unit, atom->data));
    else if (atom->form != ATOM_VAR)
        return -1;
    else if (atom_def(atom, OP_MAKE_BLOCK))
        tag = (int)atom->def->imm;
    else if (atom_def(atom, OP_BOX))
        tag = box_tag((BoxKind)atom->def->imm);
    else if (atom->fact != NULL && atom->fact->kind == FACT_BLOCK)
        tag = (int)atom->fact->block.tag;
    else if (atom->fact != NULL && atom->fact->kind == FACT_CLOSURE)
        tag = atom->fact->closure.index == 0 ? ABI_TAG_CLOSURE : ABI_TAG_INFIX;
    else if (shape_kind(atom->shape) == SHAPE_FLOAT)
        tag = ABI_TAG_DOUBLE;
    /* Forcing retags a lazy value, and the collector may then replace it by its contents. */
    return tag == ABI_TAG_LAZY || tag == ABI_TAG_FORWARD ? -1 : tag;
}

bool atom_is_immediate(const Atom *atom)
{
    if (atom->form != ATOM_VAR)
        return atom->form == ATOM_WORD;
    if (shape_kind(atom->shape) == SHAPE_IMMEDIATE)
        return true;
    if (atom->def == NULL)
        return false;
    Op op = atom->def->op;
    return op <= OP_TAG || op == OP_FCOMPARE || op == OP_FORDER || op == OP_IS_INT ||
           op == OP_TAG_OF || op == OP_ARRAY_LENGTH;
}

BoxKind box_of_shape(ShapeKind number)
{
    static const BoxKind boxes[] = { [SHAPE_FLOAT] = BOX_FLOAT,
                                     [SHAPE_INT32] = BOX_INT32,
                                     [SHAPE_INT64] = BOX_INT64,
                                     [SHAPE_NATIVEINT] = BOX_NATIVEINT };
    return boxes[number];
}

static ShapeKind box_shape(BoxKind box)
{
    static const ShapeKind shapes[] = {
        [BOX_FLOAT] = SHAPE_FLOAT,
        [BOX_INT32] = SHAPE_INT32,
        [BOX_INT64] = SHAPE_INT64,
        [BOX_NATIVEINT] = SHAPE_NATIVEINT,
    };
    return shapes[box];
}

ShapeKind atom_shape(Unit *unit, Atom *atom)
{
    if (atom->kind != KIND_VALUE)
        return SHAPE_ANY;
    if (atom_is_immediate(atom))
        return SHAPE_IMMEDIATE;
    if (atom_def(atom, OP_BOX))
        return box_shape((BoxKind)atom->def->imm);
    if (atom->form != ATOM_STATIC)
        return shape_kind(atom->shape);
    const Static *data = static_force(unit, atom->data);
    if (data->kind == STATIC_BOX)
        return box_shape(data->box);
    return data->kind == STATIC_STRING ? SHAPE_STRING : SHAPE_ANY;
}

static Range full_range(Kind kind)
{
    return kind == KIND_VALUE ? (Range){ INT64_MIN / 2, INT64_MAX / 2 }
                              : (Range){ INT64_MIN, INT64_MAX };
}

static Range binary_range(Op op, Range a, Range b, Range full)
{
    Range range = full;
    if (op == OP_AND && (a.low >= 0 || b.low >= 0))
        return (Range){ 0, a.low < 0 || (b.low >= 0 && b.high < a.high) ? b.high : a.high };
    if (op == OP_MOD && b.low > 0)
        return (Range){ a.low >= 0 ? 0 : 1 - b.high, b.high - 1 };
    if (op == OP_DIV && b.low > 0 && a.low >= 0)
        return (Range){ 0, a.high / b.low };
    if ((op == OP_SHR || op == OP_SAR) && b.low == b.high && b.low > 0 && b.low < 63) {
        if (op == OP_SAR || a.low >= 0)
            return (Range){ a.low >> b.low, a.high >> b.low };
        return (Range){ 0, full.high >> (b.low - 1) };
    }
    if (op == OP_ADD && (__builtin_add_overflow(a.low, b.low, &range.low) ||
                         __builtin_add_overflow(a.high, b.high, &range.high)))
        return full;
    if (op == OP_SUB && (__builtin_sub_overflow(a.low, b.high, &range.low) ||
                         __builtin_sub_overflow(a.high, b.low, &range.high)))
        return full;
    return range.low < full.low || range.high > full.high ? full : range;
}

static Range range_to_depth(const Atom *atom, uint32_t depth)
{
    static const int64_t longest = INT64_C(1) << 57;
    if (atom->form == ATOM_WORD) {
        int64_t number = atom->kind == KIND_VALUE ? atom->word >> 1 : atom->word;
        return (Range){ number, number };
    }
    Range full = full_range(atom->kind);
    if (atom->form != ATOM_VAR || atom->def == NULL || depth == 0)
        return full;
    const Let *let = atom->def;
    Op op = let->op;
    if (op == OP_COMPARE || op == OP_FCOMPARE || op == OP_IS_INT)
        return (Range){ 0, 1 };
    if (op == OP_ORDER || op == OP_FORDER)
        return (Range){ -1, 1 };
    if (op == OP_ARRAY_LENGTH || op == OP_STRING_LENGTH)
        return (Range){ 0, longest };
    if (op == OP_TAG_OF || (op == OP_LOAD && let->imm == MEMORY_U8))
        return (Range){ 0, UINT8_MAX };
    if (op == OP_LOAD && let->imm == MEMORY_U16)
        return (Range){ 0, UINT16_MAX };
    if (op == OP_SIGN_EXTEND || (op == OP_LOAD && let->imm <= MEMORY_S32))
        return (Range){ INT32_MIN, INT32_MAX };
    if (op == OP_TAG || op == OP_UNTAG) {
        Range range = range_to_depth(let->args[0], depth - 1);
        return range.low < full.low || range.high > full.high ? full : range;
    }
    if (op > OP_SAR)
        return full;
    return binary_range(op, range_to_depth(let->args[0], depth - 1),
                        range_to_depth(let->args[1], depth - 1), full);
}

Range atom_range(const Atom *atom)
{
    return range_to_depth(atom, MAX_RANGE_DEPTH);
}
