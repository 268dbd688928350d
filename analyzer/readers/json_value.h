/* One line of JSON as a tree in an arena. Logs are large and a diff has a tight time budget:
 * jansson spends a hash table and many calls of malloc on each record, where this borrows the
 * line's own text. */
#ifndef INLAY_JSON_VALUE_H
#define INLAY_JSON_VALUE_H
#include "compiler/support/file.h"

typedef enum {
    VALUE_NULL,
    VALUE_FALSE,
    VALUE_TRUE,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT
} ValueKind;

typedef struct Value {
    ValueKind kind;
    Bytes key; /* within an object */
    Bytes text;
    double number;
    const struct Value *first, *next; /* its first item or field, and its own successor */
} Value;

/* NULL if `line` is not one JSON object. A line end or a NUL must follow it. */
const Value *value_parse(Arena *arena, Bytes line);

/* Both take NULL, and values of any kind, as empty. */
const Value *value_field(const Value *object, const char *key);
static inline const Value *value_first(const Value *container)
{
    return container ? container->first : NULL;
}

#endif
