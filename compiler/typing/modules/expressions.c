/* Module expressions. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/declaration.h"
#include "compiler/typing/expression.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/print.h"
#include "compiler/typing/scheme.h"
#include "compiler/typing/subst.h"

TypedModule *typed_module_new(Typer *typer, TypedModuleKind kind, ModuleType *type, Loc loc)
{
    TypedModule *module = TYPER_NEW(typer, TypedModule);
    module->kind = kind;
    module->type = type;
    module->loc = loc;
    return module;
}

TypedModule *typed_module_coerce(Typer *typer, TypedModule *module, const Coercion *coercion,
                                 ModuleType *type)
{
    TypedModule *coerced = typed_module_new(typer, TYPED_MODULE_COERCE, type, module->loc);
    coerced->coerce.module = module;
    coerced->coerce.coercion = coercion;
    return coerced;
}

TypedModule *constrain_module(Typer *typer, Env *env, TypedModule *module, ModuleType *type)
{
    const Coercion *coercion = include_or_fail(typer, env, module->type, type, module->loc,
                                               "This module does not match its signature");
    return typed_module_coerce(typer, module, coercion, type);
}

static TypedModule *type_path(Typer *typer, Env *env, Path *path, Loc loc)
{
    const Address *address = env_address(typer, env, NAMESPACE_MODULE, path, loc);
    TypedModule *module = typed_module_new(typer, TYPED_MODULE_PATH,
                                           module_type_of_path(typer, env, path, true), loc);
    module->path.path = path;
    module->path.address = address;
    return module;
}

/* A weak variable is shared by every application, so it may not become a type of the body. */
static void lower_weak_variables(Typer *typer, const ModuleType *type, int32_t level)
{
    SigItems items = type->kind == MODULE_TYPE_SIGNATURE ? type->signature->items : (SigItems){ 0 };
    for (uint32_t i = 0; i < items.count; i++) {
        const SigItem *item = items.items[i];
        if (item->is_forced && item->space == NAMESPACE_MODULE)
            lower_weak_variables(typer, item->module, level);
        if (!item->is_forced || item->space != NAMESPACE_VALUE)
            continue;
        Types variables = type_free_variables(typer, item->value->type);
        for (uint32_t j = 0; j < variables.count; j++)
            if (variables.items[j]->level > level && variables.items[j]->level != GENERIC_LEVEL)
                type_set_level(typer, variables.items[j], level);
    }
}

static TypedModule *type_functor(Typer *typer, Env *env, const AstModuleExpr *syntax)
{
    int32_t level = typer->levels.current;
    ModuleType *type =
        type_functor_parameter(typer, &env, &syntax->functor.parameter, WARNING_UNUSED_MODULE);
    TypedModule *module = typed_module_new(typer, TYPED_MODULE_FUNCTOR, type, syntax->loc);
    Place place = { .in_functor = type->functor.parameter != NULL };
    module->functor.parameter = type->functor.name;
    expression_enter_global(typer, "a functor");
    module->functor.body = type_module(typer, env, syntax->functor.body, place);
    expression_leave_global(typer);
    type->functor.result = module->functor.body->type;
    lower_weak_variables(typer, type->functor.result, level);
    return module;
}

static void forbid_fresh_types(Typer *typer, Env *env, ModuleType *type, Place place, Loc loc)
{
    if (place.in_functor && module_type_has_types(typer, env, type))
        diag_fail(typer->diag, loc,
                  "This expression makes fresh types, which the body of an applicative functor "
                  "may not do");
}

/* The path that denotes a module, or NULL. */
static Path *module_path(const TypedModule *module)
{
    if (module->kind == TYPED_MODULE_PATH)
        return module->path.path;
    if (module->kind == TYPED_MODULE_COERCE)
        return module_path(module->coerce.module);
    return module->kind == TYPED_MODULE_APPLY ? module->apply.path : NULL;
}

static ModuleType *applied_type(Typer *typer, Env *env, const ModuleType *functor,
                                const TypedModule *argument, Loc loc)
{
    Ident *name = functor->functor.name;
    if (name == NULL)
        return functor->functor.result;
    Path *path = module_path(argument);
    if (path != NULL)
        return subst_module_type(typer, subst_module(typer, name, path), functor->functor.result);
    Ident *anonymous = ident_local(typer, name->name);
    ModuleType *result = subst_module_type(typer, subst_module(typer, name, anonymous->path),
                                           functor->functor.result);
    Map idents = { 0 };
    map_put(typer->arena, &idents, MAP_KEY(anonymous), anonymous);
    SigItem *culprit;
    result = module_type_without(typer, env_add_parameter(typer, env, anonymous, argument->type),
                                 &idents, result, &culprit);
    if (result == NULL)
        diag_fail(typer->diag, loc,
                  "The result of this functor needs a name for its argument%s%s; bind the "
                  "argument to a module first",
                  culprit != NULL ? ", to give a type to " : "",
                  culprit != NULL ? culprit->ident->name->text : "");
    return result;
}

static TypedModule *type_application(Typer *typer, Env *env, const AstModuleExpr *syntax,
                                     Place place)
{
    place.anchor = NULL;
    const AstModuleExpr *written = syntax->apply.argument;
    TypedModule *argument = type_module(typer, env, written, place);
    TypedModule *functor = type_module(typer, env, syntax->apply.functor, place);
    ModuleType *type = module_type_expand(typer, env, functor->type);
    if (type->kind != MODULE_TYPE_FUNCTOR)
        diag_fail(typer->diag, functor->loc, "This module is not a functor; it has type\n  %s",
                  print_module_type(printer_new(typer, env), type));
    TypedModule *module =
        typed_module_new(typer, TYPED_MODULE_APPLY, type->functor.result, syntax->loc);
    module->apply.functor = functor;
    module->apply.argument = argument;
    if (module_path(functor) != NULL && module_path(argument) != NULL)
        module->apply.path = path_apply(typer, module_path(functor), module_path(argument));
    ModuleType *parameter = type->functor.parameter;
    if (parameter == NULL) {
        if (written->kind != AST_MODULE_STRUCTURE || written->structure.count > 0)
            diag_fail(typer->diag, functor->loc, "This generative functor only applies to ()");
        forbid_fresh_types(typer, env, module->type, place, syntax->loc);
        return module;
    }
    const Coercion *coercion =
        include_or_fail(typer, env, argument->type, parameter, syntax->loc,
                        "The functor's argument does not match its parameter");
    module->type = applied_type(typer, env, type, argument, syntax->loc);
    check_recursive_instance(typer, env, module->type, syntax->loc);
    module->apply.argument = typed_module_coerce(typer, argument, coercion, parameter);
    return module;
}

static TypedModule *type_unpack(Typer *typer, Env *env, const AstModuleExpr *syntax, Place place)
{
    TypedExpr *value = expression_type(typer, env, syntax->unpack, type_var(typer));
    ModuleType *type = type_unpacked(typer, env, value->type, syntax->loc);
    forbid_fresh_types(typer, env, type, place, syntax->loc);
    TypedModule *module = typed_module_new(typer, TYPED_MODULE_UNPACK, type, syntax->loc);
    module->unpack = value;
    return module;
}

/* The functor that must match an annotation counts as a use of its parameters. */
static ModuleType *type_annotation(Typer *typer, Env *env, const AstModuleType *syntax)
{
    WarningState outer = typer->diag->warnings;
    if (syntax->kind == AST_MODULE_TYPE_FUNCTOR)
        warnings_parse(&typer->diag->warnings, "-unused-functor-parameter", false);
    ModuleType *type = type_module_type(typer, env, syntax);
    typer->diag->warnings = outer;
    return type;
}

static TypedModule *type_bare_module(Typer *typer, Env *env, const AstModuleExpr *syntax,
                                     Place place)
{
    switch (syntax->kind) {
    case AST_MODULE_IDENT:
        return type_path(typer, env, env_lookup_module(typer, env, syntax->path), syntax->loc);
    case AST_MODULE_STRUCTURE:
        return type_structure(typer, env, syntax->structure, place, syntax->loc);
    case AST_MODULE_FUNCTOR:
        return type_functor(typer, env, syntax);
    case AST_MODULE_APPLY:
        return type_application(typer, env, syntax, place);
    case AST_MODULE_CONSTRAINT: {
        TypedModule *inner = type_module(typer, env, syntax->constraint.module, place);
        return constrain_module(typer, env, inner,
                                type_annotation(typer, env, syntax->constraint.type));
    }
    case AST_MODULE_UNPACK:
        return type_unpack(typer, env, syntax, place);
    case AST_MODULE_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    }
    UNREACHABLE();
}

TypedModule *type_module(Typer *typer, Env *env, const AstModuleExpr *syntax, Place place)
{
    WarningState warnings = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    TypedModule *module = type_bare_module(typer, env, syntax, place);
    module->attributes = syntax->attributes;
    typer->diag->warnings = warnings;
    return module;
}

static TypedModule *type_alias(Typer *typer, Env *env, const AstModuleBinding *syntax)
{
    Loc loc = syntax->value->loc;
    Path *path = env_lookup_alias(typer, env, syntax->value->path);
    if (!env_is_aliasable(typer, env, path))
        return type_path(typer, env, path, loc);
    TypedModule *module = typed_module_new(typer, TYPED_MODULE_PATH,
                                           module_type_path(typer, MODULE_TYPE_ALIAS, path), loc);
    module->path.path = path;
    return module;
}

TypedModuleBinding *type_module_binding(Typer *typer, Env *env, const AstModuleBinding *syntax,
                                        Place place)
{
    WarningState warnings = typer->diag->warnings;
    attributes_apply_warnings(typer->diag, syntax->attributes);
    TypedModuleBinding *binding = TYPER_NEW(typer, TypedModuleBinding);
    *binding =
        (TypedModuleBinding){ syntax->loc, .attributes = syntax->attributes, .hash = syntax->hash };
    int32_t scope = level_new_scope(typer);
    if (syntax->name.symbol != NULL)
        binding->ident = ident_new(typer, IDENT_LOCAL, syntax->name.symbol, scope);
    binding->module = syntax->value->kind == AST_MODULE_IDENT
                          ? type_alias(typer, env, syntax)
                          : type_module(typer, env, syntax->value, place);
    typer->diag->warnings = warnings;
    return binding;
}

TypedModuleBinding *type_local_module(Typer *typer, Env **env, const AstModuleBinding *syntax)
{
    TypedModuleBinding *binding = type_module_binding(typer, *env, syntax, (Place){ 0 });
    if (binding->ident != NULL)
        *env = env_add_module(typer, *env, binding->ident, binding->module->type);
    if (binding->module->type->kind == MODULE_TYPE_ALIAS)
        binding->ident = NULL;
    return binding;
}

/* ---- The value restriction ---- */

static bool item_is_value(Typer *typer, const TypedItem *item)
{
    switch (item->kind) {
    case TYPED_ITEM_EVAL:
    case TYPED_ITEM_DECLARATION:
        return true;
    case TYPED_ITEM_LET:
        for (uint32_t i = 0; i < item->let.bindings.count; i++)
            if (!expression_is_value(typer, item->let.bindings.items[i].value))
                return false;
        return true;
    case TYPED_ITEM_EXTENSION:
        return item->extension->rebind != NULL;
    case TYPED_ITEM_MODULE:
        return typed_module_is_value(typer, item->module->module);
    case TYPED_ITEM_RECURSIVE_MODULES:
        for (uint32_t i = 0; i < item->modules.count; i++)
            if (!typed_module_is_value(typer, item->modules.items[i]->module))
                return false;
        return true;
    case TYPED_ITEM_INCLUDE:
        return typed_module_is_value(typer, item->include->module);
    case TYPED_ITEM_CLASSES:
        return false;
    }
    UNREACHABLE();
}

bool typed_module_is_value(Typer *typer, const TypedModule *module)
{
    switch (module->kind) {
    case TYPED_MODULE_PATH:
    case TYPED_MODULE_FUNCTOR:
        return true;
    case TYPED_MODULE_STRUCTURE:
        for (uint32_t i = 0; i < module->structure->items.count; i++)
            if (!item_is_value(typer, module->structure->items.items[i]))
                return false;
        return true;
    case TYPED_MODULE_APPLY:
        return false;
    case TYPED_MODULE_COERCE:
        return typed_module_is_value(typer, module->coerce.module);
    case TYPED_MODULE_UNPACK:
        return expression_is_value(typer, module->unpack);
    }
    UNREACHABLE();
}

void require_generalised(Typer *typer, Env *env, ModuleType *type)
{
    while (type->kind == MODULE_TYPE_FUNCTOR) {
        if (type->functor.name != NULL)
            env = env_add_parameter(typer, env, type->functor.name, type->functor.parameter);
        type = type->functor.result;
    }
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return;
    SigItems items = signature_items(typer, type->signature);
    env = env_add_declarations(typer, env, items, NULL);
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = item_force(typer, items.items[i]);
        if (item->space == NAMESPACE_MODULE)
            require_generalised(typer, env, item->module);
        Type *scheme = item->space == NAMESPACE_VALUE   ? item->value->type
                       : item->space == NAMESPACE_CLASS ? item->class_decl->type.function
                                                        : NULL;
        if (scheme != NULL && !type_is_closed_scheme(typer, env, scheme))
            diag_fail(typer->diag, item->loc,
                      "The type of %s, %s, has variables that cannot be generalised",
                      item->ident->name->text, print_type(printer_new(typer, env), scheme));
    }
}
