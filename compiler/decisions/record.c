#include "compiler/decisions/record.h"

#include "compiler/decisions/log_format.h"
#include "compiler/support/printable.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ESCAPE = 6 };

static inline char *room_for(Buffer *out, size_t length)
{
    if (out->capacity - out->length < length)
        buffer_reserve(out, length);
    return out->data + out->length;
}

static inline void add_key(Buffer *out, const char *key)
{
    size_t length = key != NULL ? strlen(key) : 0;
    char *next = room_for(out, length + sizeof ",\"\":");
    if (next[-1] != '{' && next[-1] != '[')
        *next++ = ',';
    if (key != NULL) {
        *next++ = '"';
        next = mempcpy(next, key, length);
        *next++ = '"';
        *next++ = ':';
    }
    out->length = (size_t)(next - out->data);
}

static char *put_hex(char *next, uint64_t value, int digits)
{
    while (digits-- > 0)
        *next++ = "0123456789abcdef"[value >> 4 * digits & 15];
    return next;
}

void record_begin(Buffer *out, const char *type)
{
    buffer_add_char(out, '{');
    record_text(out, "type", type);
}

void record_end(Buffer *out)
{
    buffer_add(out, "}\n", 2);
}

void record_open(Buffer *out, const char *key, char bracket)
{
    add_key(out, key);
    buffer_add_char(out, bracket);
}

void record_int(Buffer *out, const char *key, int64_t value)
{
    add_key(out, key);
    buffer_add_int(out, value);
}

void record_number(Buffer *out, const char *key, double value)
{
    add_key(out, key);
    if (!isfinite(value))
        buffer_add_text(out, value < 0 ? "-1e308" : "1e308");
    else if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        buffer_add_int(out, (int64_t)value);
    else
        buffer_format(out, "%.12g", value);
}

static void record_bool(Buffer *out, const char *key, bool value)
{
    add_key(out, key);
    buffer_add_text(out, value ? "true" : "false");
}

void record_flag(Buffer *out, const char *key, bool value)
{
    if (value)
        record_bool(out, key, true);
}

void record_hash(Buffer *out, const char *key, uint64_t hash)
{
    record_open(out, key, '"');
    char digits[HASH_DIGITS];
    put_hex(digits, hash, HASH_DIGITS);
    buffer_add(out, digits, HASH_DIGITS);
    buffer_add_char(out, '"');
}

static char *put_escape(char *next, unsigned char byte)
{
    *next++ = '\\';
    if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
        *next++ = (char)(byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
        return next;
    }
    return put_hex(stpcpy(next, byte == 0 || byte >= 0x80 ? "\\x" : "u00"), byte, 2);
}

/* How many of the eight bytes of `word`, from the first, are ASCII that stands for itself. */
static size_t plain_length(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t special =
        word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    special &= ones * 0x80;
    return special == 0 ? sizeof word : (size_t)__builtin_ctzll(special) / 8;
}

void record_bytes(Buffer *out, const char *key, Bytes text)
{
    record_open(out, key, '"');
    char *next = room_for(out, text.length * LONGEST_ESCAPE + 1);
    for (size_t i = 0; i < text.length;) {
        uint64_t word = (unsigned char)text.data[i];
        if (text.length - i >= sizeof word) {
            memcpy(&word, text.data + i, sizeof word);
            memcpy(next, &word, sizeof word);
        } else {
            *next = text.data[i];
        }
        size_t plain = plain_length(word);
        if (plain == 0 && (word & 0x80)) {
            plain = utf8_character_length(text.data + i, text.length - i);
            memcpy(next, text.data + i, plain);
        }
        next = plain > 0 ? next + plain : put_escape(next, (unsigned char)word);
        i += plain > 0 ? plain : 1;
    }
    *next++ = '"';
    out->length = (size_t)(next - out->data);
}

void record_text(Buffer *out, const char *key, const char *text)
{
    if (text != NULL)
        record_bytes(out, key, (Bytes){ text, strlen(text) });
}

void record_symbol(Buffer *out, const char *key, const Symbol *symbol)
{
    if (symbol != NULL)
        record_bytes(out, key, (Bytes){ symbol->text, symbol->length });
}
