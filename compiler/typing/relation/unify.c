/* Unification. Nodes found equal are linked, which keeps the work on shared graphs linear. */
#include "compiler/typing/declaration.h"
#include "compiler/typing/relation/relation.h"

/* Where either node could be linked to the other, union by height keeps chains of links short. */
static bool should_stay(const Type *type, const Type *other)
{
    return type->height > other->height;
}

/* An expansion through a GADT equation ties the type to that equation's scope. */
static bool expand(Relation *relation, Type **type)
{
    Typer *typer = relation->typer;
    ExpansionChain chain = { 0 };
    while ((*type)->kind == TYPE_CONSTR) {
        Type *next = type_expand_next(typer, relation->env, &chain, *type, false);
        if (next == NULL)
            break;
        if (env_has_equations(relation->env)) {
            TypeDecl *decl = env_find_type(typer, relation->env, (*type)->constr.path);
            int32_t scope = (*type)->scope;
            if (decl != NULL && decl->expansion_scope > scope)
                scope = decl->expansion_scope;
            if (!relation_raise_scope(relation, *type, scope) ||
                !relation_raise_scope(relation, next, scope))
                return false;
        }
        *type = next;
    }
    return true;
}

static bool share_level(Relation *relation, Type *a, Type *b)
{
    int32_t level = a->level < b->level ? a->level : b->level;
    return relation_lower(relation, b, level) && relation_lower(relation, a, level);
}

static bool share_scope(Relation *relation, Type *a, Type *b, int32_t scope)
{
    return relation_raise_scope(relation, b, scope) && relation_raise_scope(relation, a, scope);
}

static bool unify_arrows(Relation *relation, Type *a, Type *b)
{
    Typer *typer = relation->typer;
    if (!relation_labels_agree(relation, a->arrow.label, b->arrow.label))
        return relation_fail(relation, MISMATCH_CLASH);
    if (!unify(relation, a->arrow.parameter, b->arrow.parameter) ||
        !unify(relation, a->arrow.result, b->arrow.result))
        return false;
    if (!mode_equate(typer, a->arrow.parameter_mode, b->arrow.parameter_mode) ||
        !mode_equate(typer, a->arrow.return_mode, b->arrow.return_mode))
        return relation_fail(relation, MISMATCH_MODE);
    return true;
}

static bool has_live_name(const Type *object)
{
    TypeName name = object->object.name;
    if (name.path == NULL || name.arguments.count == 0)
        return false;
    TypeKind row = type_repr(name.arguments.items[0])->kind;
    return row == TYPE_VAR || row == TYPE_UNIVAR || row == TYPE_NIL;
}

static bool unify_objects(Relation *relation, Type *a, Type *b, Type *survivor)
{
    if (!unify_fields(relation, a->object.fields, b->object.fields))
        return false;
    survivor = type_repr(survivor);
    if (survivor->kind == TYPE_OBJECT && !has_live_name(survivor)) {
        TRAIL(relation->typer, survivor->object.name);
        survivor->object.name = a->object.name;
    }
    return true;
}

static bool unify_rows_or_packages(Relation *relation, Type *a, Type *b)
{
    return a->kind == TYPE_VARIANT ? unify_rows(relation, a->row, b->row)
                                   : relate_packages(relation, a, b, unify);
}

static bool unify_or_compare(Relation *relation, Type *a, Type *b)
{
    return relation->equations == EQUATIONS_NONE
               ? unify_rows_or_packages(relation, a, b)
               : gadt_attempt(relation, a, b, unify_rows_or_packages);
}

/* `a` and `b` are copies of the nodes' contents, since a cycle may link the nodes meanwhile. */
static bool unify_contents(Relation *relation, Type *a, Type *b, Type *survivor)
{
    switch (a->kind) {
    case TYPE_ARROW:
        return unify_arrows(relation, a, b);
    case TYPE_TUPLE:
        return relate_all(relation, a->tuple, b->tuple, unify);
    case TYPE_CONSTR:
        if (relation->equations == EQUATIONS_ALLOWED)
            return gadt_unify_arguments(relation, a, b);
        return relate_all(relation, a->constr.arguments, b->constr.arguments, unify);
    case TYPE_OBJECT:
        return unify_objects(relation, a, b, survivor);
    case TYPE_VARIANT:
    case TYPE_PACKAGE:
        return unify_or_compare(relation, a, b);
    case TYPE_POLY:
        return relate_polys(relation, a, b, unify);
    case TYPE_NIL:
        return true;
    case TYPE_VAR:
    case TYPE_FIELD:
    case TYPE_UNIVAR:
    case TYPE_LINK:
        break;
    }
    UNREACHABLE();
}

/* Links `a` to `b`, or to `b_name`, an abbreviation of it, so that the name is what prints. */
static bool unify_same_kind(Relation *relation, Type *a, Type *b, Type *b_name)
{
    Typer *typer = relation->typer;
    if (a->kind == TYPE_VARIANT) {
        row_repr(typer, a);
        row_repr(typer, b);
    }
    Type a_contents = *a, b_contents = *b;
    if (relation->equations != EQUATIONS_NONE)
        return !relation_first_visit(relation, a, b) ||
               unify_contents(relation, &a_contents, &b_contents, b);

    bool may_be_cyclic = a->kind == TYPE_OBJECT || a->kind == TYPE_VARIANT ||
                         typer->compiler->options->recursive_types;
    if (may_be_cyclic)
        type_link(typer, a, b);
    if (!unify_contents(relation, &a_contents, &b_contents, b)) {
        if (may_be_cyclic) {
            TRAIL(typer, *a);
            *a = a_contents;
        }
        return false;
    }
    if (!may_be_cyclic && (a->kind == TYPE_LINK || type_repr(b) == a))
        return true;
    if (b->kind == TYPE_ARROW && !a_contents.arrow.guessed) {
        TRAIL(typer, b->arrow.guessed);
        b->arrow.guessed = false;
    }
    if (!may_be_cyclic && b_name == b && should_stay(a, b) && a->kind == b->kind &&
        (a->kind == TYPE_CONSTR || a->kind == TYPE_TUPLE)) {
        type_link(typer, b, a);
        return true;
    }
    if (b_name != b && b_name->kind == TYPE_CONSTR && b_name->level <= a->level &&
        (b_name->constr.arguments.count == 0 ||
         (!may_be_cyclic && !type_contains(typer, b_name, a)) ||
         (may_be_cyclic && !type_contains(typer, b_name, b))))
        b = b_name;
    type_link(typer, a, b);
    return true;
}

static bool close_field(Relation *relation, Type *field, Type *nil, bool field_is_actual)
{
    Presence *presence = presence_repr(field->field.presence);
    if (symbol_is(field->field.name, DUMMY_METHOD))
        return relation_fail(relation, MISMATCH_SELF);
    if (presence->kind != PRESENCE_UNDECIDED)
        return relation_fail_on(relation, MISMATCH_METHOD_MISSING, field->field.name,
                                !field_is_actual);
    TRAIL(relation->typer, *presence);
    presence->kind = PRESENCE_ABSENT;
    return field_is_actual ? unify(relation, field->field.rest, nil)
                           : unify(relation, nil, field->field.rest);
}

/* `a` and `b` are the full expansions of `a_name` and `b_name`. */
static bool unify_expanded(Relation *relation, Type *a_name, Type *a, Type *b_name, Type *b)
{
    if (a->kind == TYPE_VAR)
        return relation_bind(relation, a, b_name);
    if (b->kind == TYPE_VAR)
        return relation_bind(relation, b, a_name);
    if (a->kind == TYPE_UNIVAR && b->kind == TYPE_UNIVAR) {
        if (!relate_univars(relation, a, b))
            return false;
        type_link(relation->typer, a, b);
        return true;
    }
    if (a->kind == TYPE_FIELD && b->kind == TYPE_FIELD)
        return unify_fields(relation, a, b);
    if (a->kind == TYPE_FIELD && b->kind == TYPE_NIL)
        return close_field(relation, a, b, true);
    if (a->kind == TYPE_NIL && b->kind == TYPE_FIELD)
        return close_field(relation, b, a, false);

    if (a->kind == b->kind && (a->kind != TYPE_CONSTR || a->constr.path == b->constr.path)) {
        if (a_name == a)
            return unify_same_kind(relation, a, b, b_name);
        if (b_name != b)
            return unify_same_kind(relation, a, b, b);
        /* Only `a` has a name, so `b` is the one to link. */
        if (unify_same_kind(relation, b, a, a_name))
            return true;
        Mismatch *failure = relation->failure;
        failure->in_actual = !failure->in_actual;
        for (uint32_t i = 0; i < failure->trace.count; i++) {
            TypePair pair = failure->trace.items[i];
            failure->trace.items[i] = (TypePair){ pair.expected, pair.actual };
        }
        return false;
    }
    if (relation->equations != EQUATIONS_NONE && (a->kind == TYPE_CONSTR || b->kind == TYPE_CONSTR))
        return gadt_refine(relation, a, b);
    return relation_fail(relation, MISMATCH_CLASH);
}

static int32_t equation_scope(Relation *relation, const Type *type)
{
    TypeDecl *decl = env_find_type(relation->typer, relation->env, type->constr.path);
    return decl != NULL && decl->manifest != NULL ? decl->expansion_scope : LOWEST_LEVEL;
}

static bool is_nullary(const Type *type)
{
    return type->kind == TYPE_CONSTR && type->constr.arguments.count == 0;
}

/* Where one type equals the other by a later equation, the earlier equations are not needed, and
 * using them would make the type ambiguous for nothing. */
static bool unify_by_latest_equation(Relation *relation, Type *a, Type *b, bool *held)
{
    int32_t a_scope = equation_scope(relation, a), b_scope = equation_scope(relation, b);
    if (a_scope == LOWEST_LEVEL && b_scope == LOWEST_LEVEL)
        return false;
    Type *later = a_scope > b_scope ? a : b;
    int32_t scope = a_scope > b_scope ? a_scope : b_scope;
    Type *next = type_expand_once(relation->typer, relation->env, later, false);
    *held = relation_raise_scope(relation, later, scope) &&
            relation_raise_scope(relation, next, later->scope) &&
            (later == a ? unify(relation, next, b) : unify(relation, a, next));
    return true;
}

/* Two uses of an abbreviation, met while checking its constraints: expanding them would check
 * those again, without end, so they are compared by their arguments. */
static bool meet_in_own_constraint(const Relation *relation, const Type *a, const Type *b)
{
    if (relation->typer->open_relations == 1 || a->kind != TYPE_CONSTR || b->kind != TYPE_CONSTR ||
        a->constr.path != b->constr.path)
        return false;
    const TypeDecl *decl = env_find_type(relation->typer, relation->env, a->constr.path);
    return decl != NULL && decl->open_constraints > 0 && decl_is_constrained(decl);
}

static bool unify_nodes(Relation *relation, Type *a, Type *b)
{
    if (a->kind == TYPE_VAR && b->kind == TYPE_VAR && should_stay(a, b) && b->name == NULL)
        return relation_bind(relation, b, a);
    if (a->kind == TYPE_VAR)
        return relation_bind(relation, a, b);
    if (b->kind == TYPE_VAR)
        return relation_bind(relation, b, a);
    if (is_nullary(a) && is_nullary(b)) {
        bool held;
        if (a->constr.path == b->constr.path) {
            Type *kept = should_stay(a, b) ? a : b, *linked = kept == a ? b : a;
            if (!relation_lower(relation, kept, linked->level) ||
                !relation_raise_scope(relation, kept, linked->scope))
                return false;
            if (type_repr(kept)->kind == TYPE_CONSTR)
                type_link(relation->typer, linked, kept);
            return true;
        }
        if (env_has_equations(relation->env) && unify_by_latest_equation(relation, a, b, &held))
            return held;
    }

    if (!share_level(relation, a, b))
        return false;
    Type *a_name = a = type_repr(a), *b_name = b = type_repr(b);
    if (!meet_in_own_constraint(relation, a, b) && (!expand(relation, &a) || !expand(relation, &b)))
        return false;
    a = type_repr(a);
    if (!share_scope(relation, a_name, b_name, a->scope > b->scope ? a->scope : b->scope))
        return false;
    if (a == b)
        return true;
    return share_level(relation, a, b) &&
           unify_expanded(relation, a_name, type_repr(a), b_name, type_repr(b));
}

bool unify(Relation *relation, Type *a, Type *b)
{
    a = type_repr(a);
    b = type_repr(b);
    return a == b || unify_nodes(relation, a, b) || relation_trace(relation, a, b);
}

static void unify_presences(Typer *typer, Presence *a, Presence *b)
{
    a = presence_repr(a);
    b = presence_repr(b);
    if (a != b && a->kind == PRESENCE_UNDECIDED)
        presence_link(typer, a, b);
    else if (a != b && b->kind == PRESENCE_UNDECIDED)
        presence_link(typer, b, a);
}

bool unify_fields(Relation *relation, Type *a, Type *b)
{
    Typer *typer = relation->typer;
    ObjectPairing pairing = objects_pair(typer, a, b);
    const Methods *only = pairing.only;
    int32_t a_level = type_repr(a)->level, b_level = type_repr(b)->level;
    Type *rest = only[1].methods.count == 0   ? only[0].rest
                 : only[0].methods.count == 0 ? only[1].rest
                                              : NULL;
    if (rest == NULL)
        rest = type_new(typer, TYPE_VAR, a_level < b_level ? a_level : b_level);
    if (only[0].rest == only[1].rest && only[0].methods.count + only[1].methods.count > 0 &&
        only[0].rest->kind != TYPE_NIL)
        return relation_fail(relation, MISMATCH_CLASH);
    if (!unify(relation, methods_chain(typer, &only[0], a_level, rest), only[1].rest) ||
        !unify(relation, only[0].rest, methods_chain(typer, &only[1], b_level, rest))) {
        relation->failure->trace.count = 0;
        return false;
    }
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        const Method *pair = pairing.common.items[i].methods;
        unify_presences(typer, pair[0].presence, pair[1].presence);
        if (!unify(relation, pair[0].type, pair[1].type))
            return relation_blame(relation, MISMATCH_METHOD_TYPES, pair[0].name);
    }
    return true;
}

Mismatch *type_unify(Typer *typer, Env *env, Type *actual, Type *expected)
{
    Relation relation = relation_begin(typer, env);
    return relation_end(&relation, unify(&relation, actual, expected));
}

bool type_can_unify(Typer *typer, Env *env, Type *a, Type *b)
{
    Snapshot snapshot = trail_snapshot(typer);
    bool held = type_unify(typer, env, a, b) == NULL;
    trail_rollback(typer, snapshot);
    return held;
}

bool type_matches(Typer *typer, Env *env, Type *rigid, Type *other)
{
    Types variables = type_free_variables(typer, rigid);
    Snapshot snapshot = trail_snapshot(typer);
    bool held = type_unify(typer, env, rigid, other) == NULL;
    for (uint32_t i = 0; held && i < variables.count; i++) {
        Type *variable = type_expand_head(typer, env, variables.items[i]);
        if (variable->kind == TYPE_VARIANT && row_repr(typer, variable)->entries.count == 0)
            variable = row_more(variable->row);
        held = variable->kind == TYPE_VAR &&
               !types_contain((Types){ variables.items, i, i }, variable);
        variables.items[i] = variable;
    }
    trail_rollback(typer, snapshot);
    return held;
}

Type *type_method(Typer *typer, Env *env, Type *object, const Symbol *name, bool is_public)
{
    object = type_expand_head(typer, env, object);
    if (object->kind == TYPE_VAR) {
        Type *opened = type_object(typer, type_new(typer, TYPE_VAR, object->level));
        opened->level = object->level;
        type_link(typer, object, opened);
        object = opened;
    }
    if (object->kind != TYPE_OBJECT)
        return NULL;
    Type *row = type_expand_head(typer, env, object->object.fields);
    for (; row->kind == TYPE_FIELD; row = type_expand_head(typer, env, row->field.rest)) {
        if (row->field.name == name) {
            if (is_public)
                unify_presences(typer, row->field.presence, typer->present);
            return row->field.type;
        }
    }
    if (row->kind != TYPE_VAR)
        return NULL;
    Presence *presence = is_public ? typer->present : TYPER_NEW(typer, Presence);
    Type *field = type_field(typer, name, presence, type_new(typer, TYPE_VAR, row->level),
                             type_new(typer, TYPE_VAR, row->level));
    field->level = row->level;
    type_link(typer, row, field);
    return field->field.type;
}
