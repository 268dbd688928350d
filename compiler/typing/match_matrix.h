/* Matrices of patterns, for match_check.h's analyses. Rows share their tails, so taking a
 * column apart costs only what it adds. Everything lives in the given arena. */
#ifndef INLAY_MATCH_MATRIX_H
#define INLAY_MATCH_MATRIX_H
#include "compiler/typing/pattern_head.h"
#include "compiler/typing/typer.h"

/* A row from one column on. NULL is the row with no columns. */
typedef struct MatrixRow {
    TypedPattern *pattern; /* stripped: NULL is a wildcard */
    const struct MatrixRow *rest;
    bool is_total; /* it and all the rest are wildcards */
} MatrixRow;

typedef VEC(const MatrixRow *) Matrix;

const MatrixRow *matrix_push(Arena *arena, TypedPattern *pattern, const MatrixRow *rest);
/* Pushes the arguments of `head`, or as many wildcards when `pattern` is NULL. */
const MatrixRow *matrix_push_arguments(Arena *arena, const TypedPattern *head,
                                       const TypedPattern *pattern, const MatrixRow *rest);
bool matrix_has_total_row(Matrix matrix);

typedef struct {
    TypedPattern *head;
    Matrix rows; /* those with this head, whose arguments take its place */
} ColumnGroup;

/* A matrix split on its first column. */
typedef struct {
    VEC(ColumnGroup *) groups; /* in order of appearance */
    Map by_key;
    Matrix others; /* the rows that begin with a wildcard, without it */
    bool is_incoherent;
} Column;

Column column_split(Arena *arena, Matrix matrix);
/* The rows that accept the values built by `head`. */
Matrix column_specialise(Arena *arena, const Column *column, const TypedPattern *head);
/* The row of a variant pattern's type. */
const Row *column_row(Typer *typer, const Column *column);
/* Whether the heads of a column that has some cover their type. With `closing`, as they would
 * if an open variant row were closed on the tags that are matched. */
bool column_is_complete(Typer *typer, const Column *column, bool closing);
/* Heads, with wildcards for arguments, for the values that an incomplete column leaves out:
 * all tags, the first `most` constructors, or else one example. */
TypedPatterns column_missing(Typer *typer, Arena *arena, const Column *column, uint32_t most);
/* A copy of `head` with wildcards for all its arguments. */
TypedPattern *head_blank(Arena *arena, const TypedPattern *head);
/* Where a blank head keeps an argument. */
TypedPattern **head_slot(TypedPattern *blank, uint32_t index);
TypedPattern *pattern_wildcard(Arena *arena);

#endif
