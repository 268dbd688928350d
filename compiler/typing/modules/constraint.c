/* `with` constraints on signatures. */
#include "compiler/typing/declarations/checks.h"
#include "compiler/typing/declarations/declare.h"
#include "compiler/typing/modules/include.h"
#include "compiler/typing/modules/mentions.h"
#include "compiler/typing/modules/modules.h"
#include "compiler/typing/print.h"
#include "compiler/typing/subst.h"

typedef struct {
    Typer *typer;
    Env *env; /* outside the signature: where the constraint's right side is read */
    const AstWith *syntax;
    Loc loc;
    VEC(const Symbol *) names; /* of the constrained path, innermost first */
    SigItem *replacement;
    Path *module;          /* the right side of `with module` */
    VEC(Path *) spellings; /* how each enclosing signature names the constrained item */
} Constraint;

static Namespace constrained_namespace(const AstWith *syntax)
{
    switch (syntax->kind) {
    case AST_WITH_TYPE:
        return NAMESPACE_TYPE;
    case AST_WITH_MODULE:
        return NAMESPACE_MODULE;
    case AST_WITH_MODULE_TYPE:
        return NAMESPACE_MODULE_TYPE;
    }
    UNREACHABLE();
}

void require_substitutable(Typer *typer, const TypeDecl *decl, Loc loc)
{
    if (decl->manifest == NULL)
        diag_fail(typer->diag, loc, "Only the name of a type can follow :=, not a new definition");
    if (decl_is_constrained(decl) && !type_is_renaming(decl->parameters, decl->manifest))
        diag_fail(typer->diag, loc, "A type with constraints cannot be substituted away");
}

/* `inner` binds the items around `original`. A new private row goes to `*row`. */
static SigItem *replace(Constraint *c, Env *inner, SigItem *original, SigItem **row)
{
    Typer *typer = c->typer;
    const AstWith *syntax = c->syntax;
    SigItem *item = item_copy(typer, original);
    item->loc = c->loc;
    switch (syntax->kind) {
    case AST_WITH_TYPE:
        if (declares_private_row(syntax->type)) {
            *row = declare_row(typer, syntax->type, item->ident->scope);
            inner = env_add_item(typer, inner, *row);
        }
        item->type = declare_constraint(typer, c->env, inner, syntax->type, original->type,
                                        item->ident->path, *row ? (*row)->ident->path : NULL);
        if (syntax->is_destructive)
            require_substitutable(typer, item->type, c->loc);
        return item;
    case AST_WITH_MODULE:
        c->module = env_lookup_module(typer, c->env, syntax->module);
        item->module = module_type_of_path(typer, c->env, c->module, syntax->is_destructive);
        if (item->module == NULL || original->module->kind == MODULE_TYPE_ALIAS)
            item->module = module_type_path(typer, MODULE_TYPE_ALIAS, c->module);
        return item;
    case AST_WITH_MODULE_TYPE:
        item->module = type_module_type(typer, c->env, syntax->module_type);
        return item;
    }
    UNREACHABLE();
}

static void check_replacement(Constraint *c, Env *inner, SigItem *original, SigItem *old_row,
                              SigItem *row)
{
    Typer *typer = c->typer;
    if (old_row != NULL) {
        Subst *pairing = subst_new(typer, NULL);
        subst_add(typer, pairing, NAMESPACE_TYPE, old_row->ident->path, original->ident->path);
        original = subst_item(typer, pairing, original, original->ident);
    }
    if (row != NULL)
        inner = env_add_item(typer, inner, row);
    inner = env_add_declarations(typer, inner, (SigItems){ &c->replacement, 1, 1 }, NULL);
    if (original->space == NAMESPACE_TYPE)
        check_reexport(typer, inner, original->ident->path, c->replacement->type);
    Inclusion inclusion = include_item(typer, inner, c->replacement, original);
    if (inclusion.failure != NULL)
        diag_fail(typer->diag, c->loc,
                  "This constraint on %s does not match its definition in the signature:\n%s",
                  print_name(typer, c->syntax->path), inclusion.failure);
}

static SigItem *find_item(Constraint *c, SigItems items, Namespace space, const Symbol *name)
{
    for (uint32_t i = 0; i < items.count; i++)
        if (items.items[i]->space == space && items.items[i]->ident->name == name &&
            (!items.items[i]->is_ghost || item_is_row(items.items[i])))
            return item_force(c->typer, items.items[i]);
    return NULL;
}

static SigItems merge(Constraint *c, Env *inner, SigItems items, uint32_t depth);

static SigItem *merge_within(Constraint *c, Env *inner, SigItem *original, uint32_t depth)
{
    Typer *typer = c->typer;
    SigItems items = module_type_items(typer, inner, original->module, c->loc);
    items = merge(c, inner, subst_items(typer, NULL, items, KEEP_SCOPE), depth - 1);
    Path *spelling = original->ident->path;
    for (uint32_t i = depth; i > 0; i--)
        spelling = path_dot(typer, spelling, c->names.items[i - 1]);
    vec_push(typer->arena, &c->spellings, spelling);
    if (original->module->kind == MODULE_TYPE_ALIAS && !c->syntax->is_destructive)
        return original;
    SigItem *item = item_copy(typer, original);
    item->module = module_type_signature(typer, items);
    item->has_field = true;
    return item;
}

static SigItems merge(Constraint *c, Env *inner, SigItems items, uint32_t depth)
{
    Typer *typer = c->typer;
    const Symbol *name = c->names.items[depth];
    SigItem *original =
        find_item(c, items, depth > 0 ? NAMESPACE_MODULE : constrained_namespace(c->syntax), name);
    if (original == NULL)
        diag_fail(typer->diag, c->loc, "The constrained signature has no %s %s",
                  namespace_text(constrained_namespace(c->syntax)),
                  print_name(typer, c->syntax->path));
    inner = env_add_declarations(typer, inner, items, NULL);
    SigItem *item, *row = NULL, *old_row = NULL;
    if (depth > 0) {
        item = merge_within(c, inner, original, depth);
    } else {
        old_row = find_item(c, items, original->space,
                            symbol_format(typer->symbols, "%s" ROW_SUFFIX, name->text));
        c->replacement = replace(c, inner, original, &row);
        check_replacement(c, inner, original, old_row, row);
        vec_push(typer->arena, &c->spellings, original->ident->path);
        item = c->syntax->is_destructive ? NULL : c->replacement;
    }
    SigItems merged = { 0 };
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *next = items.items[i];
        if (next == original && row != NULL)
            vec_push(typer->arena, &merged, row);
        if (next == original && item == NULL && original->recursion != RECURSION_NEXT &&
            i + 1 < items.count && items.items[i + 1]->recursion == RECURSION_NEXT)
            items.items[i + 1]->recursion = original->recursion;
        if (next == original ? item != NULL : next != old_row)
            vec_push(typer->arena, &merged, next == original ? item : next);
    }
    return merged;
}

static const Subst *removal(const Constraint *c)
{
    Typer *typer = c->typer;
    const SigItem *item = c->replacement;
    Subst *subst = subst_new(typer, NULL);
    for (uint32_t i = 0; i < c->spellings.count; i++) {
        Path *path = c->spellings.items[i];
        if (item->space == NAMESPACE_TYPE)
            subst_add_type(typer, subst, path, item->type->parameters, item->type->manifest);
        else if (item->space == NAMESPACE_MODULE)
            subst_add(typer, subst, NAMESPACE_MODULE, path, c->module);
        else
            subst_add_module_type(typer, subst, path, item->module);
    }
    return subst;
}

static bool encloses(const Path *module, const Path *path)
{
    while (path->kind == PATH_DOT && path->dot.parent != module)
        path = path->dot.parent;
    return path->kind == PATH_DOT;
}

static void forbid_dependence(void *context, Env *env, MentionKind kind, Path *path)
{
    const Constraint *c = context;
    Typer *typer = c->typer;
    for (uint32_t i = 0; i < c->spellings.count; i++) {
        if (kind == MENTION_ALIAS && encloses(path, c->spellings.items[i]))
            diag_fail(typer->diag, c->loc,
                      "Removing %s changes the module %s, of which the signature has an alias",
                      print_name(typer, c->syntax->path),
                      print_path(printer_new(typer, env), path));
        if (kind == MENTION_PACKAGE && path == c->spellings.items[i] &&
            c->replacement->space == NAMESPACE_MODULE_TYPE &&
            c->replacement->module->kind != MODULE_TYPE_IDENT)
            diag_fail(typer->diag, c->loc,
                      "%s is the type of a packed module, so only another name can replace it",
                      print_name(typer, c->syntax->path));
    }
}

/* A module that has lost an item may no longer suit a functor. */
static void recheck_application(void *context, Env *env, MentionKind kind, Path *path)
{
    const Constraint *c = context;
    Typer *typer = c->typer;
    if (kind != MENTION_APPLICATION)
        return;
    bool may_have_changed = false;
    for (uint32_t i = 1; i < c->names.count; i++)
        may_have_changed |= path_last(path->apply.argument) == c->names.items[i];
    ModuleType *functor =
        may_have_changed ? env_find_module(typer, env, path->apply.functor) : NULL;
    if (functor == NULL)
        return;
    functor = module_type_expand(typer, env, functor);
    if (functor->kind == MODULE_TYPE_FUNCTOR && functor->functor.parameter != NULL)
        include_argument(typer, env, path->apply.argument, functor->functor.parameter, c->loc);
}

static SigItems remove_constrained(Constraint *c, SigItems items)
{
    Typer *typer = c->typer;
    bool is_nested = c->names.count > 1;
    if (is_nested || c->syntax->kind == AST_WITH_MODULE_TYPE)
        module_type_each_mention(typer, c->env, module_type_signature(typer, items),
                                 forbid_dependence, c);
    items = subst_items(typer, removal(c), items, KEEP_SCOPE);
    if (is_nested)
        module_type_each_mention(typer, c->env, module_type_signature(typer, items),
                                 recheck_application, c);
    return items;
}

SigItems constrain_signature(Typer *typer, Env *env, SigItems items, const AstWith *syntax, Loc loc)
{
    Constraint c = { .typer = typer, .env = env, .syntax = syntax, .loc = loc };
    for (const AstPath *path = syntax->path; path != NULL; path = path->prefix) {
        if (path->kind == AST_PATH_APPLY)
            diag_fail(typer->diag, path->loc, "A constraint cannot name a functor's application");
        vec_push(typer->arena, &c.names, path->name);
    }
    items = merge(&c, env, subst_items(typer, NULL, items, KEEP_SCOPE), c.names.count - 1);
    return syntax->is_destructive ? remove_constrained(&c, items) : items;
}
