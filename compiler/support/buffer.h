/* A growable run of bytes on the C heap, for text and binary output alike. A zeroed
 * Buffer is empty; its owner frees it. Exhaustion ends the process. */
#ifndef INLAY_BUFFER_H
#define INLAY_BUFFER_H
#include "compiler/support/base.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

/* Makes room for `extra` more bytes. */
void buffer_reserve(Buffer *buffer, size_t extra);

/* Where up to `extra` bytes may be written. The caller then adds what it wrote to the length. */
static inline char *buffer_room(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length < extra)
        buffer_reserve(buffer, extra);
    return buffer->data + buffer->length;
}

static inline void buffer_add_char(Buffer *buffer, char c)
{
    if (buffer->length == buffer->capacity)
        buffer_reserve(buffer, 1);
    buffer->data[buffer->length++] = c;
}

static inline void buffer_add(Buffer *buffer, const void *data, size_t length)
{
    if (length == 0)
        return;
    memcpy(buffer_room(buffer, length), data, length);
    buffer->length += length;
}

static inline void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

/* In decimal, much faster than buffer_format. */
void buffer_add_int(Buffer *buffer, int64_t number);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments);

/* The contents, NUL-terminated; valid until the next change. */
const char *buffer_text(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
