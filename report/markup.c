#include "report/markup.h"

#include "report/terminal.h"

#include <ctype.h>
#include <string.h>

static const char *entity_of(char character)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;"
    };
    return (uint8_t)character < COUNT_OF(entities) ? entities[(uint8_t)character] : NULL;
}

static void add_glyphs(Buffer *out, Bytes text, bool uses_entities)
{
    for (size_t i = 0; i < text.length;) {
        Glyph glyph = terminal_glyph(text.data + i, text.length - i);
        if (glyph.is_escaped)
            buffer_format(out, "\\x%02x", (uint8_t)text.data[i]);
        else if (uses_entities && entity_of(text.data[i]) != NULL)
            buffer_add_text(out, entity_of(text.data[i]));
        else
            buffer_add(out, text.data[i] == '\t' ? " " : text.data + i, glyph.length);
        i += glyph.length;
    }
}

void buffer_add_shown(Buffer *out, Bytes text)
{
    add_glyphs(out, text, false);
}

void markup_bytes(Buffer *out, Bytes text)
{
    add_glyphs(out, text, true);
}

void buffer_add_percent_encoded(Buffer *out, const char *text, const char *kept)
{
    for (; *text != '\0'; text++)
        if (((uint8_t)*text < 0x80 && isalnum((uint8_t)*text)) || strchr(kept, *text) != NULL)
            buffer_add_char(out, *text);
        else
            buffer_format(out, "%%%02X", (uint8_t)*text);
}

void markup_format(Buffer *out, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    for (; *pattern != '\0'; pattern++) {
        if (*pattern != '%') {
            buffer_add_char(out, *pattern);
        } else if (*++pattern == 'u') {
            buffer_add_int(out, va_arg(arguments, unsigned));
        } else if (*pattern == 'p') {
            buffer_add_percent_encoded(out, va_arg(arguments, const char *), "-._~@");
        } else {
            CHECK(*pattern == 's');
            const char *text = va_arg(arguments, const char *);
            markup_bytes(out, (Bytes){ text, strlen(text) });
        }
    }
    va_end(arguments);
}
