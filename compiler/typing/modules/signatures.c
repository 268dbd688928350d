/* Module types and signatures, from their syntax. */
#include "compiler/syntax/attribute.h"
#include "compiler/typing/class.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/mentions.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/print.h"
#include "compiler/typing/usage.h"

Env *open_path(Typer *typer, Env *env, const AstOpen *syntax)
{
    const AstPath *name = syntax->module->path;
    OpenWatch *watch = TYPER_NEW(typer, OpenWatch);
    *watch = (OpenWatch){ syntax->loc, .is_override = syntax->is_override };
    usage_watch(typer, syntax->is_override ? WARNING_UNUSED_OPEN_BANG : WARNING_UNUSED_OPEN,
                &watch->is_used, print_name(typer, name), syntax->loc, syntax->attributes);
    return env_open(typer, env, env_lookup_module(typer, env, name), name->loc, watch);
}

ModuleType *type_functor_parameter(Typer *typer, Env **env, const AstFunctorParameter *syntax,
                                   UsageWarning if_unused)
{
    if (syntax->type == NULL)
        return module_type_functor(typer, NULL, NULL, NULL);
    ModuleType *type = type_module_type(typer, *env, syntax->type);
    Ident *ident = NULL;
    if (syntax->name.symbol != NULL) {
        ident = ident_new(typer, IDENT_LOCAL, syntax->name.symbol, level_new_scope(typer));
        *env = env_add_parameter(typer, *env, ident, type);
        usage_watch(typer, if_unused,
                    &env_find(typer, *env, NAMESPACE_MODULE, ident->path)->is_used,
                    ident->name->text, syntax->name.loc, NULL);
    }
    return module_type_functor(typer, ident, type, NULL);
}

/* [@remove_aliases] spares the arguments of functors, since types depend on which module each is.
 */
typedef struct {
    Arena *arena;
    Map spared; /* names */
} AliasRemoval;

static void spare_argument(void *context, Env *env, MentionKind kind, Path *path)
{
    (void)env;
    AliasRemoval *removal = context;
    if (kind != MENTION_APPLICATION)
        return;
    for (path = path->apply.argument; path->kind == PATH_DOT; path = path->dot.parent)
        map_put(removal->arena, &removal->spared, MAP_KEY(path->dot.name), path);
    if (path->kind == PATH_IDENT)
        map_put(removal->arena, &removal->spared, MAP_KEY(path->ident->name), path);
}

/* In a signature, an alias takes no field. With a `removal`, its target's type replaces it. */
static ModuleType *as_declared(Typer *typer, Env *env, ModuleType *type,
                               const AliasRemoval *removal)
{
    ModuleType *target = removal != NULL && type->kind == MODULE_TYPE_ALIAS
                             ? module_type_of_path(typer, env, type->path, false)
                             : NULL;
    if (target != NULL)
        type = target;
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return type;
    SigItems items = signature_items(typer, type->signature), declared = { 0 };
    if (removal != NULL)
        env = env_add_declarations(typer, env, items, NULL);
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        if (item->space == NAMESPACE_MODULE) {
            item = item_copy(typer, item);
            bool is_spared = removal != NULL && item->module->kind == MODULE_TYPE_ALIAS &&
                             map_get(&removal->spared, MAP_KEY(item->ident->name)) != NULL;
            item->module = as_declared(typer, env, item->module, is_spared ? NULL : removal);
            item->has_field = item->module->kind != MODULE_TYPE_ALIAS;
        }
        vec_push(typer->arena, &declared, item);
    }
    return module_type_signature(typer, declared);
}

/* Unlike a use of the module, this leaves abstract types abstract, unless it meets an alias. */
static ModuleType *type_of_module(Typer *typer, Env *env, const AstModuleExpr *syntax)
{
    if (syntax->kind != AST_MODULE_IDENT) {
        ModuleType *type = type_module(typer, env, syntax, (Place){ 0 })->type;
        require_generalised(typer, env, type);
        return type;
    }
    Path *path = env_lookup_module(typer, env, syntax->path);
    const AstPath *prefix = syntax->path->kind == AST_PATH_DOT ? syntax->path->prefix : NULL;
    bool meets_alias =
        env_normalize_module(typer, env, path) != path ||
        (prefix != NULL && env_lookup_module(typer, env, prefix) != path->dot.parent);
    ModuleType *target = meets_alias ? module_type_of_path(typer, env, path, false) : NULL;
    return target != NULL ? target : env_find_module(typer, env, path);
}

static ModuleType *declared_type_of(Typer *typer, Env *env, const AstModuleExpr *syntax)
{
    ModuleType *type = type_of_module(typer, env, syntax);
    if (attribute_find(syntax->attributes, "remove_aliases") == NULL)
        return as_declared(typer, env, type, NULL);
    AliasRemoval removal = { .arena = typer->arena };
    module_type_each_mention(typer, env, type, spare_argument, &removal);
    return as_declared(typer, env, type, &removal);
}

static ModuleType *type_constrained(Typer *typer, Env *env, const AstModuleType *syntax)
{
    ModuleType *base = type_module_type(typer, env, syntax->with.type);
    SigItems items = module_type_items(typer, env, base, syntax->with.type->loc);
    for (uint32_t i = 0; i < syntax->with.constraints.count; i++)
        items =
            constrain_signature(typer, env, items, &syntax->with.constraints.items[i], syntax->loc);
    ModuleType *type = module_type_signature(typer, items);
    check_recursive_instance(typer, env, type, syntax->loc);
    return type;
}

ModuleType *type_module_type(Typer *typer, Env *env, const AstModuleType *syntax)
{
    switch (syntax->kind) {
    case AST_MODULE_TYPE_IDENT: {
        SigItem *item;
        return module_type_path(typer, MODULE_TYPE_IDENT,
                                env_lookup(typer, env, NAMESPACE_MODULE_TYPE, syntax->path, &item));
    }
    case AST_MODULE_TYPE_ALIAS:
        return module_type_path(typer, MODULE_TYPE_ALIAS,
                                env_lookup_alias(typer, env, syntax->path));
    case AST_MODULE_TYPE_SIGNATURE:
        return type_signature(typer, env, syntax->signature);
    case AST_MODULE_TYPE_FUNCTOR: {
        ModuleType *functor = type_functor_parameter(typer, &env, &syntax->functor.parameter,
                                                     WARNING_UNUSED_PARAMETER);
        functor->functor.result = type_module_type(typer, env, syntax->functor.result);
        return functor;
    }
    case AST_MODULE_TYPE_WITH:
        return type_constrained(typer, env, syntax);
    case AST_MODULE_TYPE_OF:
        return declared_type_of(typer, env, syntax->module);
    case AST_MODULE_TYPE_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    }
    UNREACHABLE();
}

SigItem *declare_module_type(Typer *typer, Env *env, const AstModuleBinding *syntax)
{
    ModuleType *type = syntax->type != NULL ? type_module_type(typer, env, syntax->type) : NULL;
    Ident *ident = ident_new(typer, IDENT_LOCAL, syntax->name.symbol, level_new_scope(typer));
    SigItem *item = item_module_type(typer, ident, type, syntax->loc);
    usage_note_deprecation(typer, item, syntax->attributes);
    return item;
}

static void declare_module(Builder *builder, const AstModuleBinding *syntax, Origin origin)
{
    Typer *typer = builder->typer;
    const Symbol *name = syntax->name.symbol;
    ModuleType *type;
    if (syntax->type->kind == AST_MODULE_TYPE_ALIAS) {
        Path *path = env_lookup_alias(typer, builder->env, syntax->type->path);
        if (origin == ORIGIN_DEFINED && !env_is_aliasable(typer, builder->env, path))
            diag_fail(typer->diag, syntax->loc,
                      "%s is a functor's parameter or application, which cannot have an alias",
                      print_name(typer, syntax->type->path));
        type = module_type_path(typer, MODULE_TYPE_ALIAS, path);
    } else {
        type = type_module_type(typer, builder->env, syntax->type);
    }
    if (name == NULL)
        return;
    Ident *ident = ident_new(typer, IDENT_LOCAL, name, level_new_scope(typer));
    SigItem *item = item_module(typer, ident, type, syntax->loc);
    usage_note_deprecation(typer, item, syntax->attributes);
    builder_add(builder, item, origin, syntax->loc);
}

static void declare_recursive(Builder *builder, const AstItem *syntax)
{
    SigItems items = declare_recursive_modules(builder->typer, &builder->env, syntax);
    for (uint32_t i = 0; i < items.count; i++)
        if (syntax->modules.items[i]->name.symbol != NULL)
            builder_add(builder, items.items[i], ORIGIN_DEFINED, items.items[i]->loc);
}

static void declare_type_substitution(Builder *builder, const AstItem *syntax)
{
    Typer *typer = builder->typer;
    SigItems items = declare_types(typer, &builder->env, syntax->types.declarations, false);
    for (uint32_t i = 0; i < items.count; i++)
        require_substitutable(typer, items.items[i]->type, items.items[i]->loc);
    builder_record_all(builder, items, ORIGIN_HIDDEN, syntax->loc);
}

static void declare_item(Builder *builder, const AstItem *syntax)
{
    Typer *typer = builder->typer;
    Loc loc = syntax->loc;
    switch (syntax->kind) {
    case AST_ITEM_VALUE:
        builder_add(builder, declare_value(typer, builder->env, syntax->value), ORIGIN_DEFINED,
                    loc);
        return;
    case AST_ITEM_TYPE: {
        SigItems items = declare_types(typer, &builder->env, syntax->types.declarations,
                                       syntax->types.is_recursive);
        builder_record_all(builder, items, ORIGIN_DEFINED, loc);
        return;
    }
    case AST_ITEM_TYPE_SUBSTITUTION:
        declare_type_substitution(builder, syntax);
        return;
    case AST_ITEM_TYPE_EXTENSION: {
        DeclaredExtension *all =
            declare_extension(typer, builder->env, syntax->type_extension, false);
        for (uint32_t i = 0; i < syntax->type_extension->constructors.count; i++)
            builder_add(builder, all[i].item, ORIGIN_DEFINED, all[i].item->loc);
        return;
    }
    case AST_ITEM_EXCEPTION:
        builder_add(builder, declare_exception(typer, builder->env, syntax->exception).item,
                    ORIGIN_DEFINED, loc);
        return;
    case AST_ITEM_MODULE:
    case AST_ITEM_MODULE_SUBSTITUTION:
        declare_module(builder, syntax->module,
                       syntax->kind == AST_ITEM_MODULE ? ORIGIN_DEFINED : ORIGIN_HIDDEN);
        return;
    case AST_ITEM_RECURSIVE_MODULES:
        declare_recursive(builder, syntax);
        return;
    case AST_ITEM_MODULE_TYPE:
    case AST_ITEM_MODULE_TYPE_SUBSTITUTION:
        builder_add(builder, declare_module_type(typer, builder->env, syntax->module),
                    syntax->kind == AST_ITEM_MODULE_TYPE ? ORIGIN_DEFINED : ORIGIN_HIDDEN, loc);
        return;
    case AST_ITEM_OPEN:
        builder->env = open_path(typer, builder->env, syntax->open);
        return;
    case AST_ITEM_INCLUDE:
        builder_include(builder, type_module_type(typer, builder->env, syntax->include.type),
                        ORIGIN_INCLUDED, loc);
        return;
    case AST_ITEM_CLASS:
    case AST_ITEM_CLASS_TYPE:
        builder_record_all(builder, declare_classes(typer, &builder->env, syntax, NULL),
                           ORIGIN_DEFINED, loc);
        return;
    case AST_ITEM_ATTRIBUTE:
        return;
    case AST_ITEM_EXTENSION:
        extension_reject(typer->diag, syntax->extension);
    case AST_ITEM_EVAL:
    case AST_ITEM_LET:
        break;
    }
    UNREACHABLE();
}

ModuleType *type_signature(Typer *typer, Env *env, AstItems syntax)
{
    WarningState warnings = typer->diag->warnings;
    Builder builder = { .typer = typer, .env = env };
    for (uint32_t i = 0; i < syntax.count; i++) {
        WarningState after = enter_item_warnings(typer, syntax.items[i]);
        declare_item(&builder, syntax.items[i]);
        typer->diag->warnings = after;
    }
    typer->diag->warnings = warnings;
    return builder_finish(&builder);
}
