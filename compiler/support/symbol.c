#include "compiler/support/symbol.h"

#include "compiler/support/arena.h"
#include "compiler/support/buffer.h"
#include "compiler/support/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 2048 };

struct SymbolTable {
    Arena arena;
    Buffer formatted;
    const Symbol **slots; /* open addressing, at most half full */
    uint32_t count, capacity;
};

static void resize(SymbolTable *table, uint32_t capacity)
{
    const Symbol **slots = checked_memory(calloc(capacity, sizeof *slots));
    for (uint32_t i = 0; i < table->capacity; i++) {
        const Symbol *symbol = table->slots[i];
        if (symbol == NULL)
            continue;
        uint32_t index = symbol->hash & (capacity - 1);
        while (slots[index] != NULL)
            index = (index + 1) & (capacity - 1);
        slots[index] = symbol;
    }
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
}

SymbolTable *symbol_table_new(void)
{
    SymbolTable *table = checked_memory(calloc(1, sizeof *table));
    resize(table, FIRST_CAPACITY);
    return table;
}

void symbol_table_free(SymbolTable *table)
{
    arena_release(&table->arena);
    buffer_free(&table->formatted);
    free(table->slots);
    free(table);
}

const Symbol *symbol_intern(SymbolTable *table, const char *text, size_t length)
{
    if (length == 0)
        text = ""; /* an empty Buffer has no data */
    uint64_t hash = hash_bytes(0, text, length);
    uint32_t mask = table->capacity - 1, index = hash & mask;
    for (; table->slots[index] != NULL; index = (index + 1) & mask) {
        const Symbol *symbol = table->slots[index];
        if (symbol->hash == hash && symbol->length == length &&
            memcmp(symbol->text, text, length) == 0)
            return symbol;
    }
    CHECK(length < UINT32_MAX);
    Symbol *symbol = arena_alloc(&table->arena, sizeof(Symbol) + length + 1);
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    symbol->id = table->count++;
    memcpy(symbol->text, text, length);
    table->slots[index] = symbol;
    if (table->count > table->capacity / 2)
        resize(table, table->capacity * 4);
    return symbol;
}

const Symbol *symbol_of(SymbolTable *table, const char *text)
{
    return symbol_intern(table, text, strlen(text));
}

const Symbol *symbol_format(SymbolTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table->formatted.length = 0;
    buffer_vformat(&table->formatted, format, arguments);
    va_end(arguments);
    return symbol_intern(table, table->formatted.data, table->formatted.length);
}

bool symbol_is_within(const Symbol *name, const Symbol *outer)
{
    return name->length > outer->length && name->text[outer->length] == '.' &&
           memcmp(name->text, outer->text, outer->length) == 0;
}

bool symbol_is(const Symbol *symbol, const char *text)
{
    return symbol->text[0] == text[0] && strcmp(symbol->text, text) == 0 &&
           symbol->length == strlen(text);
}

int symbol_compare(const Symbol *a, const Symbol *b)
{
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
}
