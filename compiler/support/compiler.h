/* The context of one compilation unit, which every pass receives. It owns the
 * arenas, so leaving by diag_fail leaks nothing. */
#ifndef INLAY_COMPILER_H
#define INLAY_COMPILER_H
#include "compiler/support/diag.h"
#include "compiler/support/options.h"

typedef struct {
    const Options *options;
    SymbolTable *symbols;
    Diag diag;
    const Symbol *unit_name;   /* "Main", "Stdlib__List"; "Graph.Path" under -for-pack Graph */
    const Symbol *module_name; /* what sources call it: the same, but for the pack */

    Arena arena;       /* lives as long as the compilation: sites, decisions, the IR */
    Arena front_arena; /* syntax, types and Lambda; released after closure conversion */
    Arena scratch;     /* a pass marks it on entry and rewinds it on exit */
} Compiler;

#endif
