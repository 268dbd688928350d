/* Subtyping, for coercions. The walk follows the structure that is already known; wherever it
 * cannot, the two types must be equal, and they are unified once the walk is over. */
#include "compiler/typing/relation/relation.h"
#include "compiler/typing/typedmod.h"

typedef struct {
    Type *sub, *super;
    Binder *binders;
} Deferred;

typedef struct {
    Relation relation; /* first, so that a Relate can recover the rest */
    VEC(Deferred) deferred;
} Subtyping;

static bool subtype(Relation *relation, Type *sub, Type *super);

static Binder *keep_binders(Typer *typer, const Binder *binder)
{
    if (binder == NULL)
        return NULL;
    Binder *kept = arena_copy(typer->arena, binder, sizeof *binder);
    kept->outer = keep_binders(typer, binder->outer);
    return kept;
}

static bool defer(Relation *relation, Type *sub, Type *super)
{
    Deferred deferred = { sub, super, keep_binders(relation->typer, relation->binders) };
    vec_push(relation->typer->arena, &((Subtyping *)relation)->deferred, deferred);
    return true;
}

static bool subtype_arguments(Relation *relation, Type *sub, Type *super, const TypeDecl *decl)
{
    for (uint32_t i = 0; i < sub->constr.arguments.count; i++) {
        Type *a = sub->constr.arguments.items[i], *b = super->constr.arguments.items[i];
        bool positive = decl->variance[i] & VARIANCE_MAY_POSITIVE;
        bool negative = decl->variance[i] & VARIANCE_MAY_NEGATIVE;
        if (positive && negative)
            defer(relation, a, b);
        else if ((positive && !subtype(relation, a, b)) || (negative && !subtype(relation, b, a)))
            return false;
    }
    return true;
}

static bool subtype_objects(Relation *relation, Type *sub, Type *super)
{
    Typer *typer = relation->typer;
    ObjectPairing pairing = objects_pair(typer, sub, super);
    const Methods *only = pairing.only;
    if (only[0].rest->kind == TYPE_VAR && only[1].rest->kind == TYPE_VAR)
        return defer(relation, sub, super);
    if (only[1].rest->kind != TYPE_NIL) {
        if (only[0].methods.count > 0)
            defer(relation, methods_chain(typer, &only[0], sub->level, only[0].rest), only[1].rest);
        else if (!subtype(relation, only[0].rest, only[1].rest))
            return false;
    }
    if (only[1].methods.count > 0)
        defer(relation, only[0].rest,
              methods_chain(typer, &only[1], super->level, type_var(typer)));
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        const Method *pair = pairing.common.items[i].methods;
        if (!subtype(relation, pair[0].type, pair[1].type))
            return relation_blame(relation, MISMATCH_METHOD_TYPES, pair[0].name);
    }
    return true;
}

/* Whether each tag's possible payload is comparable without deciding anything. */
static bool tags_are_comparable(const RowPairing *pairing, bool same_bounds)
{
    for (uint32_t i = 0; i < pairing->common.count; i++) {
        const RowField *a = pairing->common.items[i].fields[0];
        const RowField *b = pairing->common.items[i].fields[1];
        if (a->kind == ROW_FIELD_ABSENT && (!same_bounds || b->kind == ROW_FIELD_ABSENT))
            continue;
        if (same_bounds ? a->kind != b->kind : b->kind != ROW_FIELD_PRESENT)
            return false;
        if ((a->argument || a->conjuncts.count) != (b->argument || b->conjuncts.count))
            return false;
    }
    return true;
}

static Type *payload(const RowField *field)
{
    return field->conjuncts.count > 0 ? field->conjuncts.items[0] : field->argument;
}

static bool subtype_variants(Relation *relation, Type *sub, Type *super)
{
    Typer *typer = relation->typer;
    const Row *a = row_repr(typer, sub), *b = row_repr(typer, super);
    Type *more = row_more(a), *other_more = row_more(b);
    if (more->kind == TYPE_CONSTR && other_more->kind == TYPE_CONSTR &&
        more->constr.path == other_more->constr.path)
        return subtype(relation, more, other_more);
    RowPairing pairing = rows_pair(typer, a, b);
    bool universal = more->kind == TYPE_UNIVAR || other_more->kind == TYPE_UNIVAR;
    bool comparable = universal
                          ? more->kind == other_more->kind && a->closed == b->closed &&
                                pairing.only[0].count + pairing.only[1].count == 0
                          : a->closed && !row_entries_possible(typer, pairing.only[0], false).count;
    if (!comparable || !tags_are_comparable(&pairing, universal))
        return defer(relation, sub, super);
    if (universal)
        defer(relation, more, other_more);
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        TagPair pair = pairing.common.items[i];
        if (payload(pair.fields[0]) != NULL &&
            !subtype(relation, payload(pair.fields[0]), payload(pair.fields[1])))
            return relation_blame(relation, MISMATCH_TAG_TYPES, pair.tag);
    }
    return true;
}

static bool subtype_packages(Relation *relation, Type *sub, Type *super)
{
    for (uint32_t i = 0; i < super->package.types.count; i++)
        for (uint32_t j = 0; j < sub->package.types.count; j++)
            if (sub->package.names[j] == super->package.names[i] &&
                !unify(relation, sub->package.types.items[j], super->package.types.items[i]))
                return false;
    return package_is_subtype(relation->typer, relation->env, sub, super) ||
           defer(relation, sub, super);
}

static bool subtype_arrows(Relation *relation, Type *sub, Type *super)
{
    Typer *typer = relation->typer;
    if (!relation_labels_agree(relation, sub->arrow.label, super->arrow.label))
        return defer(relation, sub, super);
    return subtype(relation, super->arrow.parameter, sub->arrow.parameter) &&
           subtype(relation, sub->arrow.result, super->arrow.result) &&
           (((type_is_immediate(typer, relation->env, super->arrow.parameter) ||
              mode_constrain(typer, super->arrow.parameter_mode, sub->arrow.parameter_mode)) &&
             mode_constrain(typer, sub->arrow.return_mode, super->arrow.return_mode)) ||
            relation_fail(relation, MISMATCH_MODE));
}

static bool subtype_nodes(Relation *relation, Type *sub, Type *super)
{
    Typer *typer = relation->typer;
    if (sub->kind == TYPE_VAR || super->kind == TYPE_VAR)
        return defer(relation, sub, super);
    if (sub->kind == TYPE_CONSTR && super->kind == TYPE_CONSTR &&
        sub->constr.path == super->constr.path && sub->constr.arguments.count == 0)
        return true;
    Type *expansion = type_expand_once(typer, relation->env, sub, false);
    if (expansion != NULL)
        return subtype(relation, expansion, super);
    if ((expansion = type_expand_once(typer, relation->env, super, false)) != NULL)
        return subtype(relation, sub, expansion);
    if (sub->kind == TYPE_CONSTR) {
        TypeDecl *decl = env_find_type(typer, relation->env, sub->constr.path);
        if (decl != NULL && super->kind == TYPE_CONSTR && sub->constr.path == super->constr.path)
            return subtype_arguments(relation, sub, super, decl);
        expansion = type_expand_once(typer, relation->env, sub, true);
        return expansion ? subtype(relation, expansion, super) : defer(relation, sub, super);
    }
    if (sub->kind != super->kind)
        return defer(relation, sub, super);
    if (sub->kind == TYPE_ARROW)
        return subtype_arrows(relation, sub, super);
    if (sub->kind == TYPE_TUPLE)
        return relate_all(relation, sub->tuple, super->tuple, subtype);
    if (sub->kind == TYPE_OBJECT)
        return subtype_objects(relation, sub, super);
    if (sub->kind == TYPE_VARIANT)
        return subtype_variants(relation, sub, super);
    if (sub->kind == TYPE_PACKAGE)
        return subtype_packages(relation, sub, super);
    if (sub->kind == TYPE_POLY && super->poly.variables.count == 0)
        return subtype(relation, type_instance_poly(typer, sub, false, NULL), super->poly.body);
    if (sub->kind == TYPE_POLY)
        return relate_polys(relation, sub, super, subtype);
    return defer(relation, sub, super);
}

static bool subtype(Relation *relation, Type *sub, Type *super)
{
    sub = type_repr(sub);
    super = type_repr(super);
    return sub == super || !relation_first_visit(relation, sub, super) ||
           subtype_nodes(relation, sub, super) || relation_trace(relation, sub, super);
}

Mismatch *type_subtype(Typer *typer, Env *env, Type *from, Type *to)
{
    Subtyping subtyping = { .relation = relation_begin(typer, env) };
    Relation *relation = &subtyping.relation;
    bool held = subtype(relation, from, to);
    for (uint32_t i = 0; held && i < subtyping.deferred.count; i++) {
        Deferred deferred = subtyping.deferred.items[i];
        relation->binders = deferred.binders;
        held = unify(relation, deferred.sub, deferred.super) || relation_trace(relation, from, to);
    }
    return relation_end(relation, held);
}

/* ---- Enlarging: open the objects and loosen the variants of a type, near its root ---- */

typedef struct Enclosing {
    const struct Enclosing *outer;
    Type *type;
    Type *replacement; /* for the objects of a class, whose self type is enlarged with them */
} Enclosing;

typedef struct {
    Typer *typer;
    Env *env;
    const Enclosing *enclosing;
    bool positive;
    int abbreviations; /* how many more named objects and variants may be entered */
    bool is_named;     /* an abbreviation was expanded since the last of them */
    bool *changed;
} Enlarger;

static Type *enlarge(void *context, Type *type);

static Type *enlarge_flipped(Enlarger enlarger, Type *type)
{
    enlarger.positive = !enlarger.positive;
    return enlarge(&enlarger, type);
}

static void enter_row(Enlarger *enlarger)
{
    enlarger->abbreviations -= enlarger->is_named;
    enlarger->is_named = false;
}

static Type *enlarge_object(Enlarger *enlarger, Type *object)
{
    if (object_is_open(object))
        return object;
    enter_row(enlarger);
    return type_object(enlarger->typer, enlarge(enlarger, object->object.fields));
}

/* Where a method names the class, and not the type of self, a subclass has that same type. */
static Type *enlarge_abbreviation(Enlarger *enlarger, Type *expansion)
{
    enlarger->is_named = true;
    if (expansion->kind != TYPE_OBJECT || expansion->object.name.path == NULL ||
        !enlarger->positive)
        return enlarge(enlarger, expansion);
    Enclosing self = { enlarger->enclosing, expansion, type_var(enlarger->typer) };
    enlarger->enclosing = &self;
    Type *larger = enlarge_object(enlarger, expansion);
    type_link(enlarger->typer, self.replacement, larger);
    return larger;
}

static Type *enlarge_constr(Enlarger *enlarger, Type *type)
{
    Typer *typer = enlarger->typer;
    Type *expansion =
        enlarger->abbreviations > 0 ? type_expand_head(typer, enlarger->env, type) : type;
    if (expansion != type)
        return enlarge_abbreviation(enlarger, expansion);
    TypeDecl *decl = env_find_type(typer, enlarger->env, type->constr.path);
    Types arguments = types_new(typer, type->constr.arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Type *argument = type->constr.arguments.items[i];
        uint8_t variance = decl ? decl->variance[i] : VARIANCE_UNKNOWN;
        bool positive = variance & VARIANCE_MAY_POSITIVE,
             negative = variance & VARIANCE_MAY_NEGATIVE;
        *enlarger->changed |= !positive && !negative;
        arguments.items[i] = positive && negative ? argument
                             : positive           ? enlarge(enlarger, argument)
                             : negative           ? enlarge_flipped(*enlarger, argument)
                                                  : type_var(typer);
    }
    return type_constr(typer, type->constr.path, arguments);
}

static Type *enlarge_variant(Enlarger *enlarger, Type *type)
{
    Typer *typer = enlarger->typer;
    const Row *row = row_repr(typer, type);
    if (!row_is_static(row))
        return type;
    enter_row(enlarger);
    Row larger = { .more = type_var(typer), .closed = enlarger->positive };
    larger.entries = row_entries_possible(typer, row->entries, false);
    for (uint32_t i = 0; i < larger.entries.count; i++) {
        RowField **field = &larger.entries.items[i].field;
        Type *argument = row_field_repr(*field)->argument;
        if (argument != NULL)
            argument = enlarge(enlarger, argument);
        Types conjuncts = argument ? types_one(typer, argument) : (Types){ 0 };
        *field = enlarger->positive ? row_field_either(typer, !argument, conjuncts, false)
                                    : row_field_present(typer, argument);
    }
    *enlarger->changed = true;
    return type_variant(typer, larger);
}

static Type *enlarge_node(Enlarger *enlarger, Type *type)
{
    Typer *typer = enlarger->typer;
    switch (type->kind) {
    case TYPE_ARROW: {
        Type *parameter = enlarge_flipped(*enlarger, type->arrow.parameter);
        return type_arrow(typer, type->arrow.label, parameter, type->arrow.parameter_mode,
                          enlarge(enlarger, type->arrow.result), type->arrow.return_mode);
    }
    case TYPE_CONSTR:
        return enlarge_constr(enlarger, type);
    case TYPE_VARIANT:
        return enlarge_variant(enlarger, type);
    case TYPE_OBJECT:
        return enlarge_object(enlarger, type);
    case TYPE_NIL:
        *enlarger->changed |= enlarger->positive;
        return enlarger->positive ? type_var(typer) : type;
    case TYPE_TUPLE:
    case TYPE_FIELD:
    case TYPE_POLY: {
        Type *copy = type_var(typer);
        type_map_children(typer, type, copy, enlarge, enlarger);
        return copy;
    }
    case TYPE_VAR:
    case TYPE_UNIVAR:
    case TYPE_PACKAGE:
    case TYPE_LINK:
        return type;
    }
    UNREACHABLE();
}

static Type *enlarge(void *context, Type *type)
{
    Enlarger inner = *(Enlarger *)context;
    bool *outer_changed = inner.changed, changed = false;
    type = type_repr(type);
    for (const Enclosing *at = inner.enclosing; at; at = at->outer) {
        if (at->type != type)
            continue;
        if (at->replacement == NULL || !inner.positive)
            return type;
        *outer_changed = true;
        return at->replacement;
    }
    Enclosing here = { inner.enclosing, type, NULL };
    inner.enclosing = &here;
    inner.changed = &changed;
    Type *larger = enlarge_node(&inner, type);
    *outer_changed |= changed;
    return changed ? larger : type;
}

Type *type_enlarge(Typer *typer, Env *env, Type *type)
{
    bool changed = false;
    Enlarger enlarger = { typer, env, .positive = true, .abbreviations = 2, .changed = &changed };
    Relation relation = relation_begin(typer, env);
    Type *larger = enlarge(&enlarger, type);
    relation_end(&relation, true);
    return larger;
}
