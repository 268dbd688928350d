/* A span of source. Lines count from 1 and columns are bytes from 0, both after
 * line directives. The zeroed Loc is "nowhere". */
#ifndef INLAY_LOC_H
#define INLAY_LOC_H
#include "compiler/support/symbol.h"

typedef struct {
    const Symbol *file;
    uint32_t line, column;
    uint32_t end_line, end_column;
} Loc;

static inline Loc loc_span(Loc first, Loc last)
{
    return (Loc){ first.file, first.line, first.column, last.end_line, last.end_column };
}

#endif
