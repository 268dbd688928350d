/* Modules and structures, and the unit itself. */
#include "compiler/lambda/simplif.h"
#include "compiler/lambda/translate.h"
#include "compiler/lambda/translate/translator.h"
#include "runtime/abi.h"

#include <string.h>

static void bind_item(Translator *t, LambdaChain *chain, const Ident *ident, Lambda *value,
                      ModulePlace place)
{
    LambdaVariable *variable = translate_binder(t, ident, NULL);
    variable->is_top_level = place.is_top_level;
    chain_let(t->unit, chain, variable, value);
}

static const Qualifier *qualifier_new(Translator *t, const Qualifier *outer, const char *text)
{
    return arena_copy(t->arena, &(Qualifier){ outer, text }, sizeof(Qualifier));
}

static void add_qualifier(Buffer *name, const Qualifier *qualifier)
{
    if (qualifier->outer != NULL)
        add_qualifier(name, qualifier->outer);
    buffer_add_text(name, qualifier->text);
}

static const Symbol *qualify(Translator *t, ModulePlace place, const Symbol *name)
{
    if (place.path == NULL)
        return name;
    Buffer prefix = { 0 };
    add_qualifier(&prefix, place.path);
    name = symbol_format(t->typer->symbols, "%.*s.%s", (int)prefix.length, prefix.data, name->text);
    buffer_free(&prefix);
    return name;
}

void translate_extension(Translator *t, LambdaChain *chain, const TypedExtension *extension,
                         ModulePlace place)
{
    LambdaUnit *unit = t->unit;
    Loc loc = extension->loc;
    if (extension->rebind != NULL) {
        bind_item(t, chain, extension->ident, translate_address(t, extension->rebind, loc), place);
        return;
    }
    const Symbol *name = qualify(t, place, extension->ident->name);
    Lambda *identity =
        lambda_external(unit, "caml_fresh_oo_id", true, LAMBDAS(unit, lambda_int(unit, 0)), loc);
    Lambdas fields = LAMBDAS(unit, lambda_string(unit, name), identity);
    bind_item(t, chain, extension->ident,
              lambda_mutable_block(unit, t->owner, ABI_TAG_OBJECT, fields, loc), place);
}

void translate_include(Translator *t, LambdaChain *chain, const TypedOpen *include,
                       ModulePlace place)
{
    ModulePlace inner = { NULL, place.is_top_level };
    LambdaVariable *block =
        chain_name(t->unit, chain, translate_module(t, chain, include->module, inner), NULL);
    for (uint32_t i = 0; i < include->fields.count; i++)
        bind_item(t, chain, include->fields.items[i],
                  lambda_field(t->unit, lambda_use(t->unit, block), i, NULL), place);
}

static void define_declaration(Translator *t, const TypedItem *item)
{
    Namespace space = item->declaration.space;
    DefinitionKind kind = space == NAMESPACE_VALUE    ? DEFINITION_VALUE
                          : space == NAMESPACE_MODULE ? DEFINITION_MODULE
                                                      : DEFINITION_TYPE;
    Definition *owner = t->owner;
    t->owner =
        translate_define(t, kind, item->declaration.name, NULL, item->loc, item->declaration.hash);
    if (item->declaration.external != NULL)
        map_put(t->arena, &t->definitions, MAP_KEY(item->declaration.external), t->owner);
    if (item->declaration.target != NULL)
        translate_note_use(t, NULL, item->declaration.target);
    t->owner = owner;
}

static void translate_item(Translator *t, LambdaChain *chain, const TypedItem *item,
                           ModulePlace place)
{
    switch (item->kind) {
    case TYPED_ITEM_EVAL:
        chain_effect(t->unit, chain, translate_in_region(t, item->eval));
        break;
    case TYPED_ITEM_LET:
        translate_bindings(t, chain, &item->let,
                           place.is_top_level ? BINDING_TOP_LEVEL : BINDING_ITEM);
        break;
    case TYPED_ITEM_EXTENSION:
        translate_extension(t, chain, item->extension, place);
        break;
    case TYPED_ITEM_MODULE: {
        Lambda *module = translate_module_binding(t, chain, item->module, place);
        if (item->module->ident != NULL)
            bind_item(t, chain, item->module->ident, module, place);
        else
            chain_effect(t->unit, chain, module);
        break;
    }
    case TYPED_ITEM_RECURSIVE_MODULES:
        translate_recursive_modules(t, chain, item, place);
        break;
    case TYPED_ITEM_INCLUDE:
        translate_include(t, chain, item->include, place);
        break;
    case TYPED_ITEM_CLASSES:
        translate_classes(t, chain, item, place);
        break;
    case TYPED_ITEM_DECLARATION:
        define_declaration(t, item);
        break;
    }
}

static Lambda *translate_structure(Translator *t, LambdaChain *chain, const TypedModule *module,
                                   const Coercion *coercion, ModulePlace place)
{
    const TypedStructure *structure = module->structure;
    for (uint32_t i = 0; i < structure->items.count; i++)
        translate_item(t, chain, structure->items.items[i], place);
    return translate_structure_block(t, chain, coercion, structure->fields, module->loc);
}

/* Directly nested functors make one function. */
static Lambda *translate_functor(Translator *t, const TypedModule *module, Definition *definition,
                                 const AstAttribute *attributes, ModulePlace place)
{
    FunctionScope scope;
    LambdaFunction *function = definition != NULL
                                   ? function_enter(t, &scope, definition)
                                   : function_enter_made(t, &scope, "(functor)", module->loc);
    function->attributes.is_functor = true;
    read_function_attributes(t, attributes, function);
    place.is_top_level = false;
    for (; module->kind == TYPED_MODULE_FUNCTOR; module = module->functor.body) {
        read_function_attributes(t, module->attributes, function);
        const Ident *parameter = module->functor.parameter;
        vec_push(t->arena, &function->parameters,
                 parameter != NULL ? translate_binder(t, parameter, NULL)
                                   : lambda_temporary(t->unit, "unit", NULL));
        place.path = place.path != NULL && parameter != NULL
                         ? qualifier_new(t, place.path,
                                         arena_format(t->arena, "(%s)", parameter->name->text))
                         : NULL;
    }
    LambdaChain chain = { 0 };
    return function_leave(t, &scope, chain_end(&chain, translate_module(t, &chain, module, place)));
}

static bool runs_nothing(const TypedModule *module)
{
    while (module->kind == TYPED_MODULE_COERCE)
        module = module->coerce.module;
    return module->kind == TYPED_MODULE_PATH;
}

static Lambda *apply_functor(Translator *t, LambdaChain *chain, const TypedModule *module,
                             ModulePlace place)
{
    place.path = NULL;
    const TypedModule *source = module->apply.functor;
    Lambda *call = translate_module(t, chain, source, place);
    bool extends_call = source->kind == TYPED_MODULE_APPLY && runs_nothing(module->apply.argument);
    if (!extends_call) {
        Lambda *functor = lambda_use(t->unit, chain_name(t->unit, chain, call, NULL));
        call = lambda_apply(t->unit, t->owner, module->loc, functor, (Lambdas){ 0 });
    }
    Lambda *argument = translate_module(t, chain, module->apply.argument, place);
    vec_push(t->arena, &call->apply->arguments, argument);
    read_call_attributes(t, source->attributes, &call->apply->attributes);
    read_call_attributes(t, module->attributes, &call->apply->attributes);
    return call;
}

Lambda *translate_module(Translator *t, LambdaChain *chain, const TypedModule *module,
                         ModulePlace place)
{
    switch (module->kind) {
    case TYPED_MODULE_PATH:
        if (module->path.address == NULL)
            return lambda_int(t->unit, 0);
        translate_note_use(t, NULL, module->path.path);
        return translate_address(t, module->path.address, module->loc);
    case TYPED_MODULE_STRUCTURE:
        return translate_structure(t, chain, module, NULL, place);
    case TYPED_MODULE_FUNCTOR:
        return translate_functor(t, module, NULL, NULL, place);
    case TYPED_MODULE_APPLY:
        return apply_functor(t, chain, module, place);
    case TYPED_MODULE_COERCE: {
        const TypedModule *inner = module->coerce.module;
        const Coercion *coercion = module->coerce.coercion;
        if (inner->kind == TYPED_MODULE_STRUCTURE &&
            (coercion == NULL || coercion->kind == COERCION_STRUCTURE))
            return translate_structure(t, chain, inner, coercion, place);
        return translate_coercion(t, chain, coercion, translate_module(t, chain, inner, place),
                                  module->loc);
    }
    case TYPED_MODULE_UNPACK:
        return translate_in_region(t, module->unpack);
    }
    UNREACHABLE();
}

Lambda *translate_module_binding(Translator *t, LambdaChain *chain,
                                 const TypedModuleBinding *binding, ModulePlace place)
{
    const Ident *ident = binding->ident;
    const Symbol *name = ident != NULL ? ident->name : symbol_of(t->typer->symbols, "_");
    bool is_functor = binding->module->kind == TYPED_MODULE_FUNCTOR;
    Definition *definition =
        translate_define(t, is_functor ? DEFINITION_FUNCTION : DEFINITION_MODULE, name, ident,
                         binding->loc, binding->hash);
    place.path = place.path != NULL && ident != NULL
                     ? qualifier_new(t, place.path, arena_format(t->arena, ".%s", name->text))
                     : NULL;
    if (is_functor)
        return translate_functor(t, binding->module, definition, binding->attributes, place);
    Definition *owner = t->owner;
    t->owner = definition;
    Lambda *module = translate_module(t, chain, binding->module, place);
    t->owner = owner;
    return module;
}

/* What qualifies the unit's exceptions. A library's units are known by their aliases. */
static const char *exception_path(Translator *t, const Symbol *unit)
{
    static const char library[] = "Stdlib__", executable[] = "Dune__exe";
    if (strncmp(unit->text, library, strlen(library)) == 0)
        return arena_format(t->arena, "Stdlib.%s", unit->text + strlen(library));
    bool is_executable = strncmp(unit->text, executable, strlen(executable)) == 0;
    return (is_executable ? unit : translate_unit_name(t, unit))->text;
}

void translate_unit(LambdaUnit *unit, const TypedUnit *typed, AstHash hash)
{
    SourceRegion outside = { 0 };
    Translator t = { unit, typed->typer, lambda_arena(unit), .region = &outside };
    const Symbol *name = translate_unit_name(&t, unit->compiler->unit_name);
    Loc loc = typed->module->loc;
    unit->definition = translate_define(&t, DEFINITION_UNIT, name, NULL, loc, hash);
    if (typed->interface_hash.exact != 0)
        translate_define(&t, DEFINITION_INTERFACE, name, NULL, loc, typed->interface_hash);
    t.owner = unit->definition;

    LambdaChain chain = { 0 };
    ModulePlace place = { qualifier_new(&t, NULL, exception_path(&t, unit->compiler->unit_name)),
                          true };
    unit->body = chain_end(&chain, translate_module(&t, &chain, typed->module, place));
    unit->body = chain_end(&t.prelude, unit->body);
    simplif_unit(unit);
}
