/* Interned byte strings. Within one table, equal text yields the same pointer, so
 * compare with ==. Symbols copy their text and live as long as the table. Only
 * memory exhaustion fails. Addresses vary between runs: never order output by them. */
#ifndef INLAY_SYMBOL_H
#define INLAY_SYMBOL_H
#include "compiler/support/base.h"

typedef struct {
    uint64_t hash; /* of the text */
    uint32_t length;
    uint32_t id; /* dense, from 0, in order of interning */
    char text[]; /* NUL-terminated; may also hold NULs */
} Symbol;

typedef struct SymbolTable SymbolTable;

SymbolTable *symbol_table_new(void);
void symbol_table_free(SymbolTable *table);

const Symbol *symbol_intern(SymbolTable *table, const char *text, size_t length);
const Symbol *symbol_of(SymbolTable *table, const char *text);
const Symbol *symbol_format(SymbolTable *table, const char *format, ...) PRINTF_LIKE(2, 3);

bool symbol_is(const Symbol *symbol, const char *text);
/* Whether `name` is `outer`, then a dot and whatever follows. */
bool symbol_is_within(const Symbol *name, const Symbol *outer);
/* Byte order, as OCaml compares strings. */
int symbol_compare(const Symbol *a, const Symbol *b);

#endif
