/* Following paths. */
#include "compiler/typing/env/binding.h"
#include "compiler/typing/interface/units.h"

static Binding *find_ident(Typer *typer, Env *env, Namespace space, Ident *ident)
{
    if (ident->kind == IDENT_UNIT)
        return units_find(typer, ident->name);
    Binding *binding = env_binding(env, namespace_key(space, ident->name));
    while (binding != NULL && binding->path != ident->path)
        binding = binding->shadowed;
    return binding;
}

static Components *find_components(Typer *typer, Env *env, Path *path)
{
    Binding *module = env_find_binding(typer, env, NAMESPACE_MODULE, path);
    return module != NULL ? binding_components(typer, env, module) : NULL;
}

Binding *env_find_binding(Typer *typer, Env *env, Namespace space, Path *path)
{
    switch (path->kind) {
    case PATH_IDENT:
        return find_ident(typer, env, space, path->ident);
    case PATH_DOT: {
        Components *parent = find_components(typer, env, path->dot.parent);
        const Member *member =
            parent != NULL ? components_member(typer, parent, space, path->dot.name) : NULL;
        return member != NULL ? components_binding(typer, parent, member) : NULL;
    }
    case PATH_APPLY: {
        Components *functor = find_components(typer, env, path->apply.functor);
        return functor != NULL ? components_apply(typer, functor, path->apply.argument) : NULL;
    }
    }
    UNREACHABLE();
}

SigItem *env_find(Typer *typer, Env *env, Namespace space, Path *path)
{
    Binding *binding = env_find_binding(typer, env, space, path);
    return binding != NULL ? item_force(typer, binding->item) : NULL;
}

static bool is_capitalised(const Symbol *name)
{
    return (name->text[0] >= 'A' && name->text[0] <= 'Z') || name->text[0] == ':';
}

static bool is_inline_record(const Path *path)
{
    return path->kind == PATH_DOT && is_capitalised(path->dot.name);
}

static TypeDecl *find_inline_record(Typer *typer, Env *env, Path *path)
{
    Path *parent = path->dot.parent;
    if (is_capitalised(path_last(parent))) {
        SigItem *item = env_find(typer, env, NAMESPACE_EXTENSION, parent);
        return item != NULL ? item->extension->inline_record : NULL;
    }
    TypeDecl *variant = env_find_type(typer, env, parent);
    for (uint32_t i = 0; variant != NULL && i < variant->constructors.count; i++)
        if (variant->constructors.items[i]->name == path->dot.name)
            return variant->constructors.items[i]->inline_record;
    return NULL;
}

TypeDecl *env_find_type(Typer *typer, Env *env, Path *path)
{
    if (env->has_equations) {
        Binding *equation = env_binding(env, namespace_key(NAMESPACE_TYPE, path));
        if (equation != NULL)
            return equation->item->type;
    }
    if (is_inline_record(path))
        return find_inline_record(typer, env, path);
    SigItem *item = env_find(typer, env, NAMESPACE_TYPE, path);
    return item != NULL ? item->type : NULL;
}

ValueDesc *env_find_value(Typer *typer, Env *env, Path *path)
{
    SigItem *item = env_find(typer, env, NAMESPACE_VALUE, path);
    return item != NULL ? item->value : NULL;
}

ModuleType *env_find_module(Typer *typer, Env *env, Path *path)
{
    SigItem *item = env_find(typer, env, NAMESPACE_MODULE, path);
    return item != NULL ? item->module : NULL;
}

Path *env_normalize_prefix(Typer *typer, Env *env, Path *path)
{
    switch (path->kind) {
    case PATH_IDENT:
        return path;
    case PATH_DOT: {
        Path *parent = env_normalize_module(typer, env, path->dot.parent);
        return parent == path->dot.parent ? path : path_dot(typer, parent, path->dot.name);
    }
    case PATH_APPLY:
        return path_apply(typer, env_normalize_module(typer, env, path->apply.functor),
                          env_normalize_module(typer, env, path->apply.argument));
    }
    UNREACHABLE();
}

Path *env_normalize_module(Typer *typer, Env *env, Path *path)
{
    for (;;) {
        if (path->kind == PATH_IDENT && path->ident->kind == IDENT_UNIT)
            return path;
        path = env_normalize_prefix(typer, env, path);
        ModuleType *type = env_find_module(typer, env, path);
        if (type == NULL || type->kind != MODULE_TYPE_ALIAS)
            return path;
        path = type->path;
    }
}

Path *env_normalize_module_type(Typer *typer, Env *env, Path *path)
{
    for (;;) {
        path = env_normalize_prefix(typer, env, path);
        SigItem *item = env_find(typer, env, NAMESPACE_MODULE_TYPE, path);
        if (item == NULL || item->module == NULL || item->module->kind != MODULE_TYPE_IDENT)
            return path;
        path = item->module->path;
    }
}

bool env_is_aliasable(Typer *typer, Env *env, Path *path)
{
    while (path->kind == PATH_DOT)
        path = path->dot.parent;
    if (path->kind == PATH_APPLY)
        return false;
    if (path->ident->kind == IDENT_UNIT)
        return true;
    Binding *binding = find_ident(typer, env, NAMESPACE_MODULE, path->ident);
    return binding == NULL || !binding->is_parameter;
}

const Address *env_address(Typer *typer, Env *env, Namespace space, Path *path, Loc loc)
{
    if (space == NAMESPACE_MODULE)
        path = env_normalize_module(typer, env, path);
    else if (path->kind == PATH_IDENT)
        return binding_address(typer, &(Binding){ .path = path });
    Binding *binding = env_find_binding(typer, env, space, path);
    if (binding == NULL)
        diag_fail(typer->diag, loc, "The module %s is needed here, but its .cmi file is missing",
                  path_head(env_normalize_prefix(typer, env, path))->name->text);
    return binding_address(typer, binding);
}

Path *env_unit_path(Typer *typer, const char *name)
{
    return units_ident(typer, symbol_of(typer->symbols, name))->path;
}
