/* What must hold before a variable is bound: the type does not contain it, and nothing in the
 * type leaves its scope by coming down to the variable's level. */
#include "compiler/typing/relation/relation.h"

static bool fail_with(Relation *relation, MismatchKind kind, Type *first, Path *path)
{
    relation_fail(relation, kind);
    relation->failure->first = first;
    relation->failure->path = path;
    return false;
}

typedef struct {
    Relation *relation;
    int32_t level;
    bool held;
} Descent;

static void lower_child(void *context, Type *child)
{
    Descent *descent = context;
    descent->held = descent->held && relation_lower(descent->relation, child, descent->level);
}

static bool lower_node(Relation *relation, Type *type, int32_t level)
{
    int32_t old_level = type->level;
    Descent descent = { relation, level, true };
    type_set_level(relation->typer, type, level);
    type_each_child(type, lower_child, &descent);
    if (!descent.held)
        type_set_level(relation->typer, type, old_level);
    return descent.held;
}

/* An abbreviation that ignores an argument must not keep that from being generalised. */
static bool would_lower_phantom(Relation *relation, const Type *type, int32_t level)
{
    const TypeDecl *decl = NULL;
    for (uint32_t i = 0; i < type->constr.arguments.count; i++) {
        if (type_repr(type->constr.arguments.items[i])->level <= level)
            continue;
        if (decl == NULL)
            decl = env_find_type(relation->typer, relation->env, type->constr.path);
        if (decl == NULL || decl->manifest == NULL || decl->kind != DECL_ABSTRACT ||
            decl->is_private)
            return false;
        if (decl->variance[i] == 0)
            return true;
    }
    return false;
}

static bool lower_constr(Relation *relation, Type *type, int32_t level)
{
    Path *path = type->constr.path;
    bool in_scope = path->scope <= level;
    bool is_phantom = would_lower_phantom(relation, type, level);
    if (in_scope && !is_phantom && lower_node(relation, type, level))
        return true;
    Type *expansion = type_expand_once(relation->typer, relation->env, type, false);
    if (expansion == NULL)
        return in_scope ? is_phantom && lower_node(relation, type, level)
                        : fail_with(relation, MISMATCH_ESCAPE, type, path);
    TypeDecl *decl = env_find_type(relation->typer, relation->env, path);
    if (decl != NULL && decl->expansion_scope > level && in_scope)
        return false;
    type_link(relation->typer, type, expansion);
    return relation_lower(relation, expansion, level);
}

static bool name_escapes(TypeName name, int32_t level)
{
    return name.path != NULL && name.path->scope > level;
}

bool relation_lower(Relation *relation, Type *type, int32_t level)
{
    Typer *typer = relation->typer;
    type = type_repr(type);
    if (type->level <= level)
        return true;
    if (type->scope > level)
        return fail_with(relation, MISMATCH_AMBIGUOUS, type, NULL);
    if (type->kind == TYPE_CONSTR)
        return lower_constr(relation, type, level);

    if (type->kind == TYPE_PACKAGE && type->package.path->scope > level) {
        Path *path = env_normalize_module_type(typer, relation->env, type->package.path);
        if (path->scope > level)
            return fail_with(relation, MISMATCH_ESCAPE, type, path);
        TRAIL(typer, type->package.path);
        type->package.path = path;
    } else if (type->kind == TYPE_OBJECT && name_escapes(type->object.name, level)) {
        TRAIL(typer, type->object.name);
        type->object.name = (TypeName){ 0 };
    } else if (type->kind == TYPE_VARIANT && name_escapes(row_repr(typer, type)->name, level)) {
        Row *anonymous = arena_copy(typer->arena, type->row, sizeof *anonymous);
        anonymous->name = (TypeName){ 0 };
        TRAIL(typer, type->row);
        type->row = anonymous;
    } else if (type->kind == TYPE_FIELD && type_repr(type->field.type)->level > level &&
               symbol_is(type->field.name, DUMMY_METHOD)) {
        return fail_with(relation, MISMATCH_SELF, type, NULL);
    }
    return lower_node(relation, type, level);
}

Mismatch *type_lower(Typer *typer, Env *env, Type *type, int32_t level)
{
    Relation relation = relation_begin(typer, env);
    return relation_end(&relation, relation_lower(&relation, type, level));
}

bool relation_raise_scope(Relation *relation, Type *type, int32_t scope)
{
    type = type_repr(type);
    if (type->scope >= scope)
        return true;
    if (type->level < scope)
        return fail_with(relation, MISMATCH_AMBIGUOUS, type, NULL);
    TRAIL(relation->typer, type->scope);
    type->scope = scope;
    return true;
}

typedef struct {
    Relation *relation;
    Type *variable;
    uint32_t mark;
    bool found;
} Search;

/* Cycles through objects and variants are legal, so the search does not enter them. */
static void find_variable(void *context, Type *type)
{
    Search *search = context;
    Typer *typer = search->relation->typer;
    type = type_repr(type);
    search->found |= type == search->variable;
    if (search->found || type->level < search->variable->level || type->kind == TYPE_OBJECT ||
        type->kind == TYPE_VARIANT || !type_visit(type, search->mark))
        return;
    if (type_guards_recursion(typer, search->relation->env, type))
        return;
    type_each_child(type, find_variable, search);
    if (!search->found)
        return;
    type->mark = 0;
    if (type->kind != TYPE_CONSTR)
        return;
    Type *expansion = type_expand_once(typer, search->relation->env, type, false);
    search->found = expansion == NULL;
    if (expansion != NULL)
        find_variable(search, expansion);
}

/* A POLY is met before the variables that it binds, so marking them hides them. */
static void find_free_univar(void *context, Type *type)
{
    Search *search = context;
    type = type_repr(type);
    if (search->found || !type_visit(type, search->mark))
        return;
    if (type->kind == TYPE_UNIVAR && (search->variable == NULL || search->variable == type)) {
        search->found = true;
        search->variable = type;
        return;
    }
    if (type->kind == TYPE_POLY)
        for (uint32_t i = 0; i < type->poly.variables.count; i++)
            type_repr(type->poly.variables.items[i])->mark = search->mark;
    type_each_child(type, find_free_univar, search);
}

Type *type_free_univar(Typer *typer, Type *type)
{
    Search search = { .mark = type_new_mark(typer) };
    find_free_univar(&search, type);
    return search.variable;
}

bool type_has_free_univar(Typer *typer, Type *type, Type *variable)
{
    Search search = { .variable = type_repr(variable), .mark = type_new_mark(typer) };
    find_free_univar(&search, type);
    return search.found;
}

bool relation_bind(Relation *relation, Type *variable, Type *type)
{
    Typer *typer = relation->typer;
    Search search = { relation, variable, type_new_mark(typer), false };
    find_variable(&search, type);
    if (search.found) {
        if (type_expand_head(typer, relation->env, type) == variable)
            return true;
        /* Recursive modules can make a type equal to a part of itself. */
        if (relation->equations != EQUATIONS_NONE)
            return gadt_leave_apart(relation, variable, type);
        fail_with(relation, MISMATCH_OCCURS, variable, NULL);
        relation->failure->second = type;
        return false;
    }
    Type *universal = relation->binders != NULL ? type_free_univar(typer, type) : NULL;
    if (universal != NULL)
        return relation->equations != EQUATIONS_NONE && !gadt_has_firm_univar(relation, type)
                   ? gadt_leave_apart(relation, variable, type)
                   : relation_fail_universal(relation, universal);
    if (!relation_lower(relation, type, variable->level) ||
        !relation_raise_scope(relation, type, variable->scope))
        return false;
    type = type_repr(type);
    if (type != variable)
        type_link(typer, variable, type);
    return true;
}
