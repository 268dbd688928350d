/* Rewriting a module type so that it no longer mentions some names: an anonymous argument of a
 * functor, or the shadowed items of a signature. */
#include "compiler/typing/declaration.h"
#include "compiler/typing/modules/module_type.h"
#include "compiler/typing/scheme.h"

/* Where a supertype is wanted, a definition that needs the names can be made abstract. */
typedef enum { WANT_SUPERTYPE, WANT_SUBTYPE, WANT_SAME } Want;

typedef struct {
    Typer *typer;
    Env *env;
    const Map *idents;
    Map copies;
    uint32_t depth; /* of expansions: a recursive abbreviation can never be eliminated */
    bool reveals;   /* expands private abbreviations too */
    bool failed;
    SigItem *culprit;
} Elimination;

enum { MAX_EXPANSION_DEPTH = 200 };

static bool mentions(const Elimination *e, const Path *path)
{
    while (path->kind == PATH_DOT)
        path = path->dot.parent;
    if (path->kind == PATH_APPLY)
        return mentions(e, path->apply.functor) || mentions(e, path->apply.argument);
    return map_get(e->idents, MAP_KEY(path->ident)) != NULL;
}

static Type *rewrite(void *context, Type *type);

static void rewrite_by_expansion(Elimination *e, Type *type, Type *copy)
{
    Type *expansion = e->depth < MAX_EXPANSION_DEPTH
                          ? type_expand_once(e->typer, e->env, type, e->reveals)
                          : NULL;
    e->failed = expansion == NULL;
    if (e->failed)
        return;
    e->depth++;
    Type *target = rewrite(e, expansion);
    e->depth--;
    copy->kind = TYPE_LINK;
    copy->link = target;
}

/* The name of a row or an object only serves printing. */
static Type *without_name(Elimination *e, Type *type)
{
    Typer *typer = e->typer;
    if (type->kind == TYPE_OBJECT && type->object.name.path != NULL &&
        mentions(e, type->object.name.path))
        return type_object(typer, type->object.fields);
    if (type->kind == TYPE_VARIANT) {
        Row row = *row_repr(typer, type);
        if (row.name.path != NULL && mentions(e, row.name.path)) {
            row.name = (TypeName){ 0 };
            return type_variant(typer, row);
        }
    }
    return type;
}

static Type *rewrite(void *context, Type *type)
{
    Elimination *e = context;
    Typer *typer = e->typer;
    type = type_repr(type);
    if (e->failed || type->kind == TYPE_VAR || type->kind == TYPE_UNIVAR)
        return type;
    Type *copy = map_get(&e->copies, MAP_KEY(type));
    if (copy != NULL)
        return copy;
    copy = type_new(typer, type->kind, GENERIC_LEVEL);
    map_put(typer->arena, &e->copies, MAP_KEY(type), copy);
    if (type->kind == TYPE_CONSTR && mentions(e, type->constr.path)) {
        rewrite_by_expansion(e, type, copy);
        return copy;
    }
    type_map_children(typer, without_name(e, type), copy, rewrite, e);
    if (type->kind == TYPE_CONSTR && e->failed) {
        /* The abbreviation may ignore the argument that failed. */
        e->copies = (Map){ 0 };
        rewrite_by_expansion(e, type, copy);
    } else if (type->kind == TYPE_PACKAGE && mentions(e, type->package.path)) {
        copy->package.path = env_normalize_module_type(typer, e->env, type->package.path);
        e->failed |= mentions(e, copy->package.path);
    }
    return copy;
}

/* Whether the last attempt failed; if so, forgets it. */
static bool retract(Elimination *e)
{
    bool failed = e->failed;
    if (failed)
        e->copies = (Map){ 0 };
    e->failed = false;
    return failed;
}

static TypeDecl *rewrite_decl(Elimination *e, const TypeDecl *decl, Want want)
{
    Typer *typer = e->typer;
    if (want != WANT_SUPERTYPE)
        return decl_map(typer, decl, rewrite, e);
    TypeDecl definition = *decl;
    definition.manifest = NULL;
    TypeDecl *copy = decl_map(typer, &definition, rewrite, e);
    if (retract(e)) {
        definition = (TypeDecl){ .loc = decl->loc,
                                 .parameters = decl->parameters,
                                 .variance = decl->variance,
                                 .immediacy = decl->immediacy };
        copy = decl_map(typer, &definition, rewrite, e);
    }
    if (decl->manifest == NULL || e->failed)
        return copy;
    copy->manifest = rewrite(e, decl->manifest);
    if (!retract(e))
        return copy;
    e->reveals = true;
    copy->manifest = rewrite(e, decl->manifest);
    e->reveals = false;
    if (retract(e) || copy->kind != DECL_ABSTRACT)
        copy->manifest = NULL;
    if (copy->kind == DECL_ABSTRACT)
        copy->is_private = copy->manifest != NULL;
    return copy;
}

static ModuleType *rewrite_module_type(Elimination *e, ModuleType *type, Want want);

static SigItem *rewrite_item(Elimination *e, SigItem *original, Want want)
{
    Typer *typer = e->typer;
    SigItem *item = item_copy(typer, original);
    e->copies = (Map){ 0 };
    switch (item->space) {
    case NAMESPACE_VALUE:
        item->value = arena_copy(typer->arena, item->value, sizeof *item->value);
        item->value->type = rewrite(e, item->value->type);
        break;
    case NAMESPACE_TYPE:
        item->type = rewrite_decl(e, item->type, want);
        break;
    case NAMESPACE_EXTENSION:
        item->extension = constructor_map(typer, item->extension, rewrite, e);
        break;
    case NAMESPACE_MODULE:
        item->module = rewrite_module_type(e, item->module, want);
        item->has_field |= item->module->kind != MODULE_TYPE_ALIAS;
        break;
    case NAMESPACE_MODULE_TYPE:
        if (item->module != NULL)
            item->module = rewrite_module_type(e, item->module, WANT_SAME);
        if (want == WANT_SUPERTYPE && retract(e))
            item->module = NULL;
        break;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        item->class_decl = class_decl_map(typer, item->class_decl, rewrite, e);
        break;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        UNREACHABLE();
    }
    if (e->failed)
        e->culprit = original;
    return item;
}

static ModuleType *rewrite_signature(Elimination *e, SigItems items, Want want)
{
    SigItems rewritten = { 0 };
    e->env = env_add_declarations(e->typer, e->env, items, NULL);
    for (uint32_t i = 0; i < items.count && !e->failed; i++) {
        SigItem *item = rewrite_item(e, items.items[i], want);
        vec_push(e->typer->arena, &rewritten, item);
    }
    return module_type_signature(e->typer, rewritten);
}

static ModuleType *rewrite_functor(Elimination *e, const ModuleType *type, Want want)
{
    static const Want opposite[] = { WANT_SUBTYPE, WANT_SUPERTYPE, WANT_SAME };
    ModuleType *parameter = type->functor.parameter;
    if (parameter != NULL)
        parameter = rewrite_module_type(e, parameter, opposite[want]);
    if (type->functor.name != NULL)
        e->env = env_add_parameter(e->typer, e->env, type->functor.name, type->functor.parameter);
    return module_type_functor(e->typer, type->functor.name, parameter,
                               rewrite_module_type(e, type->functor.result, want));
}

static ModuleType *rewrite_name(Elimination *e, ModuleType *type, Want want)
{
    if (!mentions(e, type->path))
        return type;
    Namespace space = type->kind == MODULE_TYPE_ALIAS ? NAMESPACE_MODULE : NAMESPACE_MODULE_TYPE;
    SigItem *item = env_find(e->typer, e->env, space, type->path);
    e->failed = item == NULL || item->module == NULL;
    if (e->failed)
        return type;
    ModuleType *definition = item->module;
    if (type->kind == MODULE_TYPE_ALIAS && definition->kind != MODULE_TYPE_ALIAS)
        definition = module_type_strengthen(e->typer, e->env, definition, type->path, false);
    return rewrite_module_type(e, definition, want);
}

static ModuleType *rewrite_module_type(Elimination *e, ModuleType *type, Want want)
{
    if (e->failed)
        return type;
    Env *outer = e->env;
    if (type->kind == MODULE_TYPE_SIGNATURE)
        type = rewrite_signature(e, signature_items(e->typer, type->signature), want);
    else if (type->kind == MODULE_TYPE_FUNCTOR)
        type = rewrite_functor(e, type, want);
    else
        type = rewrite_name(e, type, want);
    e->env = outer;
    return type;
}

ModuleType *module_type_without(Typer *typer, Env *env, const Map *idents, ModuleType *type,
                                SigItem **culprit)
{
    Elimination elimination = { .typer = typer, .env = env, .idents = idents };
    type = rewrite_module_type(&elimination, type, WANT_SUPERTYPE);
    *culprit = elimination.culprit;
    return elimination.failed ? NULL : type;
}
