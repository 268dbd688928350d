/* Equality of types, which binds no type variable. */
#include "compiler/typing/relation/relation.h"

typedef struct {
    Relation relation; /* first, so that a Relate can recover the rest */
    bool rename;
    Map forward, backward;
} Comparison;

static bool equal(Relation *relation, Type *a, Type *b);

static bool equal_variables(Relation *relation, Type *a, Type *b)
{
    Comparison *comparison = (Comparison *)relation;
    if (!comparison->rename)
        return false;
    Type *partner = map_get(&comparison->forward, MAP_KEY(a));
    if (partner != NULL || map_get(&comparison->backward, MAP_KEY(b)) != NULL)
        return partner == b;
    map_put(relation->typer->arena, &comparison->forward, MAP_KEY(a), b);
    map_put(relation->typer->arena, &comparison->backward, MAP_KEY(b), a);
    return true;
}

static bool equal_objects(Relation *relation, Type *a, Type *b)
{
    ObjectPairing pairing = objects_pair(relation->typer, a, b);
    const Methods *only = pairing.only;
    /* A private row may abbreviate further methods. */
    Type *rest = type_expand_head(relation->typer, relation->env, only[1].rest);
    if (rest->kind == TYPE_OBJECT) {
        Methods known = object_methods(relation->typer, b);
        return equal_objects(relation, a,
                             methods_chain(relation->typer, &known, b->level, rest->object.fields));
    }
    if (only[0].methods.count > 0 || only[1].methods.count > 0 ||
        !equal(relation, only[0].rest, only[1].rest))
        return false;
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        const Method *pair = pairing.common.items[i].methods;
        if (presence_repr(pair[0].presence)->kind != presence_repr(pair[1].presence)->kind ||
            !equal(relation, pair[0].type, pair[1].type))
            return false;
    }
    return true;
}

static bool equal_tags(Relation *relation, const RowField *a, const RowField *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == ROW_FIELD_PRESENT)
        return a->argument && b->argument ? equal(relation, a->argument, b->argument)
                                          : a->argument == b->argument;
    Types left = a->conjuncts, right = b->conjuncts;
    if (a->constant != b->constant || (left.count == 0) != (right.count == 0))
        return false;
    if (left.count == right.count)
        return relate_all(relation, left, right, equal);
    for (uint32_t i = 0; i < left.count; i++)
        for (uint32_t j = 0; j < right.count; j++)
            if (!equal(relation, left.items[i], right.items[j]))
                return false;
    return true;
}

static bool equal_rows(Relation *relation, const Row *a, const Row *b)
{
    Typer *typer = relation->typer;
    Type *rest = type_expand_head(typer, relation->env, row_more(b));
    if (rest->kind == TYPE_VARIANT) {
        Row longer = *b;
        longer.more = rest;
        return equal_rows(relation, a, row_flatten(typer, &longer));
    }
    RowPairing pairing = rows_pair(typer, a, b);
    for (int side = 0; side < 2; side++)
        if ((a->closed ? row_entries_possible(typer, pairing.only[side], false)
                       : pairing.only[side])
                .count > 0)
            return false;
    if (a->closed != b->closed || (!row_is_static(a) && !equal(relation, row_more(a), row_more(b))))
        return false;
    for (uint32_t i = 0; i < pairing.common.count; i++)
        if (!equal_tags(relation, pairing.common.items[i].fields[0],
                        pairing.common.items[i].fields[1]))
            return false;
    return true;
}

static bool equal(Relation *relation, Type *a, Type *b)
{
    Typer *typer = relation->typer;
    bool rename = ((Comparison *)relation)->rename;
    a = type_repr(a);
    b = type_repr(b);
    if (a->kind == TYPE_CONSTR && b->kind == TYPE_CONSTR && a->constr.path == b->constr.path &&
        a->constr.arguments.count == 0)
        return true;
    a = type_expand_head(typer, relation->env, a);
    b = type_expand_head(typer, relation->env, b);
    if (a == b && !(rename && a->kind == TYPE_VAR))
        return true;
    if (a->kind != b->kind)
        return false;
    if (a->kind != TYPE_VAR && !relation_first_visit(relation, a, b))
        return true;
    switch (a->kind) {
    case TYPE_VAR:
        return equal_variables(relation, a, b);
    case TYPE_ARROW:
        return relation_labels_agree(relation, a->arrow.label, b->arrow.label) &&
               equal(relation, a->arrow.parameter, b->arrow.parameter) &&
               equal(relation, a->arrow.result, b->arrow.result) &&
               mode_equate(typer, a->arrow.parameter_mode, b->arrow.parameter_mode) &&
               mode_equate(typer, a->arrow.return_mode, b->arrow.return_mode);
    case TYPE_TUPLE:
        return relate_all(relation, a->tuple, b->tuple, equal);
    case TYPE_CONSTR:
        return a->constr.path == b->constr.path &&
               relate_all(relation, a->constr.arguments, b->constr.arguments, equal);
    case TYPE_OBJECT:
    case TYPE_FIELD:
        return equal_objects(relation, a, b);
    case TYPE_VARIANT:
        return equal_rows(relation, row_repr(typer, a), row_repr(typer, b));
    case TYPE_POLY:
        return relate_polys(relation, a, b, equal);
    case TYPE_UNIVAR:
        return relate_univars(relation, a, b);
    case TYPE_PACKAGE:
        return relate_packages(relation, a, b, equal);
    case TYPE_NIL:
    case TYPE_LINK:
        return true;
    }
    UNREACHABLE();
}

bool types_equal(Typer *typer, Env *env, bool rename, Types a, Types b)
{
    Comparison comparison = { .relation = relation_begin(typer, env), .rename = rename };
    bool held = relate_all(&comparison.relation, a, b, equal);
    relation_end(&comparison.relation, held);
    return held;
}

bool type_equal(Typer *typer, Env *env, Type *a, Type *b)
{
    return types_equal(typer, env, false, (Types){ &a, 1, 1 }, (Types){ &b, 1, 1 });
}
