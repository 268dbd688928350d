/* Resolving the names of the source. */
#include "compiler/support/advice.h"
#include "compiler/typing/env/binding.h"
#include "compiler/typing/interface/units.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/print.h"

enum { WARNING_DEPRECATED = 3, WARNING_NO_CMI_FILE = 49 };

static Binding *lookup(Typer *typer, Env *env, Namespace space, const AstPath *name);

static _Noreturn void fail_opaque(Typer *typer, Env *env, Binding *module, Loc loc)
{
    Printer *printer = printer_new(typer, env);
    const char *name = print_path(printer, module->path);
    Path *target = env_normalize_module(typer, env, module->path);
    if (env_find_module(typer, env, target) == NULL)
        diag_fail(typer->diag, loc, "The module %s is an alias of %s, whose .cmi file is missing",
                  name, path_head(target)->name->text);
    diag_fail(typer->diag, loc, "The type of the module %s is abstract, so it has no components",
              name);
}

Components *env_enter_structure(Typer *typer, Env *env, Binding *module, Loc loc)
{
    Components *components = binding_components(typer, env, module);
    if (components == NULL)
        fail_opaque(typer, env, module, loc);
    if (components->type->kind == MODULE_TYPE_FUNCTOR)
        diag_fail(typer->diag, loc, "The module %s is a functor, so it has no components",
                  print_path(printer_new(typer, env), module->path));
    return components;
}

static Components *lookup_prefix(Typer *typer, Env *env, const AstPath *name)
{
    Binding *module = lookup(typer, env, NAMESPACE_MODULE, name->prefix);
    return env_enter_structure(typer, env, module, name->loc);
}

static Binding *lookup_application(Typer *typer, Env *env, const AstPath *name)
{
    Binding *functor = lookup(typer, env, NAMESPACE_MODULE, name->prefix);
    Path *argument = lookup(typer, env, NAMESPACE_MODULE, name->argument)->path;
    Components *components = binding_components(typer, env, functor);
    if (components == NULL)
        fail_opaque(typer, env, functor, name->loc);
    Binding *result = components_apply(typer, components, argument);
    if (result == NULL)
        diag_fail(typer->diag, name->loc, "The module %s is not an applicative functor",
                  print_name(typer, name->prefix));
    include_argument(typer, env, argument, components->type->functor.parameter, name->loc);
    check_recursive_instance(typer, env, result->item->module, name->loc);
    return result;
}

void env_warn_shadowing(Typer *typer, OpenWatch *watch, Namespace space, const Symbol *name)
{
    bool is_member = space == NAMESPACE_CONSTRUCTOR || space == NAMESPACE_LABEL;
    if (map_count(typer->arena, &watch->reported, namespace_key(space, name)) == 1)
        diag_warn(typer->diag, is_member ? WARNING_SHADOWED_MEMBER : WARNING_SHADOWED_NAME,
                  watch->loc, "this open hides an earlier %s %s, and that name is used later.",
                  namespace_text(space), name->text);
}

static bool opened_after(const Opened *opened, const Binding *binding)
{
    return opened != NULL && (binding == NULL || opened->number > binding->opens_before);
}

/* Moves `*cursor` to the first module that has the name and was opened after `local`, and returns
 * that member; NULL if there is none. Long searches are remembered, so many opens cost little. */
static const Member *search_opens(Typer *typer, const Opened **cursor, Namespace space,
                                  const Symbol *name, const Binding *local)
{
    enum { LONG_SEARCH = 8 };
    const Opened *first = *cursor, *lacking = NULL;
    uint64_t key = namespace_key(space, name);
    const Member *member = NULL;
    uint32_t steps = 0;
    for (; opened_after(*cursor, local); *cursor = lacking->earlier, steps++) {
        member = components_member(typer, (*cursor)->components, space, name);
        if (member != NULL)
            break;
        lacking = map_get((*cursor)->skips, key);
        if (lacking == NULL)
            lacking = *cursor;
    }
    if (steps > LONG_SEARCH)
        map_put(typer->arena, first->skips, key, lacking);
    return member;
}

/* `*source` is the `open` that provides it, or NULL. */
static Binding *find_plain(Typer *typer, Env *env, Namespace space, const Symbol *name,
                           const Opened **source)
{
    Binding *local = env_binding(env, namespace_key(space, name));
    const Opened *opened = env->opened;
    const Member *member = search_opens(typer, &opened, space, name, local);
    bool is_provided = member != NULL && !(opened->yields_to_units && space == NAMESPACE_MODULE &&
                                           units_exists(typer, name));
    *source = is_provided ? opened : NULL;
    return is_provided ? components_binding(typer, opened->components, member) : local;
}

static Binding *try_plain(Typer *typer, Env *env, Namespace space, const Symbol *name)
{
    const Opened *source;
    Binding *binding = find_plain(typer, env, space, name, &source);
    OpenWatch *watch = source != NULL ? source->watch : NULL;
    if (watch == NULL)
        return binding;
    watch->is_used = true;
    if (watch->before != NULL && (env_visible(typer, watch->before, space, name) != NULL ||
                                  (space == NAMESPACE_MODULE && units_exists(typer, name))))
        env_warn_shadowing(typer, watch, space, name);
    return binding;
}

Path *env_visible(Typer *typer, Env *env, Namespace space, const Symbol *name)
{
    const Opened *source;
    Binding *binding = find_plain(typer, env, space, name, &source);
    return binding != NULL ? binding->path : NULL;
}

static Binding *try_name(Typer *typer, Env *env, Namespace space, const AstPath *name)
{
    switch (name->kind) {
    case AST_PATH_NAME: {
        Binding *binding = try_plain(typer, env, space, name->name);
        return binding == NULL && space == NAMESPACE_MODULE ? units_find(typer, name->name)
                                                            : binding;
    }
    case AST_PATH_DOT: {
        Components *parent = lookup_prefix(typer, env, name);
        const Member *member = components_member(typer, parent, space, name->name);
        return member != NULL ? components_binding(typer, parent, member) : NULL;
    }
    case AST_PATH_APPLY:
        return space == NAMESPACE_MODULE ? lookup_application(typer, env, name) : NULL;
    }
    UNREACHABLE();
}

static Binding *lookup(Typer *typer, Env *env, Namespace space, const AstPath *name)
{
    Binding *binding = try_name(typer, env, space, name);
    if (binding == NULL)
        env_fail_unbound(typer, env, space, name);
    item_mark_used(binding->item);
    const Symbol *advice = item_force(typer, binding->item)->deprecation;
    if (advice != NULL)
        diag_warn(typer->diag, WARNING_DEPRECATED, name->loc, "%s is deprecated.%s%s",
                  print_name(typer, name), advice->length > 0 ? "\n" : "", advice->text);
    return binding;
}

Path *env_lookup(Typer *typer, Env *env, Namespace space, const AstPath *name, SigItem **item)
{
    Binding *binding = lookup(typer, env, space, name);
    *item = item_force(typer, binding->item);
    return binding->path;
}

Path *env_try(Typer *typer, Env *env, Namespace space, const AstPath *name, SigItem **item)
{
    Binding *binding = try_name(typer, env, space, name);
    if (binding == NULL)
        return NULL;
    *item = item_force(typer, binding->item);
    return binding->path;
}

Path *env_lookup_value(Typer *typer, Env *env, const AstPath *name, ValueDesc **value)
{
    SigItem *item;
    Path *path = env_lookup(typer, env, NAMESPACE_VALUE, name, &item);
    *value = item->value;
    return path;
}

Path *env_lookup_type(Typer *typer, Env *env, const AstPath *name, TypeDecl **decl)
{
    SigItem *item;
    Path *path = env_lookup(typer, env, NAMESPACE_TYPE, name, &item);
    *decl = item->type;
    return path;
}

Path *env_lookup_module(Typer *typer, Env *env, const AstPath *name)
{
    return lookup(typer, env, NAMESPACE_MODULE, name)->path;
}

Path *env_lookup_alias(Typer *typer, Env *env, const AstPath *name)
{
    if (!typer->compiler->options->no_alias_deps || name->kind != AST_PATH_NAME ||
        try_plain(typer, env, NAMESPACE_MODULE, name->name) != NULL)
        return env_lookup_module(typer, env, name);
    if (diag_warning_enabled(typer->diag, WARNING_NO_CMI_FILE) && !units_exists(typer, name->name))
        diag_warn(typer->diag, WARNING_NO_CMI_FILE, name->loc,
                  "no .cmi file for the module %s is in the search path.", name->name->text);
    return units_ident(typer, name->name)->path;
}

/* ---- Constructors and labels ---- */

static Candidates candidates(Typer *typer, Env *env, Namespace space, const AstPath *name)
{
    Candidates all = { .env = env, .space = space, .name = name->name };
    if (name->kind == AST_PATH_DOT) {
        all.components = lookup_prefix(typer, env, name);
        all.member = components_member(typer, all.components, space, name->name);
    } else if (name->kind == AST_PATH_NAME) {
        all.local = env_binding(env, namespace_key(space, name->name));
        all.opened = env->opened;
    }
    return all;
}

Candidates env_constructors(Typer *typer, Env *env, const AstPath *name)
{
    return candidates(typer, env, NAMESPACE_CONSTRUCTOR, name);
}

Candidates env_labels(Typer *typer, Env *env, const AstPath *name)
{
    return candidates(typer, env, NAMESPACE_LABEL, name);
}

/* The item that declares the next candidate, or NULL. Any of them may be the one that is meant,
 * so all that are seen count as used. */
static SigItem *next_candidate(Typer *typer, Candidates *all, uint32_t *index)
{
    if (all->member == NULL) {
        all->member = search_opens(typer, &all->opened, all->space, all->name, all->local);
        if (all->member != NULL) {
            all->source = all->opened->watch;
            all->components = all->opened->components;
            all->opened = all->opened->earlier;
        }
    }
    SigItem *item = NULL;
    if (all->member != NULL) {
        if (all->source != NULL && !all->is_silent)
            all->source->is_used = true;
        item = components_binding(typer, all->components, all->member)->item;
        *index = all->member->index;
        all->member = all->member->earlier;
    } else if (all->local != NULL) {
        all->source = NULL;
        item = all->local->item;
        *index = all->local->index;
        all->local = all->local->shadowed;
    } else {
        return NULL;
    }
    if (!all->is_silent)
        item_mark_used(item);
    return item_force(typer, item);
}

ConstructorDesc *env_next_constructor(Typer *typer, Candidates *candidates)
{
    uint32_t index;
    SigItem *item = next_candidate(typer, candidates, &index);
    if (item == NULL)
        return NULL;
    return item->space == NAMESPACE_EXTENSION ? item->extension
                                              : item->type->constructors.items[index];
}

LabelDesc *env_next_label(Typer *typer, Candidates *candidates)
{
    uint32_t index;
    SigItem *item = next_candidate(typer, candidates, &index);
    return item != NULL ? item->type->labels.items[index] : NULL;
}

/* ---- Unbound names ---- */

static void suggest_item(Typer *typer, Speller *speller, Namespace space, SigItem *item)
{
    if (item->space == space ||
        (item->space == NAMESPACE_EXTENSION && space == NAMESPACE_CONSTRUCTOR))
        speller_consider(speller, item->ident->name);
    if (item->space != NAMESPACE_TYPE)
        return;
    const TypeDecl *decl = item_origin(typer, item)->type;
    for (uint32_t i = 0; space == NAMESPACE_CONSTRUCTOR && i < decl->constructors.count; i++)
        speller_consider(speller, decl->constructors.items[i]->name);
    for (uint32_t i = 0; space == NAMESPACE_LABEL && i < decl->labels.count; i++)
        speller_consider(speller, decl->labels.items[i]->name);
}

static void suggest_members(Typer *typer, Speller *speller, Namespace space, Components *module)
{
    SigItems items = signature_items(typer, module->type->signature);
    for (uint32_t i = 0; i < items.count; i++)
        suggest_item(typer, speller, space, items.items[i]);
}

static void suggest_bindings(Typer *typer, Speller *speller, Namespace space,
                             const BindingTree *node)
{
    if (node == NULL)
        return;
    SigItem *item = node->binding->item;
    if (node->binding->key == namespace_key(item->space, item->ident->name))
        suggest_item(typer, speller, space, item);
    for (size_t i = 0; i < COUNT_OF(node->children); i++)
        suggest_bindings(typer, speller, space, node->children[i]);
}

_Noreturn void env_fail_unbound(Typer *typer, Env *env, Namespace space, const AstPath *name)
{
    Speller speller = { .wanted = name->name };
    if (name->kind == AST_PATH_DOT) {
        suggest_members(typer, &speller, space, lookup_prefix(typer, env, name));
    } else if (name->kind == AST_PATH_NAME) {
        suggest_bindings(typer, &speller, space, env->bindings);
        for (const Opened *opened = env->opened; opened != NULL; opened = opened->earlier)
            suggest_members(typer, &speller, space, opened->components);
    }
    const char *text = print_name(typer, name);
    const char *advice = space == NAMESPACE_MODULE ? advice_for_missing(text) : "";
    diag_fail(typer->diag, name->loc, "Unbound %s %s%s",
              space == NAMESPACE_TYPE ? "type constructor" : namespace_text(space), text,
              *advice != '\0' ? advice : speller_hint(typer, &speller));
}
