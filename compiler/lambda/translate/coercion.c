/* Reshaping a module for the signature that it is given. */
#include "compiler/lambda/translate/translator.h"

Lambda *coerced_field(Translator *t, const CoercedModule *module, uint32_t position)
{
    if (module->block != NULL)
        return lambda_field(t->unit, lambda_use(t->unit, module->block), position, NULL);
    return lambda_use(t->unit, translate_variable(t, module->fields.items[position]));
}

static bool ignores_input(const Coercion *coercion)
{
    return coercion != NULL &&
           (coercion->kind == COERCION_PRIMITIVE || coercion->kind == COERCION_ALIAS);
}

static Lambda *module_block(Translator *t, Lambdas fields, Loc loc)
{
    LambdaPrimitive make = { .kind = PRIMITIVE_MAKE_BLOCK };
    return lambda_allocation(t->unit, t->owner, make, fields, loc);
}

static Lambda *coerce_structure(Translator *t, LambdaChain *chain, const Coercion *coercion,
                                CoercedModule module, Loc loc)
{
    map_put(t->arena, &t->coerced, MAP_KEY(coercion), &module);
    Lambdas fields = { 0 };
    for (uint32_t i = 0; i < coercion->fields.count; i++) {
        const CoercedField *field = &coercion->fields.items[i];
        Lambda *input =
            ignores_input(field->coercion) ? NULL : coerced_field(t, &module, field->position);
        Lambda *output = translate_coercion(t, chain, field->coercion, input, loc);
        vec_push(t->arena, &fields, output);
    }
    map_put(t->arena, &t->coerced, MAP_KEY(coercion), NULL);
    return module_block(t, fields, loc);
}

static Lambda *coerce_functor(Translator *t, const Coercion *coercion, LambdaVariable *functor,
                              Loc loc)
{
    FunctionScope scope;
    LambdaFunction *stub = function_enter_made(t, &scope, "(coercion)", loc);
    stub->attributes.is_stub = stub->attributes.is_functor = true;
    LambdaChain chain = { 0 };
    Lambda *parameter = lambda_use(t->unit, function_add_parameter(t, stub, "argument", NULL));
    Lambda *argument = translate_coercion(t, &chain, coercion->functor.argument, parameter, loc);
    Lambda *call = lambda_apply(t->unit, t->owner, loc, lambda_use(t->unit, functor),
                                LAMBDAS(t->unit, argument));
    Lambda *result = translate_coercion(t, &chain, coercion->functor.result, call, loc);
    return function_leave(t, &scope, chain_end(&chain, result));
}

/* The first wrapper of an external of this unit is what the external's definition stands for, and
 * later ones are its namesakes. One from another unit is named within the module being made. */
static Definition *define_wrapper(Translator *t, const Coercion *coercion, Loc loc)
{
    const Symbol *name = coercion->primitive.name;
    Definition *declared = map_get(&t->definitions, MAP_KEY(coercion->primitive.value->external));
    if (declared == NULL)
        return translate_define(t, DEFINITION_FUNCTION,
                                symbol_format(t->typer->symbols, "(%s)", name->text), NULL, loc,
                                (AstHash){ 0 });
    if (declared->kind == DEFINITION_FUNCTION)
        return definition_new(t->unit->sites, DEFINITION_FUNCTION, declared->parent, name,
                              declared->loc, declared->hash);
    declared->kind = DEFINITION_FUNCTION;
    return declared;
}

static Lambda *wrap_external(Translator *t, const Coercion *coercion, Loc loc)
{
    const External *external = coercion->primitive.value->external;
    Definition *definition = external->arity > 0 ? define_wrapper(t, coercion, loc) : NULL;
    ExternalUse use = { external, coercion->primitive.env, coercion->primitive.type,
                        coercion->primitive.mode,
                        .loc = definition != NULL ? definition->loc : loc };
    return translate_external_value(t, use, definition);
}

Lambda *translate_coercion(Translator *t, LambdaChain *chain, const Coercion *coercion,
                           Lambda *module, Loc loc)
{
    if (coercion == NULL)
        return module;
    if (module != NULL && ignores_input(coercion))
        chain_effect(t->unit, chain, module);
    switch (coercion->kind) {
    case COERCION_STRUCTURE:
        return coerce_structure(
            t, chain, coercion,
            (CoercedModule){ .block = chain_name(t->unit, chain, module, NULL) }, loc);
    case COERCION_FUNCTOR:
        return coerce_functor(t, coercion, chain_name(t->unit, chain, module, NULL), loc);
    case COERCION_PRIMITIVE:
        return wrap_external(t, coercion, loc);
    case COERCION_ALIAS:
        return translate_coercion(t, chain, coercion->alias.coercion,
                                  translate_address(t, coercion->alias.address, loc), loc);
    }
    UNREACHABLE();
}

Lambda *translate_structure_block(Translator *t, LambdaChain *chain, const Coercion *coercion,
                                  Idents fields, Loc loc)
{
    CoercedModule module = { .fields = fields };
    if (coercion != NULL)
        return coerce_structure(t, chain, coercion, module, loc);
    Lambdas values = { 0 };
    for (uint32_t i = 0; i < fields.count; i++)
        vec_push(t->arena, &values, coerced_field(t, &module, i));
    return module_block(t, values, loc);
}
