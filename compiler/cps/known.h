/* What holds at a point of a body being built: the value of expressions already computed,
 * stored or tested. An entry counts only where the continuation that made it dominates, and
 * a read of memory only until something that may overwrite it has been written. */
#ifndef INLAY_KNOWN_H
#define INLAY_KNOWN_H
#include "compiler/cps/unit.h"

enum { KNOWN_FIELD_CLASSES = 6, KNOWN_ELEMENTS = KNOWN_FIELD_CLASSES, KNOWN_BYTES, KNOWN_CLASSES };

typedef struct {
    uint32_t now;
    uint32_t overwritten[KNOWN_CLASSES];
} KnownClock;

/* A zeroed table with its arena set is empty. */
typedef struct {
    Arena *arena;
    Map entries;
    KnownClock clock;
} Known;

/* An operation on at most two operands. */
typedef struct {
    Op op;
    Kind kind;
    int64_t imm;
    const Atom *a, *b;
} Expression;

Atom *known_find(const Known *known, const Cont *at, const Expression *expression);
void known_add(Known *known, const Cont *at, const Expression *expression, Atom *value);

/* Forgets what `let` may overwrite, and learns what it stores. */
void known_write(Known *known, const Cont *at, const Let *let);
void known_forget_memory(Known *known);

/* Learns, with its consequences, that `var` is `constant` in `at`. */
void known_assume(Known *known, Unit *unit, const Cont *at, Atom *var, Atom *constant);
/* The constant that `atom` was assumed to be, or else `atom`. */
Atom *known_resolve(const Known *known, const Cont *at, Atom *atom);

#endif
