/* Two texts of IR, aligned line by line and word by word. Lines that differ only in their
 * indentation, or by a renumbering of fresh names and labels, count as equal. */
#ifndef INLAY_IR_DIFF_H
#define INLAY_IR_DIFF_H
#include "analyzer/model.h"

typedef enum { ROW_SAME, ROW_REMOVED, ROW_ADDED, ROW_CHANGED } RowKind;

typedef struct {
    uint32_t start, length; /* in bytes of the line */
} WordSpan;

typedef struct {
    uint32_t number; /* from 1; 0 on the side that lacks the line */
    Bytes text;
    VEC(WordSpan) changed; /* in a ROW_CHANGED */
    Bytes origin;          /* the function whose inlined body it is in, or empty */
} IrLine;

typedef struct {
    RowKind kind;
    IrLine left, right;
} IrRow;

/* Rows [first, end): a run of changes with its context. */
typedef struct {
    uint32_t first, end;
} IrHunk;

typedef struct {
    VEC(IrRow) rows; /* both texts in full */
    VEC(IrHunk) hunks;
} IrDiff;

IrDiff ir_diff(Arena *arena, Bytes left, Bytes right, uint32_t context);

/* A line of a unified diff, whose sign is ' ', '-' or '+'. */
typedef struct {
    char sign;
    const IrLine *line;
} UnifiedLine;

typedef VEC(UnifiedLine) UnifiedLines;

/* In each run of changes, the old lines come before the new. */
UnifiedLines ir_unify(Arena *arena, const IrDiff *diff, IrHunk rows);

/* The stage with this name, or NULL. With no name, the last one before assembly. */
const Stage *function_stage(Function *function, const char *name);

#endif
