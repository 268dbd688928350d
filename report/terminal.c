#include "report/terminal.h"

#include "compiler/support/printable.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { NARROWEST = 20, ESCAPE_WIDTH = 4 };

#define ELLIPSIS "..."
enum { ELLIPSIS_WIDTH = sizeof ELLIPSIS - 1 };

#define AS_CODE(id, code) code,
static const char *const style_codes[] = { STYLES(AS_CODE) };
#undef AS_CODE

Terminal terminal_of(FILE *stream)
{
    Terminal terminal = { .stream = stream };
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM"),
               *columns = getenv("COLUMNS");
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0) {
        terminal.has_colour = !(no_colour && *no_colour) && !(kind && strcmp(kind, "dumb") == 0);
        terminal.width = size.ws_col;
    }
    if (columns != NULL && strtol(columns, NULL, 10) > 0)
        terminal.width = (uint32_t)strtol(columns, NULL, 10);
    if (terminal.width > 0 && terminal.width < NARROWEST)
        terminal.width = NARROWEST;
    return terminal;
}

Glyph terminal_glyph(const char *text, size_t available)
{
    uint8_t first = (uint8_t)text[0];
    if ((first >= ' ' && first < 0x7f) || first == '\t')
        return (Glyph){ 1, 1, false };
    size_t length = utf8_character_length(text, available);
    wchar_t code = first & (0x7f >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (text[i] & 0x3f);
    /* Those that reverse the direction of text could disguise a line. */
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    if (length < 2 || code < 0xa0 || reorders || code == 0xfffe || code == 0xffff)
        return (Glyph){ 1, ESCAPE_WIDTH, true };
    return (Glyph){ length, wcwidth(code) >= 0 ? (uint32_t)wcwidth(code) : 1, false };
}

uint32_t terminal_measure(Bytes text)
{
    uint32_t width = 0;
    for (size_t i = 0; i < text.length;) {
        Glyph glyph = terminal_glyph(text.data + i, text.length - i);
        width += glyph.width;
        i += glyph.length;
    }
    return width;
}

uint32_t terminal_measure_text(const char *text)
{
    return terminal_measure((Bytes){ text, strlen(text) });
}

static void emit(Terminal *terminal, Style style, const char *text, size_t length)
{
    if (length > 0 && terminal->record != NULL)
        terminal->record(terminal->recorder, style, (Bytes){ text, length });
    else if (length > 0)
        fwrite_unlocked(text, 1, length, terminal->stream);
}

/* Prints as much as fits in `room` columns. */
static void put(Terminal *terminal, Style style, Bytes text, uint32_t room)
{
    if (text.length == 0 || room == 0)
        return;
    bool is_styled = terminal->has_colour && style != STYLE_PLAIN && terminal->record == NULL;
    if (is_styled)
        fprintf(terminal->stream, "\033[%sm", style_codes[style]);
    uint32_t dots = 0;
    if (room != UINT32_MAX && terminal_measure(text) > room)
        dots = room < ELLIPSIS_WIDTH ? room : ELLIPSIS_WIDTH;
    size_t done = 0, next = 0;
    while (next < text.length) {
        Glyph glyph = terminal_glyph(text.data + next, text.length - next);
        if (glyph.width > room - dots)
            break;
        if (glyph.is_escaped || text.data[next] == '\t') {
            char stand_in[ESCAPE_WIDTH + 1] = " ";
            if (glyph.is_escaped)
                snprintf(stand_in, sizeof stand_in, "\\x%02x", (uint8_t)text.data[next]);
            emit(terminal, style, text.data + done, next - done);
            emit(terminal, style, stand_in, glyph.width);
            done = next + 1;
        }
        next += glyph.length;
        room -= glyph.width;
        terminal->column += glyph.width;
    }
    emit(terminal, style, text.data + done, next - done);
    emit(terminal, style, ELLIPSIS, dots);
    terminal->column += dots;
    if (is_styled)
        fputs("\033[0m", terminal->stream);
}

static uint32_t room_left(const Terminal *terminal)
{
    if (terminal->width == 0)
        return UINT32_MAX;
    return terminal->column < terminal->width ? terminal->width - terminal->column : 0;
}

void terminal_bytes(Terminal *terminal, Style style, Bytes text)
{
    put(terminal, style, text, room_left(terminal));
}

void terminal_text(Terminal *terminal, Style style, const char *text)
{
    terminal_bytes(terminal, style, (Bytes){ text, strlen(text) });
}

void terminal_verbatim(Terminal *terminal, Style style, const char *text)
{
    put(terminal, style, (Bytes){ text, strlen(text) }, UINT32_MAX);
}

void terminal_format(Terminal *terminal, Style style, const char *format, ...)
{
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    terminal_bytes(terminal, style, (Bytes){ text.data, text.length });
    buffer_free(&text);
}

/* The length of the words at the start of `text` that fit; at least one if `is_forced`. */
static size_t fitting_words(const char *text, uint32_t room, bool is_forced)
{
    size_t fitting = 0;
    for (uint32_t width = 0; text[fitting] != '\0';) {
        size_t end = fitting + strspn(text + fitting, " ");
        end += strcspn(text + end, " ");
        width += terminal_measure((Bytes){ text + fitting, end - fitting });
        if (width > room && !(is_forced && fitting == 0))
            break;
        fitting = end;
    }
    return fitting;
}

void terminal_wrap(Terminal *terminal, Style style, uint32_t indent, const char *text)
{
    for (;;) {
        size_t length = fitting_words(text, room_left(terminal), terminal->column <= indent);
        terminal_bytes(terminal, style, (Bytes){ text, length });
        text += length + strspn(text + length, " ");
        if (*text == '\0')
            return;
        terminal_newline(terminal);
        terminal_pad(terminal, indent);
    }
}

void terminal_pad(Terminal *terminal, uint32_t column)
{
    for (; terminal->column < column && room_left(terminal) > 0; terminal->column++)
        emit(terminal, STYLE_PLAIN, " ", 1);
}

void terminal_newline(Terminal *terminal)
{
    emit(terminal, STYLE_PLAIN, "\n", 1);
    terminal->column = 0;
}

void terminal_line(Terminal *terminal, Style style, uint32_t indent, const char *text)
{
    terminal_pad(terminal, indent);
    terminal_wrap(terminal, style, indent > 0 ? indent + 2 : 0, text);
    terminal_newline(terminal);
}
