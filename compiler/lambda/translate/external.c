/* Externals: calls of C functions, and the `%` builtins specialised by their type at each use. */
#include "compiler/lambda/translate/translator.h"
#include "compiler/typing/predef.h"
#include "compiler/typing/scheme.h"

#include <string.h>

/* The type of a parameter, or of the result at the arity. */
static Type *type_at(Translator *t, const ExternalUse *use, uint32_t index)
{
    Type *type = use->type;
    for (uint32_t i = 0; i < use->external->arity; i++) {
        type = type_expand_head(t->typer, use->env, type);
        CHECK(type->kind == TYPE_ARROW);
        if (i == index)
            return type->arrow.parameter;
        type = type->arrow.result;
    }
    return type;
}

static const Shape *shape_at(Translator *t, const ExternalUse *use, uint32_t index)
{
    return translate_shape(t, use->env, type_at(t, use, index));
}

static LambdaPassing passing_of(ExternalPosition position)
{
    static const LambdaPassing passings[] = {
        [NATIVE_VALUE] = PASS_AS_VALUE,         [NATIVE_FLOAT] = PASS_AS_FLOAT,
        [NATIVE_INT32] = PASS_AS_INT32,         [NATIVE_INT64] = PASS_AS_INT64,
        [NATIVE_NATIVEINT] = PASS_AS_NATIVEINT, [NATIVE_UNTAGGED] = PASS_AS_UNTAGGED,
    };
    return passings[position.repr];
}

static Lambda *call_c(Translator *t, const ExternalUse *use, Lambdas arguments)
{
    const External *external = use->external;
    LambdaPassing *parameters = ARENA_ARRAY(t->arena, LambdaPassing, external->arity);
    for (uint32_t i = 0; i < external->arity; i++)
        parameters[i] = passing_of(external->positions[i]);
    LambdaPassing result = passing_of(external->positions[external->arity]);
    LambdaPrimitive call = {
        .kind = PRIMITIVE_EXTERNAL,
        .is_local = region_takes(t, use->mode),
        .external = { external->native_name != NULL ? external->native_name : external->name,
                      parameters, result, external->no_alloc },
    };
    if (result == PASS_AS_VALUE || result == PASS_AS_UNTAGGED)
        return lambda_primitive(t->unit, call, arguments, use->loc);
    return lambda_allocation(t->unit, t->owner, call, arguments, use->loc);
}

/* ---- Builtins that the middle end implements ---- */

static bool is_constant_constructor(const TypedExpr *expr)
{
    if (expr->kind == TYPED_CONSTRUCT)
        return expr->construct.constructor->repr == CONSTRUCTOR_CONSTANT;
    return expr->kind == TYPED_VARIANT && expr->variant.argument == NULL;
}

static LambdaOperands comparison_operands(Translator *t, const ExternalUse *use, Builtin id)
{
    if ((id == BUILTIN_EQUAL || id == BUILTIN_NOTEQUAL) && use->arguments != NULL &&
        (is_constant_constructor(use->arguments[0].value) ||
         is_constant_constructor(use->arguments[1].value)))
        return OPERANDS_IMMEDIATE;
    return translate_operands(t, use->env, type_at(t, use, 0));
}

/* The position in `names` of a type's own name, or -1. */
static int16_t bigarray_number(Translator *t, Env *env, Type *type, const char *const *names,
                               size_t count)
{
    type = type_expand_head(t->typer, env, type);
    if (type->kind != TYPE_CONSTR || path_head(type->constr.path)->kind != IDENT_UNIT)
        return -1;
    for (size_t i = 0; i < count; i++)
        if (symbol_is(path_last(type->constr.path), names[i]))
            return (int16_t)i;
    return -1;
}

static void specialise_bigarray(Translator *t, const ExternalUse *use, LambdaPrimitive *operation)
{
    static const char *const kinds[] = {
        "float32_elt",      "float64_elt",        "int8_signed_elt", "int8_unsigned_elt",
        "int16_signed_elt", "int16_unsigned_elt", "int32_elt",       "int64_elt",
        "int_elt",          "nativeint_elt",      "complex32_elt",   "complex64_elt",
    };
    static const char *const layouts[] = { "c_layout", "fortran_layout" };
    Type *array = type_expand_head(t->typer, use->env, type_at(t, use, 0));
    if (array->kind != TYPE_CONSTR || array->constr.arguments.count != 3)
        return;
    Type **arguments = array->constr.arguments.items;
    operation->builtin.bigarray_kind =
        bigarray_number(t, use->env, arguments[1], kinds, COUNT_OF(kinds));
    operation->builtin.bigarray_layout =
        bigarray_number(t, use->env, arguments[2], layouts, COUNT_OF(layouts));
}

static void specialise_array(Translator *t, const ExternalUse *use, LambdaPrimitive *operation)
{
    operation->builtin.elements = translate_elements(t, use->env, type_at(t, use, 0));
    /* The result of a get, or the last parameter of a set. */
    if (operation->builtin.id != BUILTIN_ARRAY_LENGTH)
        operation->builtin.element_shape = shape_at(t, use, 2);
}

static Lambda *call_builtin(Translator *t, const ExternalUse *use, Builtin id, Lambdas arguments)
{
    LambdaPrimitive operation = { .kind = PRIMITIVE_BUILTIN,
                                  .builtin = {
                                      .id = id, .bigarray_kind = -1, .bigarray_layout = -1 } };
    if (id >= BUILTIN_EQUAL && id <= BUILTIN_COMPARE)
        operation.builtin.operands = comparison_operands(t, use, id);
    else if (id >= BUILTIN_ARRAY_LENGTH && id <= BUILTIN_ARRAY_UNSAFE_SET)
        specialise_array(t, use, &operation);
    else if (id >= BUILTIN_FLOATARRAY_LENGTH && id <= BUILTIN_FLOATARRAY_UNSAFE_SET)
        operation.builtin.elements = ELEMENTS_FLOAT;
    else if (id >= BUILTIN_CAML_BA_DIM_1 && id <= BUILTIN_CAML_BA_UNSAFE_SET_3)
        specialise_bigarray(t, use, &operation);
    LambdaElements elements = operation.builtin.elements;
    if (!builtin_allocates(id) || elements == ELEMENTS_IMMEDIATE || elements == ELEMENTS_NOT_FLOAT)
        return lambda_primitive(t->unit, operation, arguments, use->loc);
    operation.is_local =
        builtin_result_mode(id) == BUILTIN_MODE_SHARED && region_takes(t, use->mode);
    return lambda_allocation(t->unit, t->owner, operation, arguments, use->loc);
}

/* ---- Builtins that are control flow or plain structure ---- */

/* `%field0` serves both `!` and `fst`. */
static Lambda *load_field(Translator *t, const ExternalUse *use, Lambda *block, uint32_t index)
{
    bool is_tuple = type_expand_head(t->typer, use->env, type_at(t, use, 0))->kind == TYPE_TUPLE;
    return (is_tuple ? lambda_field : lambda_mutable_field)(t->unit, block, index,
                                                            shape_at(t, use, 1));
}

static Lambda *make_reference(Translator *t, const ExternalUse *use, Lambdas arguments)
{
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK,
                             .is_local = region_takes(t, use->mode),
                             .block = { 0, true, ARENA_NEW(t->arena, const Shape *) } };
    make.block.field_shapes[0] = shape_at(t, use, 0);
    return lambda_allocation(t->unit, t->owner, make, arguments, use->loc);
}

static Lambda *step_reference(Translator *t, Lambda *operand, Builtin step)
{
    LambdaUnit *unit = t->unit;
    const Shape *shape = shape_scalar(SHAPE_IMMEDIATE);
    LambdaChain chain = { 0 };
    LambdaVariable *reference = chain_name(unit, &chain, operand, NULL);
    Lambda *old = lambda_mutable_field(unit, lambda_use(unit, reference), 0, shape);
    return chain_end(&chain,
                     lambda_set_field(unit, lambda_use(unit, reference), 0,
                                      lambda_builtin(unit, step, LAMBDAS(unit, old)), shape));
}

static LambdaRaise raise_kind(const Translator *t, const ExternalUse *use)
{
    const TypedExpr *exception = use->arguments != NULL ? use->arguments[0].value : NULL;
    bool is_caught = exception != NULL && exception->kind == TYPED_IDENT &&
                     map_get(&t->caught, MAP_KEY(exception->ident.path)) != NULL;
    return is_caught ? LAMBDA_RAISE_AGAIN : LAMBDA_RAISE_PLAIN;
}

static Lambda *raise_with_backtrace(Translator *t, Lambdas arguments, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaChain chain = { 0 };
    LambdaVariable *exception = chain_name(unit, &chain, arguments.items[0], NULL);
    Lambdas operands = LAMBDAS(unit, lambda_use(unit, exception), arguments.items[1]);
    chain_effect(unit, &chain,
                 lambda_external(unit, "caml_restore_raw_backtrace", false, operands, loc));
    return chain_end(&chain,
                     lambda_raise(unit, LAMBDA_RAISE_AGAIN, lambda_use(unit, exception), loc));
}

/* The label of %sendself indexes the object's own table; any other is a public method's. */
static Lambda *send_by_label(Translator *t, Builtin id, Lambdas arguments, Loc loc)
{
    LambdaUnit *unit = t->unit;
    LambdaChain chain = { 0 };
    LambdaVariable *self = chain_name(unit, &chain, arguments.items[0], NULL);
    Lambda *object = lambda_use(unit, self), *label = arguments.items[1];
    Lambda *method =
        id == BUILTIN_SENDSELF
            ? lambda_builtin(unit, BUILTIN_ARRAY_UNSAFE_GET,
                             LAMBDAS(unit, lambda_mutable_field(unit, object, 0, NULL), label))
            : lambda_external(unit, "caml_get_public_method", true, LAMBDAS(unit, object, label),
                              loc);
    return chain_end(
        &chain, lambda_apply(unit, t->owner, loc, method, LAMBDAS(unit, lambda_use(unit, self))));
}

static Lambda *location_value(Translator *t, Builtin id, Loc loc)
{
    LambdaUnit *unit = t->unit;
    if (id == BUILTIN_LOC_LINE)
        return lambda_int(unit, loc.line);
    if (id == BUILTIN_LOC_POS) {
        Lambdas fields = LAMBDAS(unit, lambda_string(unit, loc.file), lambda_int(unit, loc.line),
                                 lambda_int(unit, loc.column), lambda_int(unit, loc.end_column));
        return lambda_block(unit, NULL, 0, fields, loc);
    }
    if (id == BUILTIN_LOC_LOC)
        return lambda_string(
            unit, symbol_format(t->typer->symbols, "File \"%s\", line %u, characters %u-%u",
                                loc.file->text, loc.line, loc.column, loc.end_column));
    if (id == BUILTIN_LOC_FUNCTION)
        return lambda_string(unit, symbol_of(t->typer->symbols, translate_scope_name(t, t->owner)));
    return lambda_string(unit, id == BUILTIN_LOC_FILE ? loc.file : unit->compiler->module_name);
}

static Lambda *locate(Translator *t, const ExternalUse *use, Builtin id, Lambdas arguments)
{
    if (arguments.count == 0)
        return location_value(t, id, use->loc);
    return translate_block(t, 0,
                           LAMBDAS(t->unit, location_value(t, id, use->loc), arguments.items[0]),
                           NULL, use->loc);
}

/* NULL for a builtin that is not expanded here. */
static Lambda *expand_control(Translator *t, const ExternalUse *use, Builtin id, Lambdas arguments)
{
    LambdaUnit *unit = t->unit;
    Lambda **operands = arguments.items;
    const Shape *boolean = shape_scalar(SHAPE_IMMEDIATE);
    if (id == BUILTIN_IDENTITY)
        return operands[0];
    if (id == BUILTIN_IGNORE)
        return lambda_sequence(unit, operands[0], lambda_int(unit, 0));
    if (id == BUILTIN_APPLY || id == BUILTIN_REVAPPLY)
        return lambda_apply(unit, t->owner, use->loc, operands[id == BUILTIN_REVAPPLY],
                            LAMBDAS(unit, operands[id == BUILTIN_APPLY]));
    if (id == BUILTIN_SEQUAND)
        return lambda_shaped(lambda_if(unit, operands[0], operands[1], lambda_int(unit, 0)),
                             boolean);
    if (id == BUILTIN_SEQUOR)
        return lambda_shaped(lambda_if(unit, operands[0], lambda_int(unit, 1), operands[1]),
                             boolean);
    if (id == BUILTIN_RAISE)
        return lambda_raise(unit, raise_kind(t, use), operands[0], use->loc);
    if (id == BUILTIN_RERAISE || id == BUILTIN_RAISE_NOTRACE)
        return lambda_raise(unit,
                            id == BUILTIN_RERAISE ? LAMBDA_RAISE_AGAIN : LAMBDA_RAISE_NO_TRACE,
                            operands[0], use->loc);
    if (id == BUILTIN_RAISE_WITH_BACKTRACE)
        return raise_with_backtrace(t, arguments, use->loc);
    if (id == BUILTIN_SEND || id == BUILTIN_SENDCACHE || id == BUILTIN_SENDSELF)
        return send_by_label(t, id, arguments, use->loc);
    return NULL;
}

static Lambda *expand_structure(Translator *t, const ExternalUse *use, Builtin id,
                                Lambdas arguments)
{
    Lambda **operands = arguments.items;
    if (id == BUILTIN_FIELD0 || id == BUILTIN_FIELD1)
        return load_field(t, use, operands[0], id == BUILTIN_FIELD1);
    if (id == BUILTIN_SETFIELD0)
        return lambda_set_field(t->unit, operands[0], 0, operands[1], shape_at(t, use, 1));
    if (id == BUILTIN_MAKEMUTABLE)
        return make_reference(t, use, arguments);
    if (id == BUILTIN_MAKEBLOCK)
        return lambda_block(t->unit, t->owner, 0, arguments, use->loc);
    if (id == BUILTIN_INT_AS_POINTER)
        return lambda_external(t->unit, "caml_int_as_pointer", true, arguments, use->loc);
    if (id == BUILTIN_INCR || id == BUILTIN_DECR)
        return step_reference(t, operands[0],
                              id == BUILTIN_INCR ? BUILTIN_SUCCINT : BUILTIN_PREDINT);
    return id == BUILTIN_LAZY_FORCE ? translate_force(t, use->env, operands[0], use->loc) : NULL;
}

Lambda *translate_external_call(Translator *t, const ExternalUse *use, Lambdas arguments)
{
    const Symbol *name = use->external->name;
    if (name->text[0] != '%')
        return call_c(t, use, arguments);
    Builtin id;
    if (!builtin_find(name, &id))
        diag_fail(t->typer->diag, use->loc, "Unknown builtin primitive \"%s\"", name->text);
    if (id >= BUILTIN_LOC_FILE && id <= BUILTIN_LOC_POS && arguments.count <= 1)
        return locate(t, use, id, arguments);
    if (arguments.count != builtin_arity(id))
        diag_fail(t->typer->diag, use->loc, "Wrong arity for builtin primitive \"%s\"", name->text);
    Lambda *term = expand_control(t, use, id, arguments);
    if (term == NULL)
        term = expand_structure(t, use, id, arguments);
    return term != NULL ? term : call_builtin(t, use, id, arguments);
}

Lambda *translate_external_value(Translator *t, ExternalUse use, Definition *definition)
{
    const External *external = use.external;
    if (external->arity == 0)
        return translate_external_call(t, &use, (Lambdas){ 0 });
    FunctionScope scope;
    const char *name = external->name->text + (external->name->text[0] == '%');
    LambdaFunction *stub =
        definition != NULL
            ? function_enter(t, &scope, definition)
            : function_enter_made(t, &scope, arena_format(t->arena, "(%s)", name), use.loc);
    stub->attributes.is_stub = true;
    Type *type = use.type;
    for (uint32_t i = 0; i < external->arity; i++) {
        type = type_expand_head(t->typer, use.env, type);
        if (type->kind != TYPE_ARROW)
            diag_fail(t->typer->diag, use.loc, "The external %s is hidden by an abstract type",
                      name);
        function_add_parameter(t, stub, "operand",
                               translate_shape(t, use.env, type->arrow.parameter))
            ->is_local = mode_is_local(type->arrow.parameter_mode);
        if (i + 1 < external->arity)
            stub->local_partial_count += mode_is_local(type->arrow.return_mode);
        type = type->arrow.result;
    }
    stub->result_shape = translate_shape(t, use.env, type);
    return function_leave(t, &scope,
                          translate_external_call(t, &use, lambda_uses(t->unit, stub->parameters)));
}
