/* The rows of variant and object types; see type.h. */
#include "compiler/typing/type.h"

#include <stdlib.h>

static RowEntries merge_entries(Typer *typer, RowEntries a, RowEntries b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    RowEntries merged = { ARENA_ARRAY(typer->arena, RowEntry, a.count + b.count), 0, 0 };
    uint32_t i = 0, j = 0;
    while (i < a.count || j < b.count) {
        int order = i == a.count   ? 1
                    : j == b.count ? -1
                                   : symbol_compare(a.items[i].tag, b.items[j].tag);
        merged.items[merged.count++] = order <= 0 ? a.items[i++] : b.items[j++];
        if (order == 0)
            j++;
    }
    merged.capacity = merged.count;
    return merged;
}

const Row *row_flatten(Typer *typer, const Row *row)
{
    Type *more = type_repr(row->more);
    if (more->kind != TYPE_VARIANT)
        return row;
    Row *whole = arena_copy(typer->arena, row_repr(typer, more), sizeof(Row));
    whole->entries = merge_entries(typer, row->entries, whole->entries);
    return whole;
}

const Row *row_repr(Typer *typer, Type *variant)
{
    const Row *whole = row_flatten(typer, variant->row);
    if (whole != variant->row) {
        TRAIL(typer, variant->row);
        variant->row = whole;
    }
    return whole;
}

const Row *row_last(const Row *row)
{
    while (type_repr(row->more)->kind == TYPE_VARIANT)
        row = type_repr(row->more)->row;
    return row;
}

Type *row_more(const Row *row)
{
    return type_repr(row_last(row)->more);
}

RowEntry row_entry(Typer *typer, const Symbol *tag, RowField *field)
{
    void **first = map_slot(typer->arena, &typer->tags, (uint64_t)(uint32_t)tag_hash(tag) + 1);
    if (*first == NULL)
        *first = (void *)tag;
    typer->has_colliding_tags |= *first != tag;
    return (RowEntry){ tag, field };
}

static int compare_entries(const void *a, const void *b)
{
    return symbol_compare(((const RowEntry *)a)->tag, ((const RowEntry *)b)->tag);
}

RowField *row_find(const Row *row, const Symbol *tag)
{
    if (row->entries.count == 0)
        return NULL;
    RowEntry key = { tag, NULL };
    RowEntry *entry =
        bsearch(&key, row->entries.items, row->entries.count, sizeof key, compare_entries);
    return entry ? row_field_repr(entry->field) : NULL;
}

/* Merges only those links of a row's chain that are of like length, which leaves a logarithmic
 * number of them. Flattening after each new tag would copy all the others every time. */
static void shorten_chain(Typer *typer, Type *variant)
{
    Type *more = type_repr(variant->row->more);
    if (more->kind != TYPE_VARIANT)
        return;
    shorten_chain(typer, more);
    if (2 * more->row->entries.count < variant->row->entries.count)
        return;
    Row *merged = arena_copy(typer->arena, more->row, sizeof *merged);
    merged->entries = merge_entries(typer, variant->row->entries, merged->entries);
    TRAIL(typer, variant->row);
    variant->row = merged;
}

RowField *variant_find(Typer *typer, Type *variant, const Symbol *tag)
{
    RowField *field = NULL;
    if (variant->kind == TYPE_VARIANT)
        shorten_chain(typer, variant);
    for (; field == NULL && variant->kind == TYPE_VARIANT; variant = type_repr(variant->row->more))
        field = row_find(variant->row, tag);
    return field;
}

bool variant_has_tag(Typer *typer, Type *type, const Symbol *tag, bool has_argument,
                     Type **argument)
{
    RowField *field = variant_find(typer, type, tag);
    *argument = field ? field->argument : NULL;
    return field != NULL && field->kind == ROW_FIELD_PRESENT && has_argument == (*argument != NULL);
}

void row_entries_sort(RowEntries entries)
{
    if (entries.count > 1)
        qsort(entries.items, entries.count, sizeof(RowEntry), compare_entries);
}

bool row_is_static(const Row *row)
{
    if (!row->closed)
        return false;
    for (uint32_t i = 0; i < row->entries.count; i++)
        if (row_field_repr(row->entries.items[i].field)->kind == ROW_FIELD_EITHER)
            return false;
    return true;
}

bool row_is_fixed(const Row *row)
{
    TypeKind more = row_more(row)->kind;
    return row->fixed || more == TYPE_UNIVAR || more == TYPE_CONSTR;
}

RowField *row_field_present(Typer *typer, Type *argument)
{
    RowField *field = TYPER_NEW(typer, RowField);
    field->kind = ROW_FIELD_PRESENT;
    field->argument = argument;
    return field;
}

RowField *row_field_either(Typer *typer, bool constant, Types conjuncts, bool matched)
{
    RowField *field = TYPER_NEW(typer, RowField);
    field->kind = ROW_FIELD_EITHER;
    field->constant = constant;
    field->conjuncts = conjuncts;
    field->matched = matched;
    return field;
}

struct RowTwins {
    VEC(RowField *) fields; /* some may have been decided or undone since */
};

static void add_twin(Typer *typer, RowField *field, RowField *twin)
{
    if (field->twins == NULL) {
        TRAIL(typer, *field);
        field->twins = TYPER_NEW(typer, struct RowTwins);
        vec_push(typer->arena, &field->twins->fields, field);
    }
    twin->twins = field->twins;
    vec_push(typer->arena, &field->twins->fields, twin);
}

RowField *row_field_copy(Typer *typer, RowField *field, Types conjuncts, bool is_shared)
{
    bool is_same = is_shared;
    for (uint32_t i = 0; is_same && i < conjuncts.count; i++)
        is_same = type_repr(conjuncts.items[i]) == type_repr(field->conjuncts.items[i]);
    if (is_same)
        return field;
    RowField *copy = row_field_either(typer, field->constant, conjuncts, field->matched);
    if (is_shared)
        add_twin(typer, field, copy);
    return copy;
}

/* What `twin` becomes when `from` becomes `to`. It keeps its own types. */
static RowField *twin_outcome(Typer *typer, const RowField *twin, const RowField *from,
                              RowField *to)
{
    if (to->kind != ROW_FIELD_EITHER)
        return to->argument != NULL ? row_field_present(typer, twin->conjuncts.items[0]) : to;
    Types conjuncts = { twin->conjuncts.items, twin->conjuncts.count, twin->conjuncts.count };
    for (uint32_t i = 0; i < to->conjuncts.count; i++)
        if (!types_contain(from->conjuncts, to->conjuncts.items[i]))
            vec_push(typer->arena, &conjuncts, to->conjuncts.items[i]);
    RowField *outcome = row_field_either(typer, to->constant, conjuncts, to->matched);
    add_twin(typer, to, outcome);
    return outcome;
}

static void link_field(Typer *typer, RowField *from, RowField *to)
{
    TRAIL(typer, *from);
    from->kind = ROW_FIELD_LINK;
    from->link = to;
}

void row_field_link(Typer *typer, RowField *from, RowField *to)
{
    link_field(typer, from, to);
    const struct RowTwins *twins = from->twins;
    for (uint32_t i = 0; twins != NULL && twins != to->twins && i < twins->fields.count; i++) {
        RowField *twin = twins->fields.items[i];
        if (twin->kind == ROW_FIELD_EITHER && twin->twins == twins)
            link_field(typer, twin, twin_outcome(typer, twin, from, to));
    }
}

int32_t tag_hash(const Symbol *name)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < name->length; i++)
        hash = hash * 223 + (unsigned char)name->text[i];
    hash &= 0x7fffffff;
    return hash > 0x3fffffff ? (int32_t)((int64_t)hash - 0x80000000) : (int32_t)hash;
}

static Type *first_field(Type *object)
{
    object = type_repr(object);
    return object->kind == TYPE_OBJECT ? type_repr(object->object.fields) : object;
}

static int compare_methods(const void *a, const void *b)
{
    return symbol_compare(((const Method *)a)->name, ((const Method *)b)->name);
}

Methods object_methods(Typer *typer, Type *object)
{
    Methods all = { .rest = first_field(object) };
    for (; all.rest->kind == TYPE_FIELD; all.rest = type_repr(all.rest->field.rest)) {
        Type *field = all.rest;
        Method method = { field->field.name, field->field.presence, field->field.type };
        vec_push(typer->arena, &all.methods, method);
    }
    if (all.methods.count > 1)
        qsort(all.methods.items, all.methods.count, sizeof(Method), compare_methods);
    return all;
}

Type *object_row(Type *object)
{
    Type *rest = first_field(object);
    while (rest->kind == TYPE_FIELD)
        rest = type_repr(rest->field.rest);
    return rest;
}

bool object_is_open(Type *object)
{
    return object_row(object)->kind != TYPE_NIL;
}

Type *type_proxy(Typer *typer, Type *type)
{
    type = type_repr(type);
    if (type->kind == TYPE_VARIANT && !row_is_static(row_repr(typer, type)))
        return row_more(row_repr(typer, type));
    return type->kind == TYPE_OBJECT && object_is_open(type) ? object_row(type) : type;
}
