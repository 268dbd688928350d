#include "compiler/typing/modules/package.h"

#include "compiler/typing/declaration.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/print.h"
#include "compiler/typing/subst.h"
#include "compiler/typing/unify.h"

#include <string.h>

/* Takes the first name off a dotted one. `*rest` becomes NULL after the last. */
static const Symbol *next_name(Typer *typer, const char **rest)
{
    const char *start = *rest, *dot = strchr(start, '.');
    *rest = dot != NULL ? dot + 1 : NULL;
    return symbol_intern(typer->symbols, start,
                         dot != NULL ? (size_t)(dot - start) : strlen(start));
}

/* Gives the type of that dotted name a manifest. NULL unless it is there, with no parameters. */
static ModuleType *specify(Typer *typer, Env *env, ModuleType *type, const char *rest,
                           Type *manifest)
{
    type = module_type_expand(typer, env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE)
        return NULL;
    SigItems items = subst_items(typer, NULL, signature_items(typer, type->signature), KEEP_SCOPE);
    const Symbol *name = next_name(typer, &rest);
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        if (item->ident->name != name || item->space != (rest ? NAMESPACE_MODULE : NAMESPACE_TYPE))
            continue;
        item_force(typer, item);
        if (rest != NULL) {
            Env *inner = env_add_declarations(typer, env, items, NULL);
            item->module = specify(typer, inner, item->module, rest, manifest);
            return item->module != NULL ? module_type_signature(typer, items) : NULL;
        }
        if (item->type->parameters.count > 0 || item->type->kind != DECL_ABSTRACT)
            return NULL;
        item->type->manifest = manifest;
        return module_type_signature(typer, items);
    }
    return NULL;
}

static ModuleType *package_module_type(Typer *typer, Env *env, Type *package, Loc loc)
{
    ModuleType *type = module_type_path(typer, MODULE_TYPE_IDENT, package->package.path);
    for (uint32_t i = 0; i < package->package.types.count; i++) {
        const char *name = package->package.names[i]->text;
        type = specify(typer, env, type, name, package->package.types.items[i]);
        if (type == NULL)
            diag_fail(typer->diag, loc, "%s has no abstract type %s without parameters",
                      print_path(printer_new(typer, env), package->package.path), name);
    }
    return subst_module_type(typer, NULL, type);
}

Type *package_declare(Typer *typer, Env *env, const AstType *syntax, Types types)
{
    SigItem *item;
    Type *package = type_new(typer, TYPE_PACKAGE, typer->levels.current);
    package->package.path =
        env_lookup(typer, env, NAMESPACE_MODULE_TYPE, syntax->package.path, &item);
    const Symbol **names = ARENA_ARRAY(typer->arena, const Symbol *, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        const Symbol *name =
            symbol_of(typer->symbols, print_name(typer, syntax->package.constraints.items[i].path));
        Type *type = types.items[i];
        uint32_t place = i;
        for (; place > 0 && symbol_compare(names[place - 1], name) > 0; place--) {
            names[place] = names[place - 1];
            types.items[place] = types.items[place - 1];
        }
        if (place > 0 && names[place - 1] == name)
            diag_fail(typer->diag, syntax->loc, "The type %s is constrained twice", name->text);
        names[place] = name;
        types.items[place] = type;
    }
    package->package.names = names;
    package->package.types = types;
    package_module_type(typer, env, package, syntax->loc);
    return package;
}

ModuleType *type_unpacked(Typer *typer, Env *env, Type *packed, Loc loc)
{
    Type *package = type_expand_head(typer, env, packed);
    if (package->kind == TYPE_VAR)
        diag_fail(typer->diag, loc, "The signature of this packed module cannot be inferred");
    if (package->kind != TYPE_PACKAGE)
        diag_fail(typer->diag, loc, "This expression is not a packed module; it has type %s",
                  print_type(printer_new(typer, env), packed));
    if (type_free_variables(typer, package).count > 0)
        diag_fail(typer->diag, loc, "The type of this packed module has variables: %s",
                  print_type(printer_new(typer, env), packed));
    return package_module_type(typer, env, package, loc);
}

/* Raises the level, which becomes the module's scope. */
static Path *bind_anonymous(Typer *typer, Env **env, ModuleType *type)
{
    Ident *ident =
        ident_new(typer, IDENT_LOCAL, symbol_of(typer->symbols, "M"), level_new_scope(typer));
    *env = env_add_module(typer, *env, ident, type);
    return ident->path;
}

/* The module's type of that dotted name; NULL unless it is there, with no parameters. */
static Type *component_type(Typer *typer, Env *env, Path *path, const char *name)
{
    while (name != NULL)
        path = path_dot(typer, path, next_name(typer, &name));
    const TypeDecl *decl = env_find_type(typer, env, path);
    return decl != NULL && decl->parameters.count == 0 ? type_constr(typer, path, (Types){ 0 })
                                                       : NULL;
}

/* What `module` gives the types that `expected` constrains, lowered out of its scope. */
static Types packed_types(Typer *typer, Env *env, const TypedModule *module, Type *expected,
                          Levels outer)
{
    Path *root = module->kind == TYPED_MODULE_PATH ? module->path.path
                                                   : bind_anonymous(typer, &env, module->type);
    Types types = types_new(typer, expected->package.types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        const char *name = expected->package.names[i]->text;
        types.items[i] = component_type(typer, env, root, name);
        if (types.items[i] == NULL)
            diag_fail(typer->diag, module->loc, "This module has no type %s without parameters",
                      name);
        if (type_lower(typer, env, types.items[i], outer.current) != NULL)
            diag_fail(typer->diag, module->loc,
                      "The type %s of this module is local to it, so it cannot be exported", name);
    }
    return types;
}

TypedModule *type_pack(Typer *typer, Env *env, const AstModuleExpr *syntax, Type *expected,
                       Type **type)
{
    expected = type_repr(expected);
    Levels outer = level_enter(typer);
    TypedModule *module = type_module(typer, env, syntax, (Place){ 0 });
    Type *package = *type = type_new(typer, TYPE_PACKAGE, outer.current);
    package->package = expected->package;
    package->package.types = packed_types(typer, env, module, expected, outer);
    module =
        constrain_module(typer, env, module, package_module_type(typer, env, package, syntax->loc));
    level_leave(typer, outer);
    return module;
}

/* Constraints that still have variables are left for unification to compare. */
static ModuleType *known_part(Typer *typer, Env *env, Type *package)
{
    package = type_repr(package);
    ModuleType *type = module_type_path(typer, MODULE_TYPE_IDENT, package->package.path);
    for (uint32_t i = 0; type != NULL && i < package->package.types.count; i++) {
        Type *manifest = package->package.types.items[i];
        if (type_free_variables(typer, manifest).count == 0)
            type = specify(typer, env, type, package->package.names[i]->text, manifest);
    }
    return type;
}

bool package_is_subtype(Typer *typer, Env *env, Type *sub, Type *super)
{
    ModuleType *actual = known_part(typer, env, sub), *expected = known_part(typer, env, super);
    if (actual == NULL || expected == NULL)
        return false;
    Inclusion inclusion = include_modules(typer, env, actual, expected);
    return inclusion.failure == NULL && inclusion.coercion == NULL;
}

Type *package_component(Typer *typer, Env *env, Type *package, const Symbol *name)
{
    for (uint32_t i = 0; i < package->package.types.count; i++)
        if (package->package.names[i] == name)
            return package->package.types.items[i];
    Levels outer = typer->levels;
    Path *root = bind_anonymous(typer, &env,
                                module_type_path(typer, MODULE_TYPE_IDENT, package->package.path));
    Type *type = component_type(typer, env, root, name->text);
    bool is_known = type != NULL && type_lower(typer, env, type, outer.current) == NULL;
    level_leave(typer, outer);
    return is_known ? type : NULL;
}
