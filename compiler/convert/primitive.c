/* Literals, and Lambda's own primitives: blocks, fields, raising, other units and probes. */
#include "compiler/convert/lower.h"
#include "compiler/cps/import.h"
#include "runtime/abi.h"

static Atom *make_block(Converter *c, const Operation *operation, uint32_t tag, bool is_mutable)
{
    if (operation->count == 0)
        return unit_block(c->unit, tag == TAG_FLOAT_ARRAY ? 0 : tag, NULL, 0);
    Let let = { .op = OP_MAKE_BLOCK, .imm = tag, .is_mutable = is_mutable };
    let.arg_count = operation->count;
    let.args = operation->args;
    return emit_allocation(c, let, operation->boxing);
}

static Atom *make_flat_block(Converter *c, const Operation *operation, bool is_mutable)
{
    Operation flat = *operation;
    flat.args = ARENA_ARRAY(c->work, Atom *, operation->count + 1);
    for (uint32_t i = 0; i < operation->count; i++)
        flat.args[i] = emit_unbox(c, BOX_FLOAT, operation->args[i]);
    return make_block(c, &flat, TAG_FLOAT_ARRAY, is_mutable);
}

static Atom *convert_block_literal(Converter *c, const LambdaLiteral *literal, const Site *site)
{
    Operation block = { .count = literal->block.count, .boxing = { .site = site } };
    block.args = ARENA_ARRAY(c->work, Atom *, block.count + 1);
    for (uint32_t i = 0; i < block.count; i++)
        block.args[i] = convert_literal(c, literal->block.fields[i], NULL);
    if (literal->kind == LITERAL_FLOAT_RECORD)
        return make_flat_block(c, &block, false);
    return make_block(c, &block, literal->block.tag, false);
}

Atom *convert_literal(Converter *c, const LambdaLiteral *literal, const Site *site)
{
    switch (literal->kind) {
    case LITERAL_INT:
        return unit_int(c->unit, literal->integer);
    case LITERAL_FLOAT:
        return unit_box(c->unit, BOX_FLOAT, unit_float(c->unit, literal->real));
    case LITERAL_INT32:
        return unit_box(c->unit, BOX_INT32, emit_raw(c, (int32_t)literal->integer));
    case LITERAL_INT64:
        return unit_box(c->unit, BOX_INT64, emit_raw(c, literal->integer));
    case LITERAL_NATIVEINT:
        return unit_box(c->unit, BOX_NATIVEINT, emit_raw(c, literal->integer));
    case LITERAL_STRING:
        return unit_string(c->unit, literal->string);
    case LITERAL_BLOCK:
    case LITERAL_FLOAT_RECORD:
        return convert_block_literal(c, literal, site);
    }
    UNREACHABLE();
}

static Atom *emit_is_boxed_float(Converter *c, Atom *value)
{
    Atom *is_int = builder_unary(c->builder, OP_IS_INT, 0, KIND_VALUE, value);
    Choice choice = emit_choice(c, is_int, shape_scalar(SHAPE_IMMEDIATE));
    emit_otherwise(c, &choice, unit_int(c->unit, false));
    Atom *tag = builder_unary(c->builder, OP_TAG_OF, 0, KIND_VALUE, value);
    return emit_chosen(c, &choice,
                       emit_compare(c, COND_EQ, tag, unit_int(c->unit, ABI_TAG_DOUBLE)));
}

static Atom *make_array(Converter *c, const Operation *operation)
{
    LambdaElements elements = operation->primitive->array.elements;
    if (elements == ELEMENTS_FLOAT)
        return make_flat_block(c, operation, true);
    if (elements != ELEMENTS_UNKNOWN || operation->count == 0)
        return make_block(c, operation, 0, true);
    Choice choice = emit_choice(c, emit_is_boxed_float(c, operation->args[0]), NULL);
    emit_otherwise(c, &choice, make_flat_block(c, operation, true));
    return emit_chosen(c, &choice, make_block(c, operation, 0, true));
}

static Atom *get_field(Converter *c, const Operation *operation, Kind kind)
{
    const LambdaPrimitive *primitive = operation->primitive;
    Let let = { .op = primitive->field.is_mutable ? OP_MUTABLE_FIELD : OP_FIELD,
                .imm = primitive->field.index,
                .arg_count = 1,
                .args = operation->args };
    return builder_let(c->builder, &let, kind, kind == KIND_VALUE ? primitive->field.shape : NULL);
}

static Atom *set_field(Converter *c, const Operation *operation, StoreKind store)
{
    Let let = { .op = OP_SET_FIELD,
                .store = store,
                .imm = operation->primitive->field.index,
                .arg_count = 2,
                .args = operation->args };
    return builder_let(c->builder, &let, KIND_VALUE, NULL);
}

static Atom *raise_exception(Converter *c, const Operation *operation)
{
    static const RaiseKind kinds[] = { [LAMBDA_RAISE_PLAIN] = RAISE_REGULAR,
                                       [LAMBDA_RAISE_AGAIN] = RAISE_AGAIN,
                                       [LAMBDA_RAISE_NO_TRACE] = RAISE_NO_TRACE };
    builder_raise(c->builder, operation->args[0], kinds[operation->primitive->raise]);
    return emit_unit(c);
}

static Atom *probe_is_enabled(Converter *c, const LambdaPrimitive *primitive)
{
    Let let = { .op = OP_PROBE_ENABLED,
                .name = primitive->probe.name,
                .imm = primitive->probe.is_enabled_at_init };
    return builder_let(c->builder, &let, KIND_VALUE, shape_scalar(SHAPE_IMMEDIATE));
}

static Atom *probe(Converter *c, const Operation *operation)
{
    Choice choice = emit_choice(c, probe_is_enabled(c, operation->primitive), NULL);
    Call call = { .closure = operation->args[0],
                  .args = operation->args + 1,
                  .arg_count = operation->count - 1,
                  .origin = emit_origin(c, operation->boxing.site),
                  .loc = c->builder->loc };
    inliner_call(&c->frame->inliner, &call);
    emit_otherwise(c, &choice, emit_unit(c));
    return emit_chosen(c, &choice, emit_unit(c));
}

static Atom *lower_builtin(Converter *c, const Operation *operation)
{
    Builtin id = operation->primitive->builtin.id;
    if (id == BUILTIN_BYTES_TO_STRING || id == BUILTIN_BYTES_OF_STRING)
        return operation->args[0];
    const Lowering *lowering =
        number_lowerings[id].rule ? &number_lowerings[id] : &memory_lowerings[id];
    CHECK(lowering->rule);
    return lowering->rule(c, operation, lowering);
}

static Atom *lower(Converter *c, const Operation *operation)
{
    const LambdaPrimitive *primitive = operation->primitive;
    switch (primitive->kind) {
    case PRIMITIVE_MAKE_BLOCK:
        return make_block(c, operation, primitive->block.tag, primitive->block.is_mutable);
    case PRIMITIVE_MAKE_FLOAT_RECORD:
        return make_flat_block(c, operation, primitive->block.is_mutable);
    case PRIMITIVE_MAKE_ARRAY:
        return make_array(c, operation);
    case PRIMITIVE_FIELD:
        return get_field(c, operation, KIND_VALUE);
    case PRIMITIVE_SET_FIELD:
        return set_field(c, operation, lower_store_kind(primitive->field.shape));
    case PRIMITIVE_FLOAT_FIELD:
        return emit_box(c, BOX_FLOAT, get_field(c, operation, KIND_FLOAT), operation->boxing);
    case PRIMITIVE_SET_FLOAT_FIELD:
        operation->args[1] = emit_unbox(c, BOX_FLOAT, operation->args[1]);
        return set_field(c, operation, STORE_PLAIN);
    case PRIMITIVE_IS_INT:
        return builder_unary(c->builder, OP_IS_INT, 0, KIND_VALUE, operation->args[0]);
    case PRIMITIVE_TAG:
        return builder_unary(c->builder, OP_TAG_OF, 0, KIND_VALUE, operation->args[0]);
    case PRIMITIVE_MUTABLE_TAG:
        return builder_unary(c->builder, OP_MUTABLE_TAG, 0, KIND_VALUE, operation->args[0]);
    case PRIMITIVE_RAISE:
        return raise_exception(c, operation);
    case PRIMITIVE_EXTERNAL:
        return lower_external(c, operation);
    case PRIMITIVE_UNIT:
        return import_module_block(c->unit, primitive->name);
    case PRIMITIVE_PREDEFINED_EXCEPTION:
        return unit_foreign(c->unit, symbol_format(c->unit->compiler->symbols, "caml_exn_%s",
                                                   primitive->name->text));
    case PRIMITIVE_PROBE:
        return probe(c, operation);
    case PRIMITIVE_PROBE_IS_ENABLED:
        return probe_is_enabled(c, primitive);
    case PRIMITIVE_MARKER:
        builder_mark(c->builder, emit_origin(c, operation->boxing.site));
        return emit_unit(c);
    case PRIMITIVE_BUILTIN:
        return lower_builtin(c, operation);
    }
    UNREACHABLE();
}

Atom *convert_primitive(Converter *c, const Lambda *term)
{
    Operation operation = {
        .primitive = term->primitive.operation,
        .args = convert_operands(c, &term->primitive.arguments),
        .count = term->primitive.arguments.count,
        .boxing = { term->primitive.site, term->primitive.operation->is_local },
    };
    if (!converter_is_live(c))
        return emit_unit(c);
    if (term->primitive.site)
        c->builder->loc = &term->primitive.site->loc;
    else
        emit_locate(c, term->loc);
    return lower(c, &operation);
}

/* The collector may replace a lazy value by its contents, which it cannot do to static data. */
Atom *convert_static_block(Converter *c, const Lambda *term, const Symbol *name)
{
    const LambdaPrimitive *primitive =
        term->kind == LAMBDA_PRIMITIVE ? term->primitive.operation : NULL;
    if (primitive == NULL || primitive->kind != PRIMITIVE_MAKE_BLOCK || primitive->is_local ||
        primitive->block.tag == ABI_TAG_LAZY || primitive->block.tag == ABI_TAG_FORWARD)
        return NULL;
    Operation operation = { .args = convert_operands(c, &term->primitive.arguments),
                            .count = term->primitive.arguments.count,
                            .boxing.site = term->primitive.site };
    bool is_constant = !primitive->block.is_mutable;
    for (uint32_t i = 0; i < operation.count; i++)
        is_constant &= operation.args[i]->form != ATOM_VAR;
    if (is_constant || operation.count == 0 || !converter_is_live(c))
        return make_block(c, &operation, primitive->block.tag, false);

    Static *block = static_new(c->unit, STATIC_BLOCK, operation.count);
    block->tag = primitive->block.tag;
    block->is_mutable = primitive->block.is_mutable;
    block->text = name;
    for (uint32_t i = 0; i < operation.count; i++)
        emit_init_static(c, block, i, operation.args[i]);
    Let let = { .op = OP_MAKE_BLOCK, .arg_count = operation.count };
    let.origin = emit_origin(c, term->primitive.site);
    builder_record(c->builder, &let, OUTCOME_STATIC, REASON_TOP_LEVEL);
    return &block->atom;
}
