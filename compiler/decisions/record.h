/* Appends one-line JSON objects to a Buffer. Logging has a tight time budget, so no tree
 * is built. Keys need no escaping. Text may hold any bytes: NUL and whatever is not UTF-8
 * become the four characters \xNN. */
#ifndef INLAY_RECORD_H
#define INLAY_RECORD_H
#include "compiler/support/buffer.h"
#include "compiler/support/file.h"
#include "compiler/support/symbol.h"

void record_begin(Buffer *out, const char *type);
void record_end(Buffer *out);

/* Each of these adds a field to the open object or, with no `key`, an item to the open array. */
void record_int(Buffer *out, const char *key, int64_t value);
void record_number(Buffer *out, const char *key, double value);
void record_hash(Buffer *out, const char *key, uint64_t hash);
void record_bytes(Buffer *out, const char *key, Bytes text);
/* These add nothing when there is no value, or a false one. */
void record_text(Buffer *out, const char *key, const char *text);
void record_symbol(Buffer *out, const char *key, const Symbol *symbol);
void record_flag(Buffer *out, const char *key, bool value);

/* `bracket` is '[' or '{'. The caller appends its match. */
void record_open(Buffer *out, const char *key, char bracket);

#endif
