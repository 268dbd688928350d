#include "compiler/convert/emit.h"

#include "compiler/cps/fact.h"

void emit_locate(Converter *c, Loc loc)
{
    if (loc.line != 0)
        c->builder->loc = arena_copy(c->arena, &loc, sizeof loc);
}

const Origin *emit_origin(Converter *c, const Site *site)
{
    return site ? origin_of(c->unit->sites, site, NULL) : NULL;
}

Atom *emit_region(const Converter *c)
{
    return c->frame->region ? c->frame->region->atom : c->builder->body->region;
}

Atom *emit_unit(Converter *c)
{
    return unit_int(c->unit, 0);
}

Atom *emit_raw(Converter *c, int64_t word)
{
    return unit_word(c->unit, KIND_INT, word);
}

Atom *emit_tag(Converter *c, Atom *raw)
{
    return builder_unary(c->builder, OP_TAG, 0, KIND_VALUE, raw);
}

Atom *emit_untag(Converter *c, Atom *tagged)
{
    return builder_unary(c->builder, OP_UNTAG, 0, KIND_INT, tagged);
}

Atom *emit_word(Converter *c, Op op, Atom *a, Atom *b)
{
    return builder_binary(c->builder, op, 0, a->kind, a, b);
}

Atom *emit_compare(Converter *c, Condition condition, Atom *a, Atom *b)
{
    return builder_binary(c->builder, OP_COMPARE, condition, KIND_VALUE, a, b);
}

Atom *emit_field(Converter *c, Atom *block, uint32_t index, const Shape *shape)
{
    Let load = { .op = OP_FIELD, .arg_count = 1, .args = &block, .imm = index };
    return builder_let(c->builder, &load, KIND_VALUE, shape);
}

void emit_init_static(Converter *c, Static *block, uint32_t index, Atom *value)
{
    builder_binary(c->builder, OP_INIT_STATIC, index, KIND_VALUE, &block->atom, value);
}

Atom *emit_allocation(Converter *c, Let let, Boxing boxing)
{
    let.origin = emit_origin(c, boxing.site);
    let.has_region = boxing.is_local;
    let.args[let.arg_count] = emit_region(c);
    if (converter_is_live(c))
        builder_record(c->builder, &let, OUTCOME_REMOVED, REASON_UNUSED);
    return builder_let(c->builder, &let, KIND_VALUE, NULL);
}

Atom *emit_box(Converter *c, BoxKind box, Atom *number, Boxing boxing)
{
    Atom *args[2] = { number };
    return emit_allocation(c, (Let){ .op = OP_BOX, .imm = box, .arg_count = 1, .args = args },
                           boxing);
}

Atom *emit_unbox(Converter *c, BoxKind box, Atom *boxed)
{
    Kind kind = box == BOX_FLOAT ? KIND_FLOAT : KIND_INT;
    return builder_unary(c->builder, OP_UNBOX, box, kind, boxed);
}

Kind unboxed_kind(const Shape *unboxed)
{
    if (unboxed == NULL)
        return KIND_VALUE;
    return unboxed->kind == SHAPE_FLOAT ? KIND_FLOAT : KIND_INT;
}

Atom *emit_box_shape(Converter *c, const Shape *unboxed, Atom *atom, Boxing boxing)
{
    return unboxed ? emit_box(c, box_of_shape(unboxed->kind), atom, boxing) : atom;
}

Atom *emit_unbox_shape(Converter *c, const Shape *unboxed, Atom *atom)
{
    return unboxed ? emit_unbox(c, box_of_shape(unboxed->kind), atom) : atom;
}

Atom *emit_runtime_call(Converter *c, const char *name, CEffects effects, Atom **args,
                        uint32_t count, const Shape *result)
{
    Foreign *foreign = ARENA_NEW(c->arena, Foreign);
    *foreign = (Foreign){ .symbol = symbol_of(c->unit->compiler->symbols, name),
                          .may_allocate = effects == C_ANY,
                          .is_pure = effects == C_PURE };
    Let call = { .op = OP_C_CALL, .foreign = foreign, .arg_count = count, .args = args };
    return builder_let(c->builder, &call, KIND_VALUE, result);
}

Choice emit_choice(Converter *c, Atom *condition, const Shape *result)
{
    Cont *then = builder_cont(c->builder, 0);
    Choice choice = { builder_cont(c->builder, 0), builder_cont(c->builder, 1) };
    choice.join->params[0] = builder_var(c->builder, KIND_VALUE, result, NULL);
    builder_if(c->builder, condition, then, choice.otherwise);
    builder_enter(c->builder, then);
    return choice;
}

void emit_otherwise(Converter *c, const Choice *choice, Atom *first)
{
    builder_jump(c->builder, choice->join, &first);
    builder_enter(c->builder, choice->otherwise);
}

Atom *emit_chosen(Converter *c, const Choice *choice, Atom *second)
{
    builder_jump(c->builder, choice->join, &second);
    Atom **values = builder_enter(c->builder, choice->join);
    return values ? values[0] : emit_unit(c);
}
