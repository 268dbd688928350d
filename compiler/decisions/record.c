#include "compiler/decisions/record.h"

#include "compiler/decisions/log_format.h"
#include "compiler/support/printable.h"

#include <math.h>
#include <string.h>

static void add_key(Buffer *out, const char *key)
{
    char previous = out->data[out->length - 1];
    if (previous != '{' && previous != '[')
        buffer_add_char(out, ',');
    if (key == NULL)
        return;
    buffer_add_char(out, '"');
    buffer_add_text(out, key);
    buffer_add_char(out, '"');
    buffer_add_char(out, ':');
}

static void add_hex(Buffer *out, uint64_t value, int digits)
{
    while (digits-- > 0)
        buffer_add_char(out, "0123456789abcdef"[value >> 4 * digits & 15]);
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

void record_bool(Buffer *out, const char *key, bool value)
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
    add_hex(out, hash, HASH_DIGITS);
    buffer_add_char(out, '"');
}

static void add_escape(Buffer *out, unsigned char byte)
{
    buffer_add_char(out, '\\');
    if (byte == '"' || byte == '\\') {
        buffer_add_char(out, (char)byte);
    } else if (byte == '\n' || byte == '\t') {
        buffer_add_char(out, byte == '\n' ? 'n' : 't');
    } else {
        buffer_add_text(out, byte == 0 || byte >= 0x80 ? "\\x" : "u00");
        add_hex(out, byte, 2);
    }
}

void record_bytes(Buffer *out, const char *key, Bytes text)
{
    record_open(out, key, '"');
    size_t copied = 0;
    for (size_t i = 0; i < text.length;) {
        unsigned char byte = (unsigned char)text.data[i];
        size_t plain = byte >= 0x80 ? utf8_character_length(text.data + i, text.length - i)
                                    : byte >= ' ' && byte != '"' && byte != '\\';
        if (plain == 0) {
            buffer_add(out, text.data + copied, i - copied);
            add_escape(out, byte);
            copied = ++i;
        }
        i += plain;
    }
    if (copied < text.length)
        buffer_add(out, text.data + copied, text.length - copied);
    buffer_add_char(out, '"');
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
