/* Bound names. Each binding makes one Ident, so compare with ==. They live in the
 * typer's arena. Stamps are dense and deterministic, from 1. */
#ifndef INLAY_IDENT_H
#define INLAY_IDENT_H
#include "compiler/support/symbol.h"

typedef struct Typer Typer;

typedef enum {
    IDENT_LOCAL,  /* bound in this unit, or inside a loaded signature */
    IDENT_UNIT,   /* a compilation unit; the environment makes one for each name */
    IDENT_PREDEF, /* int, Not_found and the like */
} IdentKind;

/* A type may mention a path only at levels no lower than the path's scope. */
enum { LOWEST_LEVEL = 0, GENERIC_LEVEL = 100000000 };

typedef struct {
    const Symbol *name;
    IdentKind kind;
    uint32_t stamp;
    int32_t scope;
    struct Path *path; /* the path that is just this name */
} Ident;

Ident *ident_new(Typer *typer, IdentKind kind, const Symbol *name, int32_t scope);
/* For values and bound names of signatures, whose scope does not matter. */
Ident *ident_local(Typer *typer, const Symbol *name);

#endif
