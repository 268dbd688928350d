#include "compiler/decisions/record.h"

#include "compiler/decisions/log_format.h"
#include "compiler/support/printable.h"

#include <emmintrin.h>
#include <math.h>

enum { LONGEST_ESCAPE = 6, CHUNK = sizeof(__m128i) };

void record_begin(Buffer *out, const char *type)
{
    buffer_add_char(out, '{');
    record_text(out, "type", type);
}

void record_end(Buffer *out)
{
    buffer_add(out, "}\n", 2);
}

void record_put_number(Buffer *out, double value)
{
    if (!isfinite(value))
        buffer_add_text(out, value < 0 ? "-1e308" : "1e308");
    else if (fabs(value) < 1e15 && value == (double)(int64_t)value)
        buffer_add_int(out, (int64_t)value);
    else
        buffer_format(out, "%.12g", value);
}

static inline char *put_hex(char *next, uint64_t value, int digits)
{
#pragma GCC unroll 16
    for (int i = 1; i <= digits; i++)
        *next++ = "0123456789abcdef"[value >> 4 * (digits - i) & 15];
    return next;
}

void record_put_hash(Buffer *out, uint64_t hash)
{
    char *next = buffer_room(out, HASH_DIGITS + 2);
    *next++ = '"';
    *put_hex(next, hash, HASH_DIGITS) = '"';
    out->length += HASH_DIGITS + 2;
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

/* Copies the next chunk of `text`, and says how much of it is ASCII that stands for itself. */
static inline size_t copy_plain(char *next, const char *text, size_t length)
{
    __m128i chunk = _mm_setzero_si128();
    if (length >= CHUNK)
        memcpy(&chunk, text, CHUNK);
    else
        memcpy(&chunk, text, length);
    memcpy(next, &chunk, CHUNK);
    /* Bytes past ASCII are negative, and the padding is zero: both are below a space. */
    __m128i special = _mm_or_si128(_mm_cmplt_epi8(chunk, _mm_set1_epi8(' ')),
                                   _mm_or_si128(_mm_cmpeq_epi8(chunk, _mm_set1_epi8('"')),
                                                _mm_cmpeq_epi8(chunk, _mm_set1_epi8('\\'))));
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8(special) | 1U << CHUNK);
}

void record_put_bytes(Buffer *out, Bytes text)
{
    char *next = buffer_room(out, text.length * LONGEST_ESCAPE + CHUNK + 2);
    *next++ = '"';
    const char *end = text.length > 0 ? text.data + text.length : text.data;
    for (const char *rest = text.data; rest != end;) {
        size_t plain = copy_plain(next, rest, (size_t)(end - rest));
        next += plain;
        rest += plain;
        if (plain == CHUNK || rest == end)
            continue;
        unsigned char byte = (unsigned char)*rest;
        size_t width = byte >= 0x80 ? utf8_character_length(rest, (size_t)(end - rest)) : 0;
        next = width > 0 ? mempcpy(next, rest, width) : put_escape(next, byte);
        rest += width > 0 ? width : 1;
    }
    *next++ = '"';
    out->length = (size_t)(next - out->data);
}
