#include "compiler/typing/relation/relation.h"

#include "compiler/typing/typedmod.h"

Relation relation_begin(Typer *typer, Env *env)
{
    if (typer->open_relations++ == 0)
        typer->expansion_epoch++;
    return (Relation){ .typer = typer, .env = env };
}

Mismatch *relation_end(Relation *relation, bool held)
{
    if (--relation->typer->open_relations == 0)
        relation->typer->expansion_epoch++;
    return held ? NULL : relation->failure;
}

bool relation_fail(Relation *relation, MismatchKind kind)
{
    relation->failure = TYPER_NEW(relation->typer, Mismatch);
    relation->failure->kind = kind;
    return false;
}

bool relation_fail_on(Relation *relation, MismatchKind kind, const Symbol *name, bool in_actual)
{
    relation_fail(relation, kind);
    relation->failure->name = name;
    relation->failure->in_actual = in_actual;
    return false;
}

bool relation_fail_universal(Relation *relation, Type *escaping)
{
    relation_fail(relation, MISMATCH_UNIVERSAL);
    relation->failure->first = escaping;
    return false;
}

bool relation_trace(Relation *relation, Type *actual, Type *expected)
{
    vec_push(relation->typer->arena, &relation->failure->trace, (TypePair){ actual, expected });
    return false;
}

bool relation_blame(Relation *relation, MismatchKind kind, const Symbol *name)
{
    if (relation->failure->kind == MISMATCH_CLASH) {
        relation->failure->kind = kind;
        relation->failure->name = name;
    }
    return false;
}

bool relation_first_visit(Relation *relation, const Type *a, const Type *b)
{
    void **slot = map_slot(relation->typer->arena, &relation->seen, (uint64_t)a->id << 32 | b->id);
    bool first = *slot == NULL;
    *slot = relation;
    return first;
}

bool relate_all(Relation *relation, Types a, Types b, Relate *relate)
{
    if (a.count != b.count)
        return relation_fail(relation, MISMATCH_CLASH);
    for (uint32_t i = 0; i < a.count; i++)
        if (!relate(relation, a.items[i], b.items[i]))
            return false;
    return true;
}

/* A cycle that comes back to `poly` binds its variables anew. If `other` still uses what they
 * stood for the last time round, the two only look alike. Returns such a variable, or NULL. */
static Type *outlived_variable(const Relation *relation, const Type *poly, Type *other)
{
    for (const Binder *binder = relation->binders; binder != NULL; binder = binder->outer) {
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < binder->variables[side].count; i++) {
                Type *partner = binder->partners[side].items[i];
                if (partner != NULL &&
                    types_contain(poly->poly.variables, binder->variables[side].items[i]) &&
                    type_has_free_univar(relation->typer, other, partner))
                    return partner;
            }
        }
    }
    return NULL;
}

bool relate_polys(Relation *relation, Type *a, Type *b, Relate *relate)
{
    Types left = a->poly.variables, right = b->poly.variables;
    if (left.count == 0 && right.count == 0)
        return relate(relation, a->poly.body, b->poly.body);
    Type *escaping = outlived_variable(relation, a, b);
    if (escaping != NULL || (escaping = outlived_variable(relation, b, a)) != NULL)
        return relation_fail_universal(relation, escaping);
    Binder binder = {
        relation->binders,
        { left, right },
        { types_new(relation->typer, left.count), types_new(relation->typer, right.count) },
    };
    relation->binders = &binder;
    bool held = relate(relation, a->poly.body, b->poly.body);
    relation->binders = binder.outer;
    return held;
}

static Type **partner_of(const Binder *binder, int side, const Type *variable)
{
    for (uint32_t i = 0; i < binder->variables[side].count; i++)
        if (type_repr(binder->variables[side].items[i]) == variable)
            return &binder->partners[side].items[i];
    return NULL;
}

bool relate_univars(Relation *relation, Type *a, Type *b)
{
    for (Binder *binder = relation->binders; binder; binder = binder->outer) {
        for (int side = 0; side < 2; side++) {
            Type **of_a = partner_of(binder, side, a), **of_b = partner_of(binder, !side, b);
            if (of_a == NULL && of_b == NULL)
                continue;
            if (of_a != NULL && of_b != NULL && *of_a == NULL && *of_b == NULL) {
                *of_a = b;
                *of_b = a;
            }
            return (of_a != NULL && of_b != NULL && *of_a != NULL && type_repr(*of_a) == b) ||
                   relation_fail(relation, MISMATCH_CLASH);
        }
    }
    return relation_fail(relation, MISMATCH_CLASH);
}

/* A type that only one side constrains must be defined by the other's signature. */
static bool relate_components(Relation *relation, Type *a, Type *b, const Type *constrained,
                              Relate *relate)
{
    for (uint32_t i = 0; i < constrained->package.types.count; i++) {
        const Symbol *name = constrained->package.names[i];
        Type *left = package_component(relation->typer, relation->env, a, name);
        Type *right = package_component(relation->typer, relation->env, b, name);
        if (left == NULL || right == NULL)
            return relation_fail(relation, MISMATCH_CLASH);
        if (!relate(relation, left, right))
            return false;
    }
    return true;
}

bool relate_packages(Relation *relation, Type *a, Type *b, Relate *relate)
{
    Typer *typer = relation->typer;
    Env *env = relation->env;
    if (!relate_components(relation, a, b, a, relate) ||
        !relate_components(relation, a, b, b, relate))
        return false;
    return env_normalize_module_type(typer, env, a->package.path) ==
               env_normalize_module_type(typer, env, b->package.path) ||
           (package_is_subtype(typer, env, a, b) && package_is_subtype(typer, env, b, a)) ||
           relation_fail(relation, MISMATCH_CLASH);
}

bool relation_labels_agree(const Relation *relation, AstLabel a, AstLabel b)
{
    bool lenient =
        relation->typer->compiler->options->no_labels || relation->equations != EQUATIONS_NONE;
    return label_equal(a, b) ||
           (lenient && a.kind != AST_LABEL_OPTIONAL && b.kind != AST_LABEL_OPTIONAL);
}

RowPairing rows_pair(Typer *typer, const Row *a, const Row *b)
{
    RowPairing pairing = { 0 };
    RowEntries entries[2] = { a->entries, b->entries };
    uint32_t next[2] = { 0, 0 };
    while (next[0] < entries[0].count || next[1] < entries[1].count) {
        int side = next[0] == entries[0].count;
        if (next[0] < entries[0].count && next[1] < entries[1].count) {
            RowEntry left = entries[0].items[next[0]], right = entries[1].items[next[1]];
            if (left.tag == right.tag) {
                TagPair pair = { left.tag,
                                 { row_field_repr(left.field), row_field_repr(right.field) } };
                vec_push(typer->arena, &pairing.common, pair);
                next[0]++, next[1]++;
                continue;
            }
            side = symbol_compare(left.tag, right.tag) > 0;
        }
        RowEntry entry = entries[side].items[next[side]++];
        entry.field = row_field_repr(entry.field);
        vec_push(typer->arena, &pairing.only[side], entry);
    }
    return pairing;
}

RowEntries row_entries_possible(Typer *typer, RowEntries entries, bool erase)
{
    RowEntries possible = { 0 };
    for (uint32_t i = 0; i < entries.count; i++) {
        RowField *field = row_field_repr(entries.items[i].field);
        if (erase && field->kind == ROW_FIELD_EITHER && !field->matched)
            row_field_link(typer, field, typer->absent);
        else if (field->kind != ROW_FIELD_ABSENT)
            vec_push(typer->arena, &possible, entries.items[i]);
    }
    return possible;
}

ObjectPairing objects_pair(Typer *typer, Type *a, Type *b)
{
    Methods left = object_methods(typer, a), right = object_methods(typer, b);
    ObjectPairing pairing = { .only = { { .rest = left.rest }, { .rest = right.rest } } };
    uint32_t j = 0;
    for (uint32_t i = 0; i < left.methods.count; i++) {
        Method method = left.methods.items[i];
        while (j < right.methods.count &&
               symbol_compare(right.methods.items[j].name, method.name) < 0)
            vec_push(typer->arena, &pairing.only[1].methods, right.methods.items[j++]);
        if (j < right.methods.count && right.methods.items[j].name == method.name)
            vec_push(typer->arena, &pairing.common,
                     (MethodPair){ { method, right.methods.items[j++] } });
        else
            vec_push(typer->arena, &pairing.only[0].methods, method);
    }
    while (j < right.methods.count)
        vec_push(typer->arena, &pairing.only[1].methods, right.methods.items[j++]);
    return pairing;
}

Type *methods_chain(Typer *typer, const Methods *methods, int32_t level, Type *rest)
{
    for (uint32_t i = methods->methods.count; i-- > 0;) {
        Method method = methods->methods.items[i];
        rest = type_field(typer, method.name, method.presence, method.type, rest);
        rest->level = level;
    }
    return rest;
}
