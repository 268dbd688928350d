#include "compiler/typing/match_matrix.h"

#include "compiler/typing/scheme.h"

#include <string.h>

const MatrixRow *matrix_push(Arena *arena, TypedPattern *pattern, const MatrixRow *rest)
{
    MatrixRow *row = ARENA_NEW(arena, MatrixRow);
    row->pattern = head_strip(pattern);
    row->rest = rest;
    row->is_total = row->pattern == NULL && (rest == NULL || rest->is_total);
    return row;
}

const MatrixRow *matrix_push_arguments(Arena *arena, const TypedPattern *head,
                                       const TypedPattern *pattern, const MatrixRow *rest)
{
    for (uint32_t i = head_arity(head); i-- > 0;)
        rest = matrix_push(arena, pattern != NULL ? head_argument(pattern, i) : NULL, rest);
    return rest;
}

bool matrix_has_total_row(Matrix matrix)
{
    for (uint32_t i = 0; i < matrix.count; i++)
        if (matrix.items[i] == NULL || matrix.items[i]->is_total)
            return true;
    return false;
}

/* Neighbouring alternatives that lead to the same row add it once. */
static void matrix_add(Arena *arena, Matrix *matrix, const MatrixRow *row)
{
    if (matrix->count == 0 || vec_last(matrix) != row)
        vec_push(arena, matrix, row);
}

static void column_add(Arena *arena, Column *column, TypedPattern *head, const MatrixRow *rest)
{
    for (; head != NULL && head->kind == TYPED_PATTERN_OR; head = head_strip(head->either.right))
        column_add(arena, column, head_strip(head->either.left), rest);
    if (head == NULL) {
        matrix_add(arena, &column->others, rest);
        return;
    }
    if (column->groups.count > 0 && !heads_are_coherent(column->groups.items[0]->head, head))
        column->is_incoherent = true;
    ColumnGroup **group = (ColumnGroup **)map_slot(arena, &column->by_key, head_key(head));
    if (*group == NULL) {
        *group = ARENA_NEW(arena, ColumnGroup);
        (*group)->head = head;
        vec_push(arena, &column->groups, *group);
    }
    matrix_add(arena, &(*group)->rows, matrix_push_arguments(arena, head, head, rest));
}

Column column_split(Arena *arena, Matrix matrix)
{
    Column column = { 0 };
    for (uint32_t i = 0; i < matrix.count; i++)
        column_add(arena, &column, matrix.items[i]->pattern, matrix.items[i]->rest);
    return column;
}

Matrix column_specialise(Arena *arena, const Column *column, const TypedPattern *head)
{
    const ColumnGroup *group = map_get(&column->by_key, head_key(head));
    Matrix matrix = group != NULL ? group->rows : (Matrix){ 0 };
    matrix.capacity = matrix.count;
    for (uint32_t i = 0; i < column->others.count; i++)
        vec_push(arena, &matrix, matrix_push_arguments(arena, head, NULL, column->others.items[i]));
    return matrix;
}

const Row *column_row(Typer *typer, const Column *column)
{
    const TypedPattern *head = column->groups.items[0]->head;
    return row_repr(typer, type_reveal_head(typer, head->env, head->type));
}

static bool column_has(const Column *column, const TypedPattern *head)
{
    return map_get(&column->by_key, head_key(head)) != NULL;
}

static bool column_has_tag(const Column *column, const Symbol *tag)
{
    TypedPattern bare = { .kind = TYPED_PATTERN_VARIANT, .variant = { tag, NULL } };
    TypedPattern applied = { .kind = TYPED_PATTERN_VARIANT, .variant = { tag, &bare } };
    return column_has(column, &bare) || column_has(column, &applied);
}

static bool tags_are_complete(const Column *column, const Row *row, bool closing)
{
    closing = closing && !row_is_fixed(row);
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        bool is_dropped = closing && field->kind == ROW_FIELD_EITHER && !field->matched;
        if (field->kind != ROW_FIELD_ABSENT && !is_dropped &&
            !column_has_tag(column, row->entries.items[i].tag))
            return false;
    }
    return closing || row->closed;
}

bool column_is_complete(Typer *typer, const Column *column, bool closing)
{
    const TypedPattern *head = column->groups.items[0]->head;
    if (head->kind == TYPED_PATTERN_CONSTANT)
        return head->constant.kind == AST_CONSTANT_CHAR && column->groups.count == 256;
    if (head->kind == TYPED_PATTERN_VARIANT)
        return tags_are_complete(column, column_row(typer, column), closing);
    if (head->kind != TYPED_PATTERN_CONSTRUCT)
        return head->kind != TYPED_PATTERN_ARRAY;
    const TypeDecl *owner = head->construct.constructor->owner;
    return owner != NULL && column->groups.count == owner->constructors.count;
}

TypedPattern *pattern_wildcard(Arena *arena)
{
    TypedPattern *pattern = ARENA_NEW(arena, TypedPattern);
    pattern->kind = TYPED_PATTERN_ANY;
    return pattern;
}

TypedPattern **head_slot(TypedPattern *blank, uint32_t index)
{
    if (blank->kind == TYPED_PATTERN_CONSTRUCT)
        return &blank->construct.arguments.items[index];
    if (blank->kind == TYPED_PATTERN_VARIANT)
        return &blank->variant.argument;
    if (blank->kind == TYPED_PATTERN_RECORD)
        return &blank->fields.items[index].pattern;
    return blank->kind == TYPED_PATTERN_LAZY ? &blank->inner : &blank->items.items[index];
}

TypedPattern *head_blank(Arena *arena, const TypedPattern *head)
{
    TypedPattern *blank = arena_copy(arena, head, sizeof *head);
    uint32_t arity = head_arity(head);
    if (head->kind == TYPED_PATTERN_CONSTRUCT) {
        blank->construct.arguments.items = ARENA_ARRAY(arena, TypedPattern *, arity);
    } else if (head->kind == TYPED_PATTERN_TUPLE || head->kind == TYPED_PATTERN_ARRAY) {
        blank->items.items = ARENA_ARRAY(arena, TypedPattern *, arity);
    } else if (head->kind == TYPED_PATTERN_RECORD) {
        blank->fields.items = ARENA_ARRAY(arena, TypedPatternField, arity);
        blank->fields.count = arity;
        for (uint32_t i = 0; i < arity; i++)
            blank->fields.items[i].label = head->fields.items[0].label->owner->labels.items[i];
    }
    for (uint32_t i = 0; i < arity; i++)
        *head_slot(blank, i) = pattern_wildcard(arena);
    return blank;
}

static TypedPatterns missing_constructors(Arena *arena, const Column *column, TypedPattern head,
                                          uint32_t most)
{
    TypedPatterns missing = { 0 };
    const TypeDecl *owner = head.construct.constructor->owner;
    if (owner == NULL) {
        vec_push(arena, &missing, pattern_wildcard(arena));
        return missing;
    }
    for (uint32_t i = 0; i < owner->constructors.count && missing.count < most; i++) {
        head.construct.constructor = owner->constructors.items[i];
        head.construct.arguments.count = head.construct.constructor->arguments.count;
        if (!column_has(column, &head))
            vec_push(arena, &missing, head_blank(arena, &head));
    }
    return missing;
}

static TypedPatterns missing_tags(Typer *typer, Arena *arena, const Column *column,
                                  TypedPattern head)
{
    TypedPatterns missing = { 0 };
    const Row *row = column_row(typer, column);
    for (uint32_t i = 0; i < row->entries.count; i++) {
        const RowField *field = row_field_repr(row->entries.items[i].field);
        head.variant.tag = row->entries.items[i].tag;
        if (field->kind == ROW_FIELD_ABSENT || column_has_tag(column, head.variant.tag))
            continue;
        bool is_bare = field->kind == ROW_FIELD_PRESENT ? field->argument == NULL : field->constant;
        head.variant.argument = is_bare ? NULL : pattern_wildcard(arena);
        vec_push(arena, &missing, head_blank(arena, &head));
    }
    if (!row->closed)
        vec_push(arena, &missing, pattern_wildcard(arena));
    return missing;
}

/* Makes `head` the `n`th example of its type. */
static void set_example(Typer *typer, TypedPattern *head, uint32_t n)
{
    if (head->kind == TYPED_PATTERN_ARRAY)
        head->items.count = n;
    else if (head->constant.kind == AST_CONSTANT_STRING)
        head->constant.string =
            n == 0 ? symbol_of(typer->symbols, "") : symbol_format(typer->symbols, "*%u", n);
    else if (head->constant.kind == AST_CONSTANT_FLOAT)
        head->constant.real = n;
    else
        head->constant.integer = head->constant.kind == AST_CONSTANT_CHAR ? ('a' + n) % 256 : n;
}

TypedPatterns column_missing(Typer *typer, Arena *arena, const Column *column, uint32_t most)
{
    TypedPattern head = *column->groups.items[0]->head;
    if (head.kind == TYPED_PATTERN_CONSTRUCT)
        return missing_constructors(arena, column, head, most);
    if (head.kind == TYPED_PATTERN_VARIANT)
        return missing_tags(typer, arena, column, head);
    for (uint32_t n = 0; column_has(column, &head); n++)
        set_example(typer, &head, n);
    TypedPatterns missing = { 0 };
    vec_push(arena, &missing, head_blank(arena, &head));
    return missing;
}
