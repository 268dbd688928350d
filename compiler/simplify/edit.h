/* Finding a variable's uses, and writing lets into the middle of a body. Nothing folds here:
 * the next rewrite does that. */
#ifndef INLAY_EDIT_H
#define INLAY_EDIT_H
#include "compiler/cps/unit.h"

typedef struct Use {
    Cont *cont;
    Let *let; /* NULL in the exit */
    uint32_t operand;
    struct Use *next;
} Use;

/* By variable id; each list runs from the last use to the first. */
typedef struct {
    Use **first;
    Cont **home; /* where the variable is bound; NULL for the function's own */
} Uses;

Uses uses_find(Arena *arena, const Body *body);

/* A place between two lets. What is written there takes its `loc` and `origin`. */
typedef struct {
    Unit *unit;
    Arena *arena;
    Body *body;
    Cont *cont;
    Let *previous; /* NULL at the start */
    const Loc *loc;
    const Origin *origin;
} Cursor;

void cursor_move(Cursor *cursor, Cont *cont, Let *previous);
/* The let after the cursor, or NULL before the exit. */
Let *cursor_next(const Cursor *cursor);

/* These write a let and step over it. */
void cursor_insert(Cursor *cursor, Let *let);
Atom *cursor_let(Cursor *cursor, Op op, int64_t imm, Kind kind, Atom *const *args, uint32_t count);
Atom *cursor_new_cell(Cursor *cursor, const Atom *model, Atom *initial);
Atom *cursor_get_cell(Cursor *cursor, Atom *cell);
void cursor_set_cell(Cursor *cursor, Atom *cell, Atom *value);

/* A constant of this kind, for a place whose contents nothing reads. */
Atom *placeholder(Unit *unit, Kind kind);

#endif
