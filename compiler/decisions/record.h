/* Appends one-line JSON objects to a Buffer. Logging has a tight time budget, so no tree
 * is built. Keys need no escaping. Text may hold any bytes: NUL and whatever is not UTF-8
 * become the four characters \xNN. */
#ifndef INLAY_RECORD_H
#define INLAY_RECORD_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"
#include "compiler/support/symbol.h"

/* Keys are literals, so inlining turns each into a few stores. */
#define RECORD_FIELD static inline __attribute__((always_inline)) void

/* The values alone, for the functions below. */
void record_put_number(Buffer *out, double value);
void record_put_hash(Buffer *out, uint64_t hash);
void record_put_bytes(Buffer *out, Bytes text);

/* Starts a field of the open object or, with no `key`, an item of the open array. */
RECORD_FIELD record_key(Buffer *out, const char *key)
{
    size_t length = key != NULL ? strlen(key) : 0;
    char *next = buffer_room(out, length + sizeof ",\"\":");
    if (next[-1] != '{' && next[-1] != '[')
        *next++ = ',';
    if (key != NULL) {
        *next++ = '"';
        next = mempcpy(next, key, length);
        next = mempcpy(next, "\":", 2);
    }
    out->length = (size_t)(next - out->data);
}

RECORD_FIELD record_int(Buffer *out, const char *key, int64_t value)
{
    record_key(out, key);
    buffer_add_int(out, value);
}

RECORD_FIELD record_number(Buffer *out, const char *key, double value)
{
    record_key(out, key);
    record_put_number(out, value);
}

RECORD_FIELD record_hash(Buffer *out, const char *key, uint64_t hash)
{
    record_key(out, key);
    record_put_hash(out, hash);
}

RECORD_FIELD record_bytes(Buffer *out, const char *key, Bytes text)
{
    record_key(out, key);
    record_put_bytes(out, text);
}

/* The next three add nothing when there is no value, or a false one. */
RECORD_FIELD record_text(Buffer *out, const char *key, const char *text)
{
    if (text != NULL)
        record_bytes(out, key, (Bytes){ text, strlen(text) });
}

RECORD_FIELD record_symbol(Buffer *out, const char *key, const Symbol *symbol)
{
    if (symbol != NULL)
        record_bytes(out, key, (Bytes){ symbol->text, symbol->length });
}

RECORD_FIELD record_flag(Buffer *out, const char *key, bool value)
{
    if (value) {
        record_key(out, key);
        buffer_add_text(out, "true");
    }
}

/* `bracket` is '[' or '{'. The caller appends its match. */
RECORD_FIELD record_open(Buffer *out, const char *key, char bracket)
{
    record_key(out, key);
    buffer_add_char(out, bracket);
}

void record_begin(Buffer *out, const char *type);
void record_end(Buffer *out);

#endif
