#include "compiler/support/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_reserve(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length >= extra)
        return;
    size_t capacity = buffer->capacity == 0 ? 256 : buffer->capacity * 2;
    if (capacity < buffer->length + extra)
        capacity = buffer->length + extra;
    buffer->data = checked_memory(realloc(buffer->data, capacity));
    buffer->capacity = capacity;
}

void buffer_add_int(Buffer *buffer, int64_t number)
{
    enum { LONGEST = 20 };
    char *next = buffer_room(buffer, LONGEST);
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    if (number < 0)
        *next++ = '-';
    for (uint64_t limit = 10; limit <= magnitude; limit *= 10)
        next++;
    buffer->length = (size_t)(next + 1 - buffer->data);
    for (; magnitude >= 10; magnitude /= 10)
        *next-- = (char)('0' + magnitude % 10);
    *next = (char)('0' + magnitude);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    buffer_reserve(buffer, 128);
    size_t room = buffer->capacity - buffer->length;
    va_list first_try;
    va_copy(first_try, arguments);
    size_t length = (size_t)vsnprintf(buffer->data + buffer->length, room, format, first_try);
    va_end(first_try);
    if (length >= room) {
        buffer_reserve(buffer, length + 1);
        vsnprintf(buffer->data + buffer->length, length + 1, format, arguments);
    }
    buffer->length += length;
}

const char *buffer_text(Buffer *buffer)
{
    buffer_reserve(buffer, 1);
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){ 0 };
}
