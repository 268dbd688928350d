/* Whether one scheme is more general than another. The specific one is instantiated at
 * RIGID_LEVEL, whose variables stand for unknown types and are never bound. */
#include "compiler/typing/relation/relation.h"

enum { RIGID_LEVEL = GENERIC_LEVEL - 1 };

/* How the modes of the arrows at hand must compare. */
typedef enum { MODES_AT_MOST, MODES_AT_LEAST, MODES_EQUAL } ModeOrder;

typedef struct {
    Relation relation; /* first, so that a Relate can recover the rest */
    bool bind_weak;
    ModeOrder order;
    Map visited[MODES_EQUAL + 1]; /* a pair that holds in one order need not hold in another */
} Matcher;

static bool more_general(Relation *relation, Type *general, Type *specific);

static bool is_flexible(const Relation *relation, const Type *type)
{
    bool bind_weak = ((const Matcher *)relation)->bind_weak;
    return type->kind == TYPE_VAR &&
           (bind_weak ? type->level != RIGID_LEVEL : type->level == GENERIC_LEVEL);
}

static bool instantiate(Relation *relation, Type *variable, Type *type)
{
    if (variable->level < RIGID_LEVEL) {
        Types free = type_free_variables(relation->typer, type);
        for (uint32_t i = 0; i < free.count; i++)
            if (free.items[i]->level >= RIGID_LEVEL)
                return relation_fail(relation, MISMATCH_CLASH);
    }
    return relation_bind(relation, variable, type);
}

static bool order_modes(Relation *relation, ModeOrder order, Mode *general, Mode *specific)
{
    return ((order == MODES_AT_LEAST || mode_constrain(relation->typer, general, specific)) &&
            (order == MODES_AT_MOST || mode_constrain(relation->typer, specific, general))) ||
           relation_fail(relation, MISMATCH_MODE);
}

static ModeOrder order_reversed(ModeOrder order)
{
    if (order == MODES_EQUAL)
        return order;
    return order == MODES_AT_MOST ? MODES_AT_LEAST : MODES_AT_MOST;
}

static bool match_constructors(Relation *relation, Type *general, Type *specific)
{
    if (general->constr.path != specific->constr.path)
        return relation_fail(relation, MISMATCH_CLASH);
    Matcher *matcher = (Matcher *)relation;
    ModeOrder order = matcher->order;
    const TypeDecl *decl = env_find_type(relation->typer, relation->env, general->constr.path);
    bool held = true;
    for (uint32_t i = 0; held && i < general->constr.arguments.count; i++) {
        uint8_t variance = decl ? decl->variance[i] : VARIANCE_UNKNOWN;
        if (!(variance & VARIANCE_MAY_NEGATIVE))
            matcher->order = order;
        else
            matcher->order = variance & VARIANCE_MAY_POSITIVE ? MODES_EQUAL : order_reversed(order);
        held = more_general(relation, general->constr.arguments.items[i],
                            specific->constr.arguments.items[i]);
    }
    matcher->order = order;
    return held;
}

static bool match_arrows(Relation *relation, Type *general, Type *specific)
{
    Matcher *matcher = (Matcher *)relation;
    ModeOrder order = matcher->order, reversed = order_reversed(order);
    if (!relation_labels_agree(relation, general->arrow.label, specific->arrow.label))
        return relation_fail(relation, MISMATCH_CLASH);
    matcher->order = reversed;
    bool held = more_general(relation, general->arrow.parameter, specific->arrow.parameter);
    matcher->order = order;
    return held && more_general(relation, general->arrow.result, specific->arrow.result) &&
           (type_is_immediate(relation->typer, relation->env, specific->arrow.parameter) ||
            order_modes(relation, reversed, general->arrow.parameter_mode,
                        specific->arrow.parameter_mode)) &&
           order_modes(relation, order, general->arrow.return_mode, specific->arrow.return_mode);
}

static bool match_fields(Relation *relation, Type *general, Type *specific)
{
    Typer *typer = relation->typer;
    ObjectPairing pairing = objects_pair(typer, general, specific);
    if (pairing.only[0].methods.count > 0)
        return relation_fail_on(relation, MISMATCH_METHOD_MISSING,
                                pairing.only[0].methods.items[0].name, false);
    if (!more_general(
            relation, pairing.only[0].rest,
            methods_chain(typer, &pairing.only[1], specific->level, pairing.only[1].rest)))
        return false;
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        const Method *pair = pairing.common.items[i].methods;
        Presence *left = presence_repr(pair[0].presence), *right = presence_repr(pair[1].presence);
        if (left != right && left->kind == PRESENCE_UNDECIDED)
            presence_link(typer, left, right);
        else if (left->kind != right->kind)
            return relation_fail_on(relation, MISMATCH_METHOD_MISSING, pair[0].name, false);
        if (!more_general(relation, pair[0].type, pair[1].type))
            return relation_blame(relation, MISMATCH_METHOD_TYPES, pair[0].name);
    }
    return true;
}

static bool match_tag(Relation *relation, bool flexible, RowField *general, RowField *specific)
{
    general = row_field_repr(general);
    specific = row_field_repr(specific);
    if (general == specific)
        return true;
    if (general->kind != ROW_FIELD_EITHER) {
        if (general->kind != specific->kind || !general->argument != !specific->argument)
            return relation_fail(relation, MISMATCH_CLASH);
        return general->argument == NULL ||
               more_general(relation, general->argument, specific->argument);
    }

    Types wanted = specific->conjuncts;
    bool constant = specific->constant;
    if (specific->kind == ROW_FIELD_PRESENT) {
        constant = specific->argument == NULL;
        wanted = constant ? (Types){ 0 } : types_one(relation->typer, specific->argument);
    }
    Types conjuncts = general->conjuncts;
    bool absent = specific->kind == ROW_FIELD_ABSENT;
    if ((!flexible && specific->kind != ROW_FIELD_EITHER) ||
        (!absent && ((general->constant && !constant) || (conjuncts.count && !wanted.count))))
        return relation_fail(relation, MISMATCH_CLASH);
    row_field_link(relation->typer, general, specific);
    for (uint32_t i = 0; !absent && i < conjuncts.count; i++)
        if (!more_general(relation, conjuncts.items[i],
                          wanted.items[wanted.count == conjuncts.count ? i : 0]))
            return false;
    return true;
}

static bool match_rows(Relation *relation, const Row *general, const Row *specific)
{
    Typer *typer = relation->typer;
    Type *more = row_more(general), *other_more = row_more(specific);
    if (more == other_more && more->kind != TYPE_NIL)
        return true;
    bool flexible = is_flexible(relation, more) || more->kind == TYPE_NIL;
    RowPairing pairing = rows_pair(typer, general, specific);
    RowEntries *only = pairing.only;
    if (specific->closed) {
        only[0] = row_entries_possible(typer, only[0], flexible);
        only[1] = row_entries_possible(typer, only[1], false);
    }
    for (int side = 0; side < 2; side++)
        if (only[side].count > 0 && (side == 0 || general->closed))
            return relation_fail_on(relation, MISMATCH_TAG_MISSING, only[side].items[0].tag, side);
    if (general->closed && !specific->closed)
        return relation_fail(relation, MISMATCH_CLASH);

    if (row_is_static(general)) {
        /* Nothing can be added, whatever ends it. */
    } else if (flexible && more->kind == TYPE_VAR) {
        if (more->level < RIGID_LEVEL && other_more->level >= RIGID_LEVEL &&
            !row_is_static(specific))
            return relation_fail(relation, MISMATCH_CLASH);
        Row rest = *specific;
        rest.entries = only[1];
        rest.name = (TypeName){ 0 };
        Type *extension = type_variant(typer, rest);
        extension->level = GENERIC_LEVEL;
        if (!instantiate(relation, more, extension))
            return false;
    } else if (more->kind != TYPE_NIL && !more_general(relation, more, other_more)) {
        return false;
    }
    for (uint32_t i = 0; i < pairing.common.count; i++) {
        TagPair pair = pairing.common.items[i];
        if (!match_tag(relation, flexible, pair.fields[0], pair.fields[1]))
            return relation_blame(relation, MISMATCH_TAG_TYPES, pair.tag);
    }
    return true;
}

static bool match_invariant(Relation *relation, Type *general, Type *specific)
{
    Typer *typer = relation->typer;
    if (general->kind == TYPE_PACKAGE)
        return relate_packages(relation, general, specific, more_general);
    if (general->kind == TYPE_VARIANT)
        return match_rows(relation, row_repr(typer, general), row_repr(typer, specific));
    return match_fields(relation, general, specific);
}

static bool is_first_visit(Matcher *matcher, const Type *general, const Type *specific)
{
    Relation *relation = &matcher->relation;
    relation->seen = matcher->visited[matcher->order];
    bool is_first = relation_first_visit(relation, general, specific);
    matcher->visited[matcher->order] = relation->seen;
    return is_first;
}

static bool match_nodes(Relation *relation, Type *general, Type *written)
{
    Matcher *matcher = (Matcher *)relation;
    if (general->kind == TYPE_CONSTR && written->kind == TYPE_CONSTR &&
        general->constr.path == written->constr.path && general->constr.arguments.count == 0)
        return true;
    general = type_expand_head(relation->typer, relation->env, general);
    if (is_flexible(relation, general))
        return instantiate(relation, general, written);
    Type *specific = type_expand_head(relation->typer, relation->env, written);
    if (general == specific || !is_first_visit(matcher, general, specific))
        return true;
    if (general->kind != specific->kind)
        return relation_fail(relation, MISMATCH_CLASH);
    switch (general->kind) {
    case TYPE_ARROW:
        return match_arrows(relation, general, specific);
    case TYPE_TUPLE:
        return relate_all(relation, general->tuple, specific->tuple, more_general);
    case TYPE_POLY:
        return relate_polys(relation, general, specific, more_general);
    case TYPE_UNIVAR:
        return relate_univars(relation, general, specific);
    case TYPE_CONSTR:
        return match_constructors(relation, general, specific);
    case TYPE_OBJECT:
    case TYPE_FIELD:
    case TYPE_VARIANT:
    case TYPE_PACKAGE: {
        ModeOrder order = matcher->order;
        matcher->order = MODES_EQUAL;
        bool held = match_invariant(relation, general, specific);
        matcher->order = order;
        return held;
    }
    case TYPE_NIL:
        return true;
    case TYPE_VAR:
    case TYPE_LINK:
        return relation_fail(relation, MISMATCH_CLASH);
    }
    UNREACHABLE();
}

static bool more_general(Relation *relation, Type *general, Type *specific)
{
    general = type_repr(general);
    specific = type_repr(specific);
    return general == specific || match_nodes(relation, general, specific) ||
           relation_trace(relation, general, specific);
}

Mismatch *types_more_general(Typer *typer, Env *env, bool bind_weak, Types general, Types specific)
{
    Copier copier = copier_begin(typer);
    copier.level = RIGID_LEVEL;
    specific = copier_copy_all(&copier, specific);
    copier = copier_begin(typer);
    copier.level = GENERIC_LEVEL;
    general = copier_copy_all(&copier, general);

    Matcher matcher = { relation_begin(typer, env), bind_weak, .order = MODES_AT_MOST };
    return relation_end(&matcher.relation,
                        relate_all(&matcher.relation, general, specific, more_general));
}

Mismatch *type_more_general(Typer *typer, Env *env, bool bind_weak, Type *general, Type *specific)
{
    return types_more_general(typer, env, bind_weak, (Types){ &general, 1, 1 },
                              (Types){ &specific, 1, 1 });
}
