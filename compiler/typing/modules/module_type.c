#include "compiler/typing/modules/module_type.h"

#include "compiler/typing/declaration.h"
#include "compiler/typing/print.h"

ModuleType *module_type_scrape(Typer *typer, Env *env, ModuleType *type)
{
    while (type->kind == MODULE_TYPE_IDENT) {
        SigItem *item = env_find(typer, env, NAMESPACE_MODULE_TYPE, type->path);
        if (item == NULL || item->module == NULL)
            break;
        type = item->module;
    }
    return type;
}

ModuleType *module_type_expand(Typer *typer, Env *env, ModuleType *type)
{
    type = module_type_scrape(typer, env, type);
    if (type->kind != MODULE_TYPE_ALIAS)
        return type;
    ModuleType *target = module_type_of_path(typer, env, type->path, true);
    return target != NULL ? target : type;
}

SigItems module_type_items(Typer *typer, Env *env, ModuleType *type, Loc loc)
{
    type = module_type_expand(typer, env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE)
        diag_fail(typer->diag, loc, "A signature is needed here, but the module type is %s",
                  print_module_type(printer_new(typer, env), type));
    return signature_items(typer, type->signature);
}

static SigItem *with_manifest(Typer *typer, SigItem *item, Path *module)
{
    item = item_copy(typer, item);
    TypeDecl *decl = item->type = decl_copy(typer, item->type);
    decl->manifest =
        type_generic_constr(typer, path_dot(typer, module, item->ident->name), decl->parameters);
    decl->is_private &= decl->kind != DECL_ABSTRACT;
    return item;
}

static SigItem *strengthen_item(Typer *typer, Env *env, SigItem *item, Path *module, bool aliasable)
{
    if (item->space == NAMESPACE_TYPE) {
        const TypeDecl *decl = item_origin(typer, item)->type;
        bool is_opaque =
            decl->manifest == NULL || (decl->is_private && decl->kind == DECL_ABSTRACT);
        return is_opaque ? with_manifest(typer, item, module) : item;
    }
    if (item->space != NAMESPACE_MODULE && item->space != NAMESPACE_MODULE_TYPE)
        return item;
    Path *path = path_dot(typer, module, item->ident->name);
    item = item_copy(typer, item);
    if (item->space == NAMESPACE_MODULE_TYPE) {
        if (item->module == NULL || aliasable)
            item->module = module_type_path(typer, MODULE_TYPE_IDENT, path);
    } else if (item->module->kind != MODULE_TYPE_ALIAS) {
        item->module = aliasable ? module_type_path(typer, MODULE_TYPE_ALIAS, path)
                                 : module_type_strengthen(typer, env, item->module, path, false);
    }
    return item;
}

static ModuleType *strengthen_signature(Typer *typer, Env *env, SigItems items, Path *module,
                                        bool aliasable)
{
    SigItems stronger = { ARENA_ARRAY(typer->arena, SigItem *, items.count), 0, items.count };
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        if (!item_is_row(item))
            stronger.items[stronger.count++] = strengthen_item(typer, env, item, module, aliasable);
        if (!aliasable && (item->space == NAMESPACE_MODULE || item->space == NAMESPACE_MODULE_TYPE))
            env = env_add_item(typer, env, item);
    }
    return module_type_signature(typer, stronger);
}

ModuleType *module_type_strengthen(Typer *typer, Env *env, ModuleType *type, Path *path,
                                   bool aliasable)
{
    type = module_type_scrape(typer, env, type);
    if (type->kind == MODULE_TYPE_SIGNATURE)
        return strengthen_signature(typer, env, signature_items(typer, type->signature), path,
                                    aliasable);
    if (type->kind != MODULE_TYPE_FUNCTOR || type->functor.parameter == NULL)
        return type;
    Ident *name = type->functor.name;
    if (name == NULL)
        name = ident_local(typer, symbol_of(typer->symbols, "Arg"));
    env = env_add_parameter(typer, env, name, type->functor.parameter);
    ModuleType *result = module_type_strengthen(typer, env, type->functor.result,
                                                path_apply(typer, path, name->path), false);
    return module_type_functor(typer, name, type->functor.parameter, result);
}

ModuleType *module_type_of_path(Typer *typer, Env *env, Path *path, bool aliasable)
{
    path = env_normalize_module(typer, env, path);
    ModuleType *type = env_find_module(typer, env, path);
    if (type == NULL)
        return NULL;
    return module_type_strengthen(typer, env, type, path,
                                  aliasable && env_is_aliasable(typer, env, path));
}

SigItem *item_anchor(Typer *typer, Env *env, SigItem *item, Path *anchor)
{
    if (item->space != NAMESPACE_TYPE && item->space != NAMESPACE_MODULE)
        return item;
    Path *path = path_dot(typer, anchor, item_force(typer, item)->ident->name);
    if (item->space == NAMESPACE_TYPE) {
        const TypeDecl *declared = env_find_type(typer, env, path);
        bool corresponds = declared != NULL && item->type->manifest == NULL &&
                           declared->parameters.count == item->type->parameters.count;
        return corresponds ? with_manifest(typer, item, anchor) : item;
    }
    if (item->module->kind != MODULE_TYPE_SIGNATURE)
        return item;
    SigItems items = signature_items(typer, item->module->signature), anchored = { 0 };
    for (uint32_t i = 0; i < items.count; i++)
        vec_push(typer->arena, &anchored, item_anchor(typer, env, items.items[i], path));
    item = item_copy(typer, item);
    item->module = module_type_signature(typer, anchored);
    return item;
}

static bool item_has_types(Typer *typer, Env *env, SigItem *item)
{
    if (item->space == NAMESPACE_TYPE) {
        const TypeDecl *decl = item_origin(typer, item)->type;
        return decl->manifest == NULL || (decl->is_private && decl->kind == DECL_ABSTRACT);
    }
    if (item->space == NAMESPACE_MODULE)
        return module_type_has_types(typer, env, item_force(typer, item)->module);
    return item->space == NAMESPACE_MODULE_TYPE;
}

bool module_type_has_types(Typer *typer, Env *env, ModuleType *type)
{
    type = module_type_scrape(typer, env, type);
    if (type->kind == MODULE_TYPE_FUNCTOR)
        return module_type_has_types(typer, env, type->functor.result);
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return type->kind == MODULE_TYPE_IDENT;
    SigItems items = signature_items(typer, type->signature);
    for (uint32_t i = 0; i < items.count; i++)
        if (item_has_types(typer, env, items.items[i]))
            return true;
    return false;
}
