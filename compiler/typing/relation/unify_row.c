/* Unification of polymorphic variants. Each row's variable receives the tags that only the
 * other has, and both then end in one variable. */
#include "compiler/typing/relation/relation.h"

typedef struct {
    Relation *relation;
    const Row *rows[2];
    Type *more[2];
    bool fixed[2];
    RowPairing pairing;
} RowUnifier;

static bool all_absent(RowEntries entries)
{
    for (uint32_t i = 0; i < entries.count; i++)
        if (entries.items[i].field->kind != ROW_FIELD_ABSENT)
            return false;
    return true;
}

static bool have_no_common_tag(const RowUnifier *unifier)
{
    for (int side = 0; side < 2; side++)
        if (!unifier->rows[!side]->closed && !all_absent(unifier->pairing.only[side]))
            return false;
    for (uint32_t i = 0; i < unifier->pairing.common.count; i++) {
        RowField *const *fields = unifier->pairing.common.items[i].fields;
        if (fields[0]->kind != ROW_FIELD_ABSENT && fields[1]->kind != ROW_FIELD_ABSENT)
            return false;
    }
    return !all_absent(unifier->pairing.only[0]) || !all_absent(unifier->pairing.only[1]) ||
           unifier->pairing.common.count > 0;
}

/* A row's abbreviation stays true if the other row neither adds nor removes a tag. */
static bool keeps_name(const RowUnifier *unifier, int side)
{
    const Row *row = unifier->rows[side];
    if (row->name.path == NULL || (!row->closed && !all_absent(unifier->pairing.only[!side])))
        return false;
    if (!unifier->rows[!side]->closed)
        return true;
    for (uint32_t i = 0; i < unifier->pairing.common.count; i++) {
        RowField *const *fields = unifier->pairing.common.items[i].fields;
        if (fields[side]->kind != ROW_FIELD_ABSENT && fields[!side]->kind == ROW_FIELD_ABSENT)
            return false;
    }
    return all_absent(unifier->pairing.only[side]);
}

static bool extend(RowUnifier *unifier, int side, Row joint)
{
    Relation *relation = unifier->relation;
    Typer *typer = relation->typer;
    const Row *row = unifier->rows[side];
    joint.entries = unifier->pairing.only[!side];
    if (joint.closed)
        joint.entries =
            row_entries_possible(typer, joint.entries, row->closed && !unifier->fixed[!side]);
    if (joint.entries.count > 0 && (row->closed || unifier->fixed[side]))
        return relation_fail_on(relation, MISMATCH_TAG_MISSING, joint.entries.items[0].tag,
                                side == 0);
    Type *more = type_repr(unifier->more[side]);
    if (unifier->fixed[side]) {
        if (joint.closed && !row->closed)
            return relation_fail_on(relation, MISMATCH_FIXED_ROW, NULL, side == 0);
        return unify(relation, more, joint.more);
    }
    if (more->kind != TYPE_VAR)
        return true;
    Type *extension = type_variant(typer, joint);
    extension->level = GENERIC_LEVEL;
    return relation_bind(relation, more, extension);
}

static bool unify_with_each(Relation *relation, Types types, Type *type, int side)
{
    for (uint32_t i = 0; i < types.count; i++)
        if (!(side == 0 ? unify(relation, types.items[i], type)
                        : unify(relation, type, types.items[i])))
            return false;
    return true;
}

static bool unify_tag(RowUnifier *unifier, const Symbol *tag, RowField *a, RowField *b);

/* A conjunct that mentions a universal variable cannot wait: it must be on both sides. */
static bool unify_universal_conjuncts(Relation *relation, Types left, Types right)
{
    Types sides[2] = { left, right }, universal[2] = { 0 };
    Type *variable = NULL;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < sides[side].count; i++) {
            Type *found = type_free_univar(relation->typer, sides[side].items[i]);
            if (found == NULL)
                continue;
            variable = found;
            vec_push(relation->typer->arena, &universal[side], sides[side].items[i]);
        }
    }
    if (universal[0].count == 0 || universal[1].count == 0)
        return variable == NULL || relation_fail_universal(relation, variable);
    return unify_with_each(relation, universal[0], universal[1].items[0], 0) &&
           unify_with_each(relation, universal[1], universal[0].items[0], 1);
}

static bool unify_undecided(RowUnifier *unifier, const Symbol *tag, RowField *a, RowField *b)
{
    Relation *relation = unifier->relation;
    Typer *typer = relation->typer;
    bool constant = a->constant || b->constant, matched = a->matched || b->matched;
    bool fixed = unifier->fixed[0] || unifier->fixed[1];
    Types left = a->conjuncts, right = b->conjuncts;
    if (fixed && !constant && left.count == right.count) {
        RowField *joint = row_field_either(typer, false, left, matched);
        row_field_link(typer, a, joint);
        row_field_link(typer, b, joint);
        return relate_all(relation, left, right, unify);
    }
    if ((matched || fixed) && left.count + right.count > 0) {
        if (constant)
            return relation_fail(relation, MISMATCH_CLASH);
        Type *first = left.count > 0 ? left.items[0] : right.items[0];
        if (!unify_with_each(relation, left, first, 1) ||
            !unify_with_each(relation, right, first, 1))
            return false;
    } else if (relation->binders != NULL && !unify_universal_conjuncts(relation, left, right)) {
        return false;
    }
    if (a->kind == ROW_FIELD_LINK || b->kind == ROW_FIELD_LINK)
        return unify_tag(unifier, tag, a, b);

    Types conjuncts = { 0 };
    int32_t level = row_more(unifier->rows[0])->level;
    for (uint32_t i = 0; i < left.count + right.count; i++) {
        Type *type = i < left.count ? left.items[i] : right.items[i - left.count];
        if (!relation_lower(relation, type, level))
            return false;
        if (!types_contain(conjuncts, type))
            vec_push(typer->arena, &conjuncts, type);
    }
    RowField *joint = row_field_either(typer, constant, conjuncts, matched);
    row_field_link(typer, a, joint);
    row_field_link(typer, b, joint);
    return true;
}

static bool decide_tag(RowUnifier *unifier, int side, RowField *either, RowField *decided)
{
    Relation *relation = unifier->relation;
    bool fits = decided->kind == ROW_FIELD_ABSENT ? !either->matched
                : decided->argument != NULL       ? !either->constant
                                                  : either->conjuncts.count == 0;
    if (!fits)
        return relation_fail(relation, MISMATCH_CLASH);
    if (unifier->fixed[side])
        return relation_fail_on(relation, MISMATCH_FIXED_ROW, NULL, side == 0);
    RowField before = *either;
    row_field_link(relation->typer, either, decided);
    if (decided->kind == ROW_FIELD_ABSENT || decided->argument == NULL)
        return true;
    if (relation_lower(relation, decided->argument, row_more(unifier->rows[side])->level) &&
        unify_with_each(relation, before.conjuncts, decided->argument, side))
        return true;
    *either = before;
    return false;
}

static bool unify_tag(RowUnifier *unifier, const Symbol *tag, RowField *a, RowField *b)
{
    Relation *relation = unifier->relation;
    a = row_field_repr(a);
    b = row_field_repr(b);
    if (a == b)
        return true;
    if (a->kind == ROW_FIELD_EITHER && b->kind == ROW_FIELD_EITHER)
        return unify_undecided(unifier, tag, a, b);
    if (a->kind == ROW_FIELD_EITHER)
        return decide_tag(unifier, 0, a, b);
    if (b->kind == ROW_FIELD_EITHER)
        return decide_tag(unifier, 1, b, a);
    if (a->kind != b->kind)
        return relation_fail_on(relation, MISMATCH_TAG_MISSING, tag, a->kind == ROW_FIELD_ABSENT);
    if (a->kind == ROW_FIELD_ABSENT || (a->argument == NULL && b->argument == NULL))
        return true;
    if (a->argument == NULL || b->argument == NULL)
        return relation_fail(relation, MISMATCH_CLASH);
    return unify(relation, a->argument, b->argument);
}

/* Tags are told apart by their hashes at run time. */
static bool hashes_differ(const RowUnifier *unifier)
{
    const RowEntries *only = unifier->pairing.only;
    Relation *relation = unifier->relation;
    if (!relation->typer->has_colliding_tags)
        return true;
    int fewer = only[1].count < only[0].count;
    Map tags = { 0 };
    for (uint32_t i = 0; i < only[fewer].count; i++) {
        const Symbol *tag = only[fewer].items[i].tag;
        map_put(relation->typer->arena, &tags, (uint64_t)tag_hash(tag) << 1 | 1, tag);
    }
    for (uint32_t i = 0; i < only[!fewer].count; i++) {
        const Symbol *tag = only[!fewer].items[i].tag;
        if (map_get(&tags, (uint64_t)tag_hash(tag) << 1 | 1) != NULL)
            return relation_fail_on(relation, MISMATCH_TAG_HASH, tag, fewer == 0);
    }
    return true;
}

static Type *joint_variable(const RowUnifier *unifier)
{
    Type *const *more = unifier->more;
    int lower = more[1]->level < more[0]->level;
    if (unifier->fixed[0] || unifier->fixed[1])
        return more[unifier->fixed[0] && unifier->fixed[1] ? lower : unifier->fixed[1]];
    return type_new(unifier->relation->typer, TYPE_VAR, more[lower]->level);
}

static bool unify_tags(RowUnifier *unifier, Row joint)
{
    if (!extend(unifier, 1, joint) || !extend(unifier, 0, joint))
        return false;
    for (uint32_t i = 0; i < unifier->pairing.common.count; i++) {
        TagPair pair = unifier->pairing.common.items[i];
        if (!unify_tag(unifier, pair.tag, pair.fields[0], pair.fields[1]))
            return relation_blame(unifier->relation, MISMATCH_TAG_TYPES, pair.tag);
    }
    return true;
}

bool unify_rows(Relation *relation, const Row *a, const Row *b)
{
    Typer *typer = relation->typer;
    RowUnifier unifier = {
        .relation = relation,
        .rows = { a, b },
        .more = { row_more(a), row_more(b) },
        .fixed = { row_is_fixed(a), row_is_fixed(b) },
    };
    if (unifier.more[0] == unifier.more[1] && unifier.more[0]->kind != TYPE_NIL)
        return true;
    unifier.pairing = rows_pair(typer, a, b);
    if (!hashes_differ(&unifier))
        return false;
    Row joint = {
        .more = joint_variable(&unifier),
        .closed = a->closed || b->closed,
        .fixed = a->fixed || b->fixed,
    };
    if (joint.closed && have_no_common_tag(&unifier))
        return relation_fail(relation, MISMATCH_NO_COMMON_TAG);
    if (keeps_name(&unifier, 0) || keeps_name(&unifier, 1))
        joint.name = keeps_name(&unifier, 0) ? a->name : b->name;

    Type before[2] = { *unifier.more[0], *unifier.more[1] };
    if (!unify_tags(&unifier, joint)) {
        /* So that the message shows the rows as they were. */
        for (int side = 0; side < 2; side++)
            *unifier.more[side] = before[side];
        return false;
    }
    Type *more = type_repr(joint.more);
    if (more->kind == TYPE_VAR && !joint.fixed && joint.closed &&
        row_is_static(row_flatten(typer, a)))
        type_link(typer, more, type_new(typer, TYPE_NIL, more->level));
    return true;
}

static bool absorb_tag(Relation *relation, Type *variant, Row single)
{
    RowEntry entry = single.entries.items[0];
    RowField *known = variant_find(relation->typer, variant, entry.tag);
    if (known != NULL) {
        RowUnifier unifier = { .relation = relation, .rows = { variant->row, variant->row } };
        return unify_tag(&unifier, entry.tag, entry.field, known);
    }
    Type *extension = type_variant(relation->typer, single);
    extension->level = GENERIC_LEVEL;
    return relation_bind(relation, row_more(variant->row), extension);
}

bool type_absorbs_tag(Typer *typer, Env *env, Type *type, Row single)
{
    type = type_repr(type);
    if (type->kind != TYPE_VARIANT || typer->has_colliding_tags || env_has_equations(env))
        return false;
    const Row *last = row_last(type->row);
    if (last->closed || last->fixed || row_more(last)->kind != TYPE_VAR ||
        type->level > typer->levels.current)
        return false;
    Snapshot snapshot = trail_snapshot(typer);
    Relation relation = relation_begin(typer, env);
    bool held = relation_end(&relation, absorb_tag(&relation, type, single)) == NULL;
    (held ? trail_commit : trail_rollback)(typer, snapshot);
    return held;
}
