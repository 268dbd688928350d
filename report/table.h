/* A table that fits the terminal. Columns with nothing to show are left out; when room is
 * short the widest text is cut, and then the optional columns go, the last first. */
#ifndef INLAY_TABLE_H
#define INLAY_TABLE_H
#include "compiler/support/vec.h"
#include "report/terminal.h"

enum { MAX_COLUMNS = 12 };

typedef struct {
    const char *title; /* NULL in every column for a table with no heading */
    bool is_number;
    bool is_optional;
    bool is_whole; /* never cut */
    bool is_path;  /* it loses its start, not its end */
} Column;

typedef struct {
    Style style;
    const char *text; /* "" and "-" are nothing to show */
} Cell;

typedef struct {
    Arena *arena;
    const Column *columns;
    uint32_t column_count;
    uint32_t indent;
    VEC(Cell) cells; /* row by row */
} Table;

#define TABLE_OF(arena, columns, indent) \
    ((Table){ arena, columns, COUNT_OF(columns), indent, { 0 } })

void table_add(Table *table, Style style, const char *text);
void table_print(const Table *table, Terminal *terminal);

#endif
