/* Closing variant rows: `function `A -> 0 | `B -> 1` takes [< `A | `B ], because only then is it
 * exhaustive. A row stays open where the cases that do not test it cover what remains. */
#include "compiler/typing/match_check.h"
#include "compiler/typing/match_matrix.h"
#include "compiler/typing/type.h"

typedef struct {
    Typer *typer;
    Arena *arena;
    /* Ends a row that can no longer make the match exhaustive, but whose tags still count. */
    MatrixRow doomed;
} Closer;

static bool is_finished(const Closer *closer, const MatrixRow *row)
{
    return row == NULL || row == &closer->doomed;
}

static const MatrixRow *doom(Closer *closer, const MatrixRow *row)
{
    if (is_finished(closer, row))
        return &closer->doomed;
    return matrix_push(closer->arena, row->pattern, doom(closer, row->rest));
}

/* Whether the rows would be exhaustive once their variants were closed. */
static bool would_cover(Closer *closer, Matrix matrix)
{
    if (matrix_has_total_row(matrix))
        return true;
    if (matrix.count == 0 || is_finished(closer, matrix.items[0]))
        return false;
    Column column = column_split(closer->arena, matrix);
    if (column.is_incoherent)
        return true;
    if (column.groups.count == 0 || !column_is_complete(closer->typer, &column, true))
        return would_cover(closer, column.others);
    for (uint32_t i = 0; i < column.groups.count; i++)
        if (!would_cover(closer,
                         column_specialise(closer->arena, &column, column.groups.items[i]->head)))
            return false;
    return true;
}

static void close_row(Typer *typer, const Row *row)
{
    TypeName name = row->name;
    for (uint32_t i = 0; i < row->entries.count; i++) {
        RowField *field = row_field_repr(row->entries.items[i].field);
        if (field->kind == ROW_FIELD_EITHER && !field->matched) {
            row_field_link(typer, field, typer->absent);
            name = (TypeName){ 0 };
        }
    }
    Type *more = row_more(row);
    if ((row->closed && name.path == row->name.path) || more->kind != TYPE_VAR)
        return;
    Row closed = { .more = type_new(typer, TYPE_VAR, more->level), .closed = true, .name = name };
    Type *rest = type_variant(typer, closed);
    rest->level = more->level;
    type_link(typer, more, rest);
}

static void close_rows(Closer *closer, Matrix matrix)
{
    if (matrix.count == 0 || is_finished(closer, matrix.items[0]) || matrix_has_total_row(matrix))
        return;
    Column column = column_split(closer->arena, matrix);
    if (column.is_incoherent)
        return;
    if (column.groups.count == 0) {
        close_rows(closer, column.others);
        return;
    }
    bool is_complete = column_is_complete(closer->typer, &column, true);
    for (uint32_t i = 0; i < column.groups.count; i++) {
        ColumnGroup *group = column.groups.items[i];
        for (uint32_t j = 0; !is_complete && j < group->rows.count; j++)
            group->rows.items[j] = doom(closer, group->rows.items[j]);
        close_rows(closer, column_specialise(closer->arena, &column, group->head));
    }
    if (column.groups.items[0]->head->kind != TYPED_PATTERN_VARIANT ||
        column_is_complete(closer->typer, &column, false))
        return;
    const Row *row = column_row(closer->typer, &column);
    if (!row_is_fixed(row) && !would_cover(closer, column.others))
        close_row(closer->typer, row);
}

void match_close_variants(Typer *typer, Env *env, TypedPatterns patterns)
{
    (void)env;
    Closer closer = { .typer = typer, .arena = &typer->compiler->scratch };
    ArenaMark mark = arena_mark(closer.arena);
    Matrix matrix = { 0 };
    for (uint32_t i = 0; i < patterns.count; i++)
        vec_push(closer.arena, &matrix, matrix_push(closer.arena, patterns.items[i], NULL));
    close_rows(&closer, matrix);
    arena_rewind(closer.arena, mark);
}
