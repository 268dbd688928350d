/* Extending environments. */
#include "compiler/syntax/parse.h"
#include "compiler/typing/env/binding.h"
#include "compiler/typing/predef.h"

static uint64_t key_hash(uint64_t key)
{
    return key * 0x9e3779b97f4a7c15U;
}

Binding *env_binding(const Env *env, uint64_t key)
{
    uint64_t hash = key_hash(key);
    for (const BindingTree *node = env->bindings; node != NULL; hash <<= 2) {
        if (node->binding->key == key)
            return node->binding;
        node = node->children[hash >> 62];
    }
    return NULL;
}

/* Changes `env`, which must be new, and none of the tree that it shares. */
static Binding *bind_key(Typer *typer, Env *env, uint64_t key, SigItem *item)
{
    Binding *binding = TYPER_NEW(typer, Binding);
    binding->key = key;
    binding->item = item;
    binding->path = item->ident->path;
    binding->opens_before = env->opened != NULL ? env->opened->number : 0;
    const BindingTree **link = &env->bindings;
    for (uint64_t hash = key_hash(key);; hash <<= 2) {
        BindingTree *node = TYPER_NEW(typer, BindingTree);
        if (*link != NULL)
            *node = **link;
        *link = node;
        if (node->binding == NULL || node->binding->key == key) {
            binding->shadowed = node->binding;
            node->binding = binding;
            return binding;
        }
        link = &node->children[hash >> 62];
    }
}

static Binding *bind_name(Typer *typer, Env *env, Namespace space, const Symbol *name,
                          SigItem *item)
{
    return bind_key(typer, env, namespace_key(space, name), item);
}

static Binding *bind_item(Typer *typer, Env *env, SigItem *item)
{
    if (item->space == NAMESPACE_TYPE) {
        const TypeDecl *decl = item_origin(typer, item)->type;
        for (uint32_t i = 0; i < decl->constructors.count; i++)
            bind_name(typer, env, NAMESPACE_CONSTRUCTOR, decl->constructors.items[i]->name, item)
                ->index = i;
        for (uint32_t i = 0; i < decl->labels.count; i++)
            bind_name(typer, env, NAMESPACE_LABEL, decl->labels.items[i]->name, item)->index = i;
    } else if (item->space == NAMESPACE_EXTENSION) {
        bind_name(typer, env, NAMESPACE_CONSTRUCTOR, item->ident->name, item);
    }
    return bind_name(typer, env, item->space, item->ident->name, item);
}

static Env *env_copy(Typer *typer, const Env *env)
{
    Env *copy = TYPER_NEW(typer, Env);
    *copy = *env;
    return copy;
}

Env *env_add_item(Typer *typer, Env *env, SigItem *item)
{
    env = env_copy(typer, env);
    bind_item(typer, env, item);
    return env;
}

Env *env_add_items(Typer *typer, Env *env, SigItems items)
{
    env = env_copy(typer, env);
    for (uint32_t i = 0; i < items.count; i++)
        bind_item(typer, env, items.items[i]);
    return env;
}

Env *env_add_declarations(Typer *typer, Env *env, SigItems items, const Address *block)
{
    env = env_copy(typer, env);
    uint32_t position = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        if (item->space != NAMESPACE_VALUE) {
            Binding *binding = bind_name(typer, env, item->space, item->ident->name, item);
            if (item->has_field && block != NULL)
                binding->address = address_field(typer, block, position);
        }
        position += item->has_field;
    }
    return env;
}

Env *env_add_value(Typer *typer, Env *env, Ident *ident, ValueDesc *value)
{
    return env_add_item(typer, env, item_value(typer, ident, value));
}

Env *env_add_type(Typer *typer, Env *env, Ident *ident, TypeDecl *decl)
{
    return env_add_item(typer, env, item_type(typer, ident, decl));
}

Env *env_add_module(Typer *typer, Env *env, Ident *ident, ModuleType *type)
{
    return env_add_item(typer, env, item_module(typer, ident, type, (Loc){ 0 }));
}

Env *env_add_parameter(Typer *typer, Env *env, Ident *ident, ModuleType *type)
{
    env = env_copy(typer, env);
    bind_item(typer, env, item_module(typer, ident, type, (Loc){ 0 }))->is_parameter = true;
    return env;
}

Env *env_add_equation(Typer *typer, Env *env, Path *path, TypeDecl *decl)
{
    env = env_copy(typer, env);
    env->has_equations = true;
    bind_key(typer, env, namespace_key(NAMESPACE_TYPE, path),
             item_type(typer, path_head(path), decl));
    return env;
}

bool env_has_equations(const Env *env)
{
    return env->has_equations;
}

static Env *add_opened(Typer *typer, Env *env, Path *module, Loc loc, Opened model)
{
    Opened *opened = arena_copy(typer->arena, &model, sizeof model);
    Binding *binding = env_find_binding(typer, env, NAMESPACE_MODULE, module);
    opened->components = env_enter_structure(typer, env, binding, loc);
    opened->earlier = env->opened;
    opened->skips = TYPER_NEW(typer, Map);
    opened->number = env->opened != NULL ? env->opened->number + 1 : 1;

    env = env_copy(typer, env);
    env->opened = opened;
    return env;
}

Env *env_close(Typer *typer, Env *env)
{
    env = env_copy(typer, env);
    env->opened = env->opened->earlier;
    return env;
}

Env *env_open(Typer *typer, Env *env, Path *module, Loc loc, OpenWatch *watch)
{
    if (!watch->is_override && (diag_warning_enabled(typer->diag, WARNING_SHADOWED_NAME) ||
                                diag_warning_enabled(typer->diag, WARNING_SHADOWED_MEMBER)))
        watch->before = env;
    return add_opened(typer, env, module, loc, (Opened){ .watch = watch });
}

static Env *open_implicitly(Typer *typer, Env *env, const char *name, bool yields_to_units)
{
    Loc loc = { .file = typer->diag->source_name, .line = 1, .end_line = 1 };
    const AstPath *path = parse_module_path(typer->compiler, name);
    if (path == NULL)
        diag_fail(typer->diag, loc, "-open takes the name of a module, not %s", name);
    return add_opened(typer, env, env_lookup_module(typer, env, path), loc,
                      (Opened){ .yields_to_units = yields_to_units });
}

Env *env_initial(Typer *typer)
{
    const Options *options = typer->compiler->options;
    Env *env = env_add_items(typer, &(Env){ 0 }, typer->predef->items);
    if (!options->no_pervasives)
        env = open_implicitly(typer, env, "Stdlib", true);
    for (uint32_t i = 0; i < options->open_modules.count; i++)
        env = open_implicitly(typer, env, options->open_modules.items[i], false);
    return env;
}
