/* Unification in GADT patterns. Where ordinary unification would fail on an abstract type, this
 * records an equation for it, or at least checks that the two types could be equal. */
#include "compiler/typing/declaration.h"
#include "compiler/typing/relation/relation.h"

static TypeDecl *declaration(Relation *relation, const Type *type)
{
    return env_find_type(relation->typer, relation->env, type->constr.path);
}

/* An abstract type defined in this very structure is known to differ from every other. */
static bool is_distinct(const Type *type, const TypeDecl *decl)
{
    return type->constr.path->kind == PATH_IDENT && !decl->is_newtype;
}

static bool may_be_anything(Relation *relation, const Type *type)
{
    if (type->kind != TYPE_CONSTR)
        return false;
    TypeDecl *decl = declaration(relation, type);
    return decl == NULL || (decl->kind == DECL_ABSTRACT && !is_distinct(type, decl));
}

static bool takes_equations(Relation *relation, const Type *type)
{
    if (!may_be_anything(relation, type) || type->constr.arguments.count > 0)
        return false;
    TypeDecl *decl = declaration(relation, type);
    return decl != NULL && !decl->is_private && decl->manifest == NULL;
}

/* ---- Reification: an equation cannot mention variables, so they become abstract types ---- */

typedef struct {
    Relation *relation;
    uint32_t mark;
    bool held;
} Reifier;

static Type *reified(Reifier *reifier, Type *variable)
{
    Relation *relation = reifier->relation;
    Typer *typer = relation->typer;
    const Symbol *name = variable->name
                             ? symbol_format(typer->symbols, "$'%s", variable->name->text)
                             : symbol_format(typer->symbols, "$%u", relation->reified_count++);
    Ident *ident = ident_new(typer, IDENT_LOCAL, name, relation->equation_scope);
    TypeDecl *decl = TYPER_NEW(typer, TypeDecl);
    decl->is_newtype = true;
    relation->env = env_add_type(typer, relation->env, ident, decl);
    Type *type = type_constr(typer, ident->path, (Types){ 0 });
    type->level = variable->level;
    if (variable->level < relation->equation_scope) {
        reifier->held = relation_fail(relation, MISMATCH_ESCAPE);
        relation->failure->path = ident->path;
    }
    return type;
}

static void reify_node(void *context, Type *type)
{
    Reifier *reifier = context;
    Typer *typer = reifier->relation->typer;
    type = type_repr(type);
    if (!reifier->held || !type_visit(type, reifier->mark))
        return;
    if (type->kind == TYPE_VAR) {
        type_link(typer, type, reified(reifier, type));
        return;
    }
    if (type->kind == TYPE_VARIANT) {
        const Row *row = row_repr(typer, type);
        Type *more = row_more(row);
        if (row_is_static(row)) {
            type_visit(more, reifier->mark);
        } else if (more->kind == TYPE_VAR && !row->fixed) {
            Row fixed = { .more = reified(reifier, more), .closed = row->closed, .fixed = true };
            Type *end = type_variant(typer, fixed);
            end->level = more->level;
            type_link(typer, more, end);
        }
    }
    type_each_child(type, reify_node, reifier);
}

static bool reify(Relation *relation, Type *type)
{
    Reifier reifier = { relation, type_new_mark(relation->typer), true };
    reify_node(&reifier, type);
    return reifier.held;
}

bool gadt_leave_apart(Relation *relation, Type *a, Type *b)
{
    return reify(relation, a) && reify(relation, b);
}

/* ---- Compatibility: could some hidden equality make two types the same? ---- */

static bool compatible(Relation *relation, Type *a, Type *b);

typedef struct {
    Relation *relation;
    uint32_t mark;
    Type *found;
} UnivarSearch;

static void find_firm_univar(void *context, Type *type)
{
    UnivarSearch *search = context;
    type = type_repr(type);
    if (search->found != NULL || !type_visit(type, search->mark))
        return;
    if (type->kind == TYPE_UNIVAR) {
        search->found = type;
    } else if (type->kind == TYPE_CONSTR) {
        const TypeDecl *decl = declaration(search->relation, type);
        for (uint32_t i = 0; decl != NULL && i < type->constr.arguments.count; i++)
            if (decl->variance[i] & VARIANCE_INJECTIVE)
                find_firm_univar(search, type->constr.arguments.items[i]);
    } else if (type->kind != TYPE_VARIANT ||
               row_is_static(row_repr(search->relation->typer, type))) {
        for (uint32_t i = 0; type->kind == TYPE_POLY && i < type->poly.variables.count; i++)
            type_visit(type_repr(type->poly.variables.items[i]), search->mark);
        type_each_child(type, find_firm_univar, search);
    }
}

bool gadt_has_firm_univar(Relation *relation, Type *type)
{
    UnivarSearch search = { relation, type_new_mark(relation->typer), NULL };
    find_firm_univar(&search, type);
    return search.found != NULL;
}

/* An abstract type can mention a universal variable only through its arguments. */
static bool may_stand_for(Relation *relation, Type *abstract, Type *type)
{
    if (!may_be_anything(relation, abstract))
        return false;
    return relation->binders == NULL || type_free_univar(relation->typer, abstract) != NULL ||
           !gadt_has_firm_univar(relation, type);
}

static bool either_may_stand(Relation *relation, Type *a, Type *b)
{
    return may_stand_for(relation, a, b) || may_stand_for(relation, b, a);
}

static bool injective_arguments_compatible(Relation *relation, Type *a, Type *b, TypeDecl *decl)
{
    for (uint32_t i = 0; i < a->constr.arguments.count; i++)
        if ((decl->variance[i] & VARIANCE_INJECTIVE) &&
            !compatible(relation, a->constr.arguments.items[i], b->constr.arguments.items[i]))
            return false;
    return true;
}

static bool definitions_compatible(Relation *relation, const TypeDecl *a, const TypeDecl *b)
{
    if (a->labels.count != b->labels.count || a->constructors.count != b->constructors.count ||
        a->is_unboxed != b->is_unboxed)
        return false;
    for (uint32_t i = 0; i < a->labels.count; i++) {
        const LabelDesc *x = a->labels.items[i], *y = b->labels.items[i];
        if (x->name != y->name || x->is_mutable != y->is_mutable ||
            !compatible(relation, x->type, y->type))
            return false;
    }
    for (uint32_t i = 0; i < a->constructors.count; i++) {
        const ConstructorDesc *x = a->constructors.items[i], *y = b->constructors.items[i];
        if (x->name != y->name || x->is_gadt != y->is_gadt ||
            (x->is_gadt && !compatible(relation, x->result, y->result)) ||
            !relate_all(relation, x->arguments, y->arguments, compatible))
            return false;
    }
    return true;
}

static bool constructors_compatible(Relation *relation, Type *a, Type *b)
{
    TypeDecl *left = declaration(relation, a), *right = declaration(relation, b);
    if (left == NULL || right == NULL)
        return true;
    if (a->constr.path == b->constr.path)
        return injective_arguments_compatible(relation, a, b, left);
    if (is_distinct(a, left) && is_distinct(b, right))
        return false;
    if (left->kind == DECL_ABSTRACT || right->kind == DECL_ABSTRACT)
        return either_may_stand(relation, a, b);
    return left->kind == right->kind &&
           relate_all(relation, a->constr.arguments, b->constr.arguments, compatible) &&
           definitions_compatible(relation, left, right);
}

static bool tags_compatible(Relation *relation, RowField *present, RowField *other)
{
    if (present->kind != ROW_FIELD_PRESENT)
        return true;
    if (other->kind == ROW_FIELD_ABSENT)
        return false;
    if (other->kind == ROW_FIELD_PRESENT)
        return present->argument && other->argument
                   ? compatible(relation, present->argument, other->argument)
                   : present->argument == other->argument;
    if (present->argument == NULL)
        return other->conjuncts.count == 0;
    for (uint32_t i = 0; i < other->conjuncts.count; i++)
        if (!compatible(relation, present->argument, other->conjuncts.items[i]))
            return false;
    return !other->constant;
}

static bool rows_compatible(Relation *relation, const Row *a, const Row *b)
{
    RowPairing pairing = rows_pair(relation->typer, a, b);
    for (int side = 0; side < 2; side++)
        for (uint32_t i = 0; i < pairing.only[side].count; i++)
            if ((side ? a : b)->closed &&
                pairing.only[side].items[i].field->kind == ROW_FIELD_PRESENT)
                return false;
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        RowField **fields = pairing.common.items[i].fields;
        if (!tags_compatible(relation, fields[0], fields[1]) ||
            !tags_compatible(relation, fields[1], fields[0]))
            return false;
    }
    return true;
}

static bool objects_compatible(Relation *relation, Type *a, Type *b)
{
    ObjectPairing pairing = objects_pair(relation->typer, a, b);
    for (int side = 0; side < 2; side++)
        if (pairing.only[side].methods.count > 0 && pairing.only[!side].rest->kind == TYPE_NIL)
            return false;
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        const Method *pair = pairing.common.items[i].methods;
        if (!compatible(relation, pair[0].type, pair[1].type))
            return false;
    }
    return true;
}

static bool compatible(Relation *relation, Type *a, Type *b)
{
    Typer *typer = relation->typer;
    a = type_reveal_head(typer, relation->env, a);
    b = type_reveal_head(typer, relation->env, b);
    if (a == b || a->kind == TYPE_VAR || b->kind == TYPE_VAR ||
        !relation_first_visit(relation, a, b))
        return true;
    if (a->kind != b->kind)
        return either_may_stand(relation, a, b);
    switch (a->kind) {
    case TYPE_ARROW:
        return relation_labels_agree(relation, a->arrow.label, b->arrow.label) &&
               compatible(relation, a->arrow.parameter, b->arrow.parameter) &&
               compatible(relation, a->arrow.result, b->arrow.result);
    case TYPE_TUPLE:
        return relate_all(relation, a->tuple, b->tuple, compatible);
    case TYPE_CONSTR:
        return constructors_compatible(relation, a, b);
    case TYPE_OBJECT:
    case TYPE_FIELD:
        return objects_compatible(relation, a, b);
    case TYPE_VARIANT:
        return rows_compatible(relation, row_repr(typer, a), row_repr(typer, b));
    case TYPE_POLY:
        return relate_polys(relation, a, b, compatible);
    case TYPE_UNIVAR:
        return relate_univars(relation, a, b);
    case TYPE_PACKAGE:
    case TYPE_NIL:
    case TYPE_VAR:
    case TYPE_LINK:
        return true;
    }
    UNREACHABLE();
}

static bool reify_and_compare(Relation *relation, Type *a, Type *b)
{
    if (!gadt_leave_apart(relation, a, b))
        return false;
    Relation comparison = *relation;
    comparison.seen = (Map){ 0 };
    return relation->equations == EQUATIONS_FORBIDDEN || compatible(&comparison, a, b) ||
           relation_fail(relation, MISMATCH_CLASH);
}

/* ---- Equations ---- */

typedef struct {
    Relation *relation;
    Path *path;
    uint32_t mark, strict_mark;
    bool is_strict; /* beneath a constrained parameter, from which any part may be extracted */
    Map expanded;
    bool found;
} CycleSearch;

static void find_cycle(void *context, Type *type);

static void find_cycle_in_arguments(CycleSearch *search, const Type *type)
{
    const TypeDecl *decl = declaration(search->relation, type);
    bool was_strict = search->is_strict;
    search->is_strict |= decl != NULL && decl_is_constrained(decl);
    types_each(type->constr.arguments, find_cycle, search);
    search->is_strict = was_strict;
}

static void find_cycle(void *context, Type *type)
{
    CycleSearch *search = context;
    Typer *typer = search->relation->typer;
    Env *env = search->relation->env;
    type = type_repr(type);
    search->found |= type->kind == TYPE_CONSTR && type->constr.path == search->path;
    if (search->found || type->mark == search->strict_mark ||
        !type_visit(type, search->is_strict ? search->strict_mark : search->mark))
        return;
    if (!search->is_strict && (type->kind == TYPE_OBJECT || type->kind == TYPE_VARIANT ||
                               type_guards_recursion(typer, env, type)))
        return;
    /* A strict search enters variants, where an abbreviation may recur: each is expanded once. */
    bool expands = type->kind == TYPE_CONSTR;
    if (expands && search->is_strict) {
        void **slot = map_slot(typer->arena, &search->expanded, MAP_KEY(type->constr.path));
        expands = *slot == NULL;
        *slot = type;
    }
    Type *expansion = expands ? type_expand_once(typer, env, type, true) : NULL;
    if (expansion != NULL)
        find_cycle(search, expansion);
    else if (type->kind == TYPE_CONSTR)
        find_cycle_in_arguments(search, type);
    else
        type_each_child(type, find_cycle, search);
}

/* An equation that would make its type recursive, or that holds a universal variable, is not
 * recorded. The pattern is still accepted, if the types can be equal. */
static bool add_equation(Relation *relation, Type *abstract, Type *type)
{
    Typer *typer = relation->typer;
    Path *path = abstract->constr.path;
    if (!reify(relation, type))
        return false;
    Type *universal = relation->binders != NULL ? type_free_univar(typer, type) : NULL;
    if (universal != NULL)
        return may_stand_for(relation, abstract, type) ||
               relation_fail_universal(relation, universal);
    CycleSearch search = { relation, path, .mark = type_new_mark(typer) };
    search.strict_mark = type_new_mark(typer);
    find_cycle(&search, type);
    if (search.found)
        return true;
    Copier copier = copier_begin(typer);
    copier.level = GENERIC_LEVEL;
    copier.structure = true;
    TypeDecl *decl = TYPER_NEW(typer, TypeDecl);
    decl->manifest = copier_copy(&copier, type);
    decl->is_newtype = true;
    decl->expansion_scope =
        path->scope > relation->equation_scope ? path->scope : relation->equation_scope;
    relation->env = env_add_equation(typer, relation->env, path, decl);
    return true;
}

bool gadt_refine(Relation *relation, Type *a, Type *b)
{
    if (relation->equations == EQUATIONS_ALLOWED) {
        bool left = takes_equations(relation, a), right = takes_equations(relation, b);
        if (left && (!right || a->constr.path->scope > b->constr.path->scope))
            return add_equation(relation, a, b);
        if (right)
            return add_equation(relation, b, a);
    }
    return reify_and_compare(relation, a, b);
}

bool gadt_unify_arguments(Relation *relation, Type *a, Type *b)
{
    TypeDecl *decl = declaration(relation, a);
    bool all_injective =
        decl != NULL && (decl->kind != DECL_ABSTRACT || a->constr.path->kind == PATH_IDENT);
    for (uint32_t i = 0; i < a->constr.arguments.count; i++) {
        Type *left = a->constr.arguments.items[i], *right = b->constr.arguments.items[i];
        if (all_injective || (decl != NULL && (decl->variance[i] & VARIANCE_INJECTIVE))) {
            if (!unify(relation, left, right))
                return false;
            continue;
        }
        Relation attempt = *relation;
        attempt.equations = EQUATIONS_FORBIDDEN;
        attempt.seen = (Map){ 0 };
        Snapshot snapshot = trail_snapshot(relation->typer);
        if (unify(&attempt, left, right)) {
            trail_commit(relation->typer, snapshot);
            relation->env = attempt.env;
            continue;
        }
        trail_rollback(relation->typer, snapshot);
        if (!gadt_leave_apart(relation, left, right))
            return false;
    }
    return true;
}

bool gadt_attempt(Relation *relation, Type *a, Type *b, Relate *relate)
{
    Snapshot snapshot = trail_snapshot(relation->typer);
    if (relate(relation, a, b)) {
        trail_commit(relation->typer, snapshot);
        return true;
    }
    trail_rollback(relation->typer, snapshot);
    return reify_and_compare(relation, a, b);
}

Mismatch *type_unify_gadt(Typer *typer, Env **env, int32_t scope, Type *actual, Type *expected)
{
    Relation relation = relation_begin(typer, *env);
    relation.equations = EQUATIONS_ALLOWED;
    relation.equation_scope = scope;
    bool held = unify(&relation, actual, expected);
    *env = relation.env;
    return relation_end(&relation, held);
}
