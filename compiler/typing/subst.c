#include "compiler/typing/subst.h"

#include "compiler/typing/declaration.h"

typedef struct {
    Path *path; /* NULL when a type or a module type takes the place of the name */
    Types parameters;
    Type *body;
    ModuleType *module_type;
} Replacement;

struct Subst {
    const Subst *outer;
    Map replacements;
};

Subst *subst_new(Typer *typer, const Subst *outer)
{
    Subst *subst = TYPER_NEW(typer, Subst);
    subst->outer = outer;
    return subst;
}

/* A bound name has one namespace, and leaving it out lets an inline record's path, whose parent
 * is a type or a constructor, be treated as if that were a module. */
static uint64_t key_of(Namespace space, const Path *path)
{
    return namespace_key(path->kind == PATH_IDENT ? NAMESPACE_MODULE : space, path);
}

static void add(Typer *typer, Subst *subst, Namespace space, Path *from, Replacement replacement)
{
    map_put(typer->arena, &subst->replacements, key_of(space, from),
            arena_copy(typer->arena, &replacement, sizeof replacement));
}

void subst_add(Typer *typer, Subst *subst, Namespace space, Path *from, Path *to)
{
    add(typer, subst, space, from, (Replacement){ .path = to });
}

bool type_is_renaming(Types parameters, Type *body)
{
    body = type_repr(body);
    if (body->kind != TYPE_CONSTR || body->constr.arguments.count != parameters.count)
        return false;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (type_repr(parameters.items[i]) != type_repr(body->constr.arguments.items[i]))
            return false;
    return true;
}

void subst_add_type(Typer *typer, Subst *subst, Path *from, Types parameters, Type *body)
{
    body = type_repr(body);
    if (type_is_renaming(parameters, body))
        subst_add(typer, subst, NAMESPACE_TYPE, from, body->constr.path);
    else
        add(typer, subst, NAMESPACE_TYPE, from,
            (Replacement){ .parameters = parameters, .body = body });
}

void subst_add_module_type(Typer *typer, Subst *subst, Path *from, ModuleType *type)
{
    Path *path = type->kind == MODULE_TYPE_IDENT ? type->path : NULL;
    add(typer, subst, NAMESPACE_MODULE_TYPE, from,
        (Replacement){ .path = path, .module_type = type });
}

Subst *subst_module(Typer *typer, Ident *from, Path *to)
{
    Subst *subst = subst_new(typer, NULL);
    subst_add(typer, subst, NAMESPACE_MODULE, from->path, to);
    return subst;
}

static const Replacement *find(const Subst *subst, Namespace space, const Path *path)
{
    if (path->kind == PATH_IDENT && path->ident->kind == IDENT_PREDEF)
        return NULL;
    uint64_t key = key_of(space, path);
    for (; subst != NULL; subst = subst->outer) {
        const Replacement *replacement = map_get(&subst->replacements, key);
        if (replacement != NULL)
            return replacement;
    }
    return NULL;
}

static Path *replace_path(Typer *typer, const Subst *subst, Path *path,
                          const Replacement *replacement)
{
    if (replacement != NULL && replacement->path != NULL)
        return replacement->path;
    switch (path->kind) {
    case PATH_IDENT:
        return path;
    case PATH_DOT: {
        Path *parent = subst_path(typer, subst, NAMESPACE_MODULE, path->dot.parent);
        return parent == path->dot.parent ? path : path_dot(typer, parent, path->dot.name);
    }
    case PATH_APPLY:
        return path_apply(typer, subst_path(typer, subst, NAMESPACE_MODULE, path->apply.functor),
                          subst_path(typer, subst, NAMESPACE_MODULE, path->apply.argument));
    }
    UNREACHABLE();
}

Path *subst_path(Typer *typer, const Subst *subst, Namespace space, Path *path)
{
    return replace_path(typer, subst, path, find(subst, space, path));
}

/* ---- Types ---- */

typedef struct {
    Typer *typer;
    const Subst *subst;
    uint32_t mark;
} Substitution;

static Type *copy_type(void *context, Type *type);

static Type *apply_replacement(Typer *typer, const Replacement *replacement, Types arguments)
{
    Substitution inner = { typer, NULL, type_new_mark(typer) };
    for (uint32_t i = 0; i < arguments.count; i++) {
        Type *parameter = type_repr(replacement->parameters.items[i]);
        parameter->copy_mark = inner.mark;
        parameter->copy = arguments.items[i];
    }
    return copy_type(&inner, replacement->body);
}

static void rename_abbreviation(const Substitution *s, TypeName *name)
{
    if (name->path == NULL)
        return;
    const Replacement *replacement = find(s->subst, NAMESPACE_TYPE, name->path);
    if (replacement != NULL && replacement->path == NULL)
        *name = (TypeName){ 0 };
    else
        name->path = replace_path(s->typer, s->subst, name->path, replacement);
}

static void rename_head(const Substitution *s, Type *copy)
{
    Typer *typer = s->typer;
    if (copy->kind == TYPE_CONSTR) {
        const Replacement *replacement = find(s->subst, NAMESPACE_TYPE, copy->constr.path);
        if (replacement != NULL && replacement->path == NULL) {
            copy->link = apply_replacement(typer, replacement, copy->constr.arguments);
            copy->kind = TYPE_LINK;
        } else {
            copy->constr.path = replace_path(typer, s->subst, copy->constr.path, replacement);
        }
    } else if (copy->kind == TYPE_PACKAGE) {
        copy->package.path = subst_path(typer, s->subst, NAMESPACE_MODULE_TYPE, copy->package.path);
    } else if (copy->kind == TYPE_OBJECT) {
        rename_abbreviation(s, &copy->object.name);
    } else if (copy->kind == TYPE_VARIANT && copy->row->name.path != NULL) {
        Row *row = arena_copy(typer->arena, copy->row, sizeof *row);
        rename_abbreviation(s, &row->name);
        copy->row = row;
    }
}

/* What unification may yet decide must stay shared with the original. */
static bool is_weak(Typer *typer, Type *type)
{
    if (type->level == GENERIC_LEVEL)
        return false;
    if (type->kind != TYPE_VARIANT)
        return type->kind == TYPE_VAR;
    const Row *row = row_repr(typer, type);
    return !row_is_static(row) && row_more(row)->kind == TYPE_VAR;
}

/* The module that replaces M may have no M.t#row, so a row that ends in it is written M.t. */
static Type *private_row_name(Typer *typer, Type *type)
{
    if (type->kind != TYPE_OBJECT && type->kind != TYPE_VARIANT)
        return NULL;
    Type *rest = type->kind == TYPE_OBJECT ? object_row(type) : row_more(type->row);
    if (rest->kind != TYPE_CONSTR || rest->constr.path->kind != PATH_DOT)
        return NULL;
    const Path *row = rest->constr.path;
    return type_generic_constr(
        typer, path_dot(typer, row->dot.parent, row_owner_name(typer, row->dot.name)),
        rest->constr.arguments);
}

static Type *copy_type(void *context, Type *type)
{
    const Substitution *s = context;
    type = type_repr(type);
    if (type->copy_mark == s->mark)
        return type->copy;
    if (is_weak(s->typer, type))
        return type;
    Type *copy = type_new(s->typer, type->kind, GENERIC_LEVEL);
    type->copy_mark = s->mark;
    type->copy = copy;
    Type *name = private_row_name(s->typer, type);
    type_map_children(s->typer, name != NULL ? name : type, copy, copy_type, context);
    rename_head(s, copy);
    return copy;
}

/* ---- Modules ---- */

static ModuleType *subst_functor(Typer *typer, const Subst *subst, ModuleType *type)
{
    Ident *name = type->functor.name;
    ModuleType *parameter = type->functor.parameter;
    if (parameter != NULL)
        parameter = subst_module_type(typer, subst, parameter);
    if (name != NULL) {
        name = ident_new(typer, IDENT_LOCAL, name->name, name->scope);
        Subst *inner = subst_new(typer, subst);
        subst_add(typer, inner, NAMESPACE_MODULE, type->functor.name->path, name->path);
        subst = inner;
    }
    return module_type_functor(typer, name, parameter,
                               subst_module_type(typer, subst, type->functor.result));
}

ModuleType *subst_module_type(Typer *typer, const Subst *subst, ModuleType *type)
{
    switch (type->kind) {
    case MODULE_TYPE_IDENT: {
        const Replacement *replacement = find(subst, NAMESPACE_MODULE_TYPE, type->path);
        if (replacement != NULL && replacement->module_type != NULL)
            return replacement->module_type;
        return module_type_path(typer, MODULE_TYPE_IDENT,
                                replace_path(typer, subst, type->path, replacement));
    }
    case MODULE_TYPE_ALIAS:
        return module_type_path(typer, MODULE_TYPE_ALIAS,
                                subst_path(typer, subst, NAMESPACE_MODULE, type->path));
    case MODULE_TYPE_SIGNATURE: {
        ModuleType *copy = module_type_signature(typer, (SigItems){ 0 });
        copy->signature->source = type->signature;
        copy->signature->subst = subst;
        return copy;
    }
    case MODULE_TYPE_FUNCTOR:
        return subst_functor(typer, subst, type);
    }
    UNREACHABLE();
}

SigItem *subst_item(Typer *typer, const Subst *subst, SigItem *item, Ident *ident)
{
    SigItem *image = TYPER_NEW(typer, SigItem);
    image->space = item->space;
    image->ident = ident;
    image->recursion = item->recursion;
    image->has_field = item->has_field;
    image->is_ghost = item->is_ghost;
    image->source = item;
    image->subst = subst;
    return image;
}

SigItems subst_items(Typer *typer, const Subst *subst, SigItems items, int32_t scope)
{
    Subst *renaming = subst_new(typer, subst);
    SigItems images = { ARENA_ARRAY(typer->arena, SigItem *, items.count), items.count,
                        items.count };
    for (uint32_t i = 0; i < items.count; i++) {
        SigItem *item = items.items[i];
        Ident *ident = item->ident;
        if (item->space != NAMESPACE_VALUE) {
            ident = ident_new(typer, IDENT_LOCAL, ident->name,
                              scope == KEEP_SCOPE ? ident->scope : scope);
            subst_add(typer, renaming, item->space, item->ident->path, ident->path);
        } else if (scope != KEEP_SCOPE) {
            ident = ident_local(typer, ident->name);
        }
        images.items[i] = subst_item(typer, renaming, item, ident);
    }
    return images;
}

void subst_force(Typer *typer, SigItem *item)
{
    const SigItem *source = item_force(typer, item->source);
    Substitution s = { typer, item->subst, type_new_mark(typer) };
    item->loc = source->loc;
    item->deprecation = source->deprecation;
    switch (item->space) {
    case NAMESPACE_VALUE:
        item->value = arena_copy(typer->arena, source->value, sizeof *source->value);
        item->value->type = copy_type(&s, source->value->type);
        item->value->locality = NULL;
        return;
    case NAMESPACE_TYPE:
        item->type = decl_map(typer, source->type, copy_type, &s);
        return;
    case NAMESPACE_EXTENSION:
        item->extension = constructor_map(typer, source->extension, copy_type, &s);
        item->extension->extension =
            subst_path(typer, s.subst, NAMESPACE_EXTENSION, source->extension->extension);
        return;
    case NAMESPACE_MODULE:
    case NAMESPACE_MODULE_TYPE:
        if (source->module != NULL)
            item->module = subst_module_type(typer, s.subst, source->module);
        return;
    case NAMESPACE_CLASS:
    case NAMESPACE_CLASS_TYPE:
        item->class_decl = class_decl_map(typer, source->class_decl, copy_type, &s);
        item->class_decl->path =
            subst_path(typer, s.subst, NAMESPACE_TYPE, source->class_decl->path);
        return;
    case NAMESPACE_CONSTRUCTOR:
    case NAMESPACE_LABEL:
        break;
    }
    UNREACHABLE();
}
