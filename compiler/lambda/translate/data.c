/* Making and reading data: constants, constructors, records, arrays and lazy values. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/typing/type.h"
#include "runtime/abi.h"

Lambda *translate_constant(Translator *t, AstConstant constant)
{
    static const LiteralKind kinds[] = {
        [AST_CONSTANT_INT] = LITERAL_INT,       [AST_CONSTANT_CHAR] = LITERAL_INT,
        [AST_CONSTANT_INT32] = LITERAL_INT32,   [AST_CONSTANT_INT64] = LITERAL_INT64,
        [AST_CONSTANT_FLOAT] = LITERAL_FLOAT,   [AST_CONSTANT_NATIVEINT] = LITERAL_NATIVEINT,
        [AST_CONSTANT_STRING] = LITERAL_STRING,
    };
    LambdaLiteral literal = { .kind = kinds[constant.kind] };
    if (constant.kind == AST_CONSTANT_STRING)
        literal.string = constant.string;
    else if (constant.kind == AST_CONSTANT_FLOAT)
        literal.real = constant.real;
    else
        literal.integer = constant.integer;
    return lambda_literal(t->unit, literal);
}

static bool are_literals(Lambdas terms)
{
    for (uint32_t i = 0; i < terms.count; i++)
        if (terms.items[i]->kind != LAMBDA_LITERAL)
            return false;
    return true;
}

static Lambda *allocate(Translator *t, LambdaPrimitive make, Lambdas fields, const Mode *mode,
                        Loc loc)
{
    make.is_local = region_takes(t, mode);
    return lambda_allocation(t->unit, t->owner, make, fields, loc);
}

Lambda *translate_block(Translator *t, uint32_t tag, Lambdas fields, const Mode *mode, Loc loc)
{
    if (are_literals(fields))
        return lambda_block(t->unit, t->owner, tag, fields, loc);
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK, .block = { .tag = tag } };
    return allocate(t, make, fields, mode, loc);
}

/* The fields that precede a constructor's arguments. */
static Lambdas leading_fields(Translator *t, const TypedExpr *expr, const ConstructorDesc *of)
{
    if (of == NULL || of->repr != CONSTRUCTOR_EXTENSION)
        return (Lambdas){ 0 };
    return LAMBDAS(t->unit,
                   translate_path(t, expr->env, NAMESPACE_EXTENSION, of->extension, expr->loc));
}

static Lambda *make_record(Translator *t, const TypedExpr *expr, const ConstructorDesc *inlined_in);

Lambda *translate_construct(Translator *t, const TypedExpr *expr)
{
    const ConstructorDesc *constructor = expr->construct.constructor;
    TypedExprs arguments = expr->construct.arguments;
    translate_note_type(t, expr->env, constructor->result);
    if (constructor->repr == CONSTRUCTOR_CONSTANT)
        return lambda_int(t->unit, constructor->tag);
    if (constructor->inline_record != NULL && arguments.items[0]->kind == TYPED_RECORD)
        return make_record(t, arguments.items[0], constructor);
    if (constructor->repr == CONSTRUCTOR_UNBOXED || constructor->inline_record != NULL)
        return translate_expr(t, arguments.items[0]);
    Lambdas fields = leading_fields(t, expr, constructor);
    if (arguments.count == 0)
        return fields.items[0];
    for (uint32_t i = 0; i < arguments.count; i++) {
        Lambda *field = translate_expr(t, arguments.items[i]);
        vec_push(t->arena, &fields, field);
    }
    uint32_t tag = constructor->repr == CONSTRUCTOR_BLOCK ? constructor->tag : 0;
    return translate_block(t, tag, fields, expr->construct.mode, expr->loc);
}

Lambda *translate_variant(Translator *t, const TypedExpr *expr)
{
    Lambda *tag = lambda_int(t->unit, tag_hash(expr->variant.tag));
    if (expr->variant.argument == NULL)
        return tag;
    Lambdas fields = LAMBDAS(t->unit, tag, translate_expr(t, expr->variant.argument));
    return translate_block(t, 0, fields, expr->variant.mode, expr->loc);
}

Lambda *translate_array(Translator *t, const TypedExpr *expr)
{
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_ARRAY,
                             .array = { translate_elements(t, expr->env, expr->type) } };
    Lambdas items = translate_exprs(t, expr->tuple.items);
    return allocate(t, make, items, items.count > 0 ? expr->tuple.mode : NULL, expr->loc);
}

/* ---- Records ---- */

static uint32_t field_index(const LabelDesc *label)
{
    return label->position + (label->owner->record_repr == RECORD_EXTENSION);
}

Lambda *translate_field(Translator *t, Lambda *record, const LabelDesc *label, const Shape *shape,
                        const Mode *box_mode, Loc loc)
{
    RecordRepr repr = label->owner->record_repr;
    if (repr == RECORD_UNBOXED)
        return record;
    LambdaPrimitive load = { .kind = repr == RECORD_FLOAT ? PRIMITIVE_FLOAT_FIELD : PRIMITIVE_FIELD,
                             .field = { field_index(label), label->is_mutable, shape } };
    if (repr == RECORD_FLOAT)
        return allocate(t, load, LAMBDAS(t->unit, record), box_mode, loc);
    return lambda_primitive(t->unit, load, LAMBDAS(t->unit, record), loc);
}

Lambda *translate_set_field(Translator *t, const TypedExpr *expr)
{
    const LabelDesc *label = expr->field.label;
    const TypedExpr *value = expr->field.value;
    bool is_flat = label->owner->record_repr == RECORD_FLOAT;
    LambdaPrimitive store = {
        .kind = is_flat ? PRIMITIVE_SET_FLOAT_FIELD : PRIMITIVE_SET_FIELD,
        .field = { field_index(label), true, translate_shape(t, expr->env, value->type) },
    };
    translate_note_type(t, expr->env, label->record);
    Lambda *record = translate_expr(t, expr->field.record);
    return lambda_primitive(t->unit, store, LAMBDAS(t->unit, record, translate_expr(t, value)),
                            expr->loc);
}

static Lambda *record_block(Translator *t, const TypedExpr *expr, uint32_t tag, Lambdas fields)
{
    const TypeDecl *decl = expr->record.fields.items[0].label->owner;
    bool is_flat = decl->record_repr == RECORD_FLOAT;
    LambdaPrimitive make = { .kind = is_flat ? PRIMITIVE_MAKE_FLOAT_RECORD : PRIMITIVE_MAKE_BLOCK,
                             .block = { .tag = tag } };
    for (uint32_t i = 0; i < decl->labels.count; i++)
        make.block.is_mutable |= decl->labels.items[i]->is_mutable;
    if (!make.block.is_mutable && are_literals(fields)) {
        Lambda *block = lambda_block(t->unit, t->owner, tag, fields, expr->loc);
        if (is_flat) {
            LambdaLiteral flat = *block->literal.value;
            flat.kind = LITERAL_FLOAT_RECORD;
            block->literal.value = arena_copy(t->arena, &flat, sizeof flat);
        }
        return block;
    }
    if (make.block.is_mutable && !is_flat) {
        make.block.field_shapes = ARENA_ARRAY(t->arena, const Shape *, fields.count);
        for (uint32_t i = 0; i < expr->record.fields.count; i++) {
            const TypedField *field = &expr->record.fields.items[i];
            make.block.field_shapes[field_index(field->label)] =
                translate_shape(t, expr->env, field->type);
        }
    }
    return allocate(t, make, fields, expr->record.mode, expr->loc);
}

static Lambda *make_record(Translator *t, const TypedExpr *expr, const ConstructorDesc *inlined_in)
{
    LambdaChain chain = { 0 };
    LambdaVariable *base = NULL;
    if (expr->record.base != NULL)
        base = chain_name(t->unit, &chain, translate_expr(t, expr->record.base), NULL);
    Lambdas fields = leading_fields(t, expr, inlined_in);
    for (uint32_t i = 0; i < expr->record.fields.count; i++) {
        const TypedField *field = &expr->record.fields.items[i];
        Lambda *value =
            field->value != NULL
                ? translate_expr(t, field->value)
                : translate_field(t, lambda_use(t->unit, base), field->label,
                                  translate_shape(t, expr->env, field->type), NULL, expr->loc);
        vec_push(t->arena, &fields, value);
    }
    RecordRepr repr = expr->record.fields.items[0].label->owner->record_repr;
    if (repr == RECORD_UNBOXED)
        return chain_end(&chain, fields.items[0]);
    uint32_t tag = inlined_in != NULL && repr == RECORD_INLINED ? inlined_in->tag : 0;
    return chain_end(&chain, record_block(t, expr, tag, fields));
}

Lambda *translate_record(Translator *t, const TypedExpr *expr)
{
    const LabelDesc *label = expr->record.fields.items[0].label;
    translate_note_type(t, expr->env, label->record);
    return make_record(t, expr, label->owner->inlined_in);
}

/* ---- Lazy values ---- */

static bool needs_no_computing(const TypedExpr *expr)
{
    if (expr->kind == TYPED_CONSTRUCT)
        return expr->construct.arguments.count == 0;
    return expr->kind == TYPED_CONSTANT || expr->kind == TYPED_IDENT ||
           expr->kind == TYPED_FUNCTION;
}

Lambda *translate_lazy(Translator *t, const TypedExpr *expr)
{
    const TypedExpr *inner = expr->inner;
    if (needs_no_computing(inner)) {
        Lambda *value = translate_expr(t, inner);
        /* A value stands for itself unless it could be taken for a float or another lazy. */
        ShapeKind kind = shape_kind(translate_shape(t, inner->env, inner->type));
        if (inner->kind == TYPED_FUNCTION || (kind != SHAPE_ANY && kind != SHAPE_FLOAT))
            return value;
        return lambda_mutable_block(t->unit, t->owner, ABI_TAG_FORWARD, LAMBDAS(t->unit, value),
                                    expr->loc);
    }
    FunctionScope scope;
    function_add_parameter(t, function_enter_made(t, &scope, "(lazy)", expr->loc), "unit", NULL);
    SourceRegion region;
    region_open(t, &region, true);
    Lambda *body = region_close(t, translate_expr(t, inner), NULL);
    return lambda_mutable_block(t->unit, t->owner, ABI_TAG_LAZY,
                                LAMBDAS(t->unit, function_leave(t, &scope, body)), expr->loc);
}

Lambda *translate_force(Translator *t, Env *env, Lambda *value, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaChain chain = { 0 };
    LambdaVariable *lazy = chain_name(unit, &chain, value, NULL);
    Lambda *by_tag = lambda_new(unit, LAMBDA_SWITCH);
    LambdaSwitch *cases = by_tag->switch_ = ARENA_NEW(t->arena, LambdaSwitch);
    cases->scrutinee = lambda_unary(unit, PRIMITIVE_MUTABLE_TAG, lambda_use(unit, lazy));
    vec_push(t->arena, &cases->cases, (LambdaCase){ ABI_TAG_FORCING, 0 });
    vec_push(t->arena, &cases->cases, (LambdaCase){ ABI_TAG_LAZY, 0 });
    vec_push(t->arena, &cases->cases, (LambdaCase){ ABI_TAG_FORWARD, 1 });
    cases->arms = LAMBDAS(unit,
                          translate_library_call(t, env, "CamlinternalLazy", "force_lazy_block",
                                                 LAMBDAS(unit, lambda_use(unit, lazy)), loc),
                          lambda_mutable_field(unit, lambda_use(unit, lazy), 0, NULL));
    cases->otherwise = lambda_use(unit, lazy);
    Lambda *is_int = lambda_unary(unit, PRIMITIVE_IS_INT, lambda_use(unit, lazy));
    return chain_end(&chain, lambda_if(unit, is_int, lambda_use(unit, lazy), by_tag));
}
