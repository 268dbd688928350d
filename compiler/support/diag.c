#include "compiler/support/diag.h"

#include "compiler/support/printable.h"

#include <string.h>

enum { QUOTED_LINES = 8, QUOTED_WIDTH = 400 };

void diag_set_source(Diag *diag, const Symbol *name, Bytes source)
{
    diag->source_name = name;
    diag->source = source;
    diag->quoted_line = 0;
}

/* The line without its end, or false past the end of the source. */
static bool find_line(Diag *diag, uint32_t line, Bytes *text)
{
    const char *source = diag->source.data, *end = source + diag->source.length;
    if (diag->quoted_line == 0) {
        diag->quoted_line = 1;
        diag->quoted_offset = 0;
    }
    const char *start = source + diag->quoted_offset;
    for (; diag->quoted_line > line; diag->quoted_line--) {
        const char *newline = memrchr(source, '\n', (size_t)(start - 1 - source));
        start = newline == NULL ? source : newline + 1;
    }
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    for (; diag->quoted_line < line && newline != NULL; diag->quoted_line++) {
        start = newline + 1;
        newline = memchr(start, '\n', (size_t)(end - start));
    }
    diag->quoted_offset = (size_t)(start - source);
    *text = (Bytes){ start, (size_t)((newline == NULL ? end : newline) - start) };
    while (text->length > 0 && start[text->length - 1] == '\r')
        text->length--;
    return diag->quoted_line == line;
}

/* Puts `mark` under each character of the text, as buffer_add_printable shows it. */
static void underline(Buffer *out, const char *text, size_t length, char mark)
{
    Buffer shown = { 0 };
    buffer_add_printable(&shown, text, length);
    for (size_t i = 0; i < shown.length; i++)
        if ((shown.data[i] & 0xc0) != 0x80)
            buffer_add_char(out, mark == ' ' && shown.data[i] == '\t' ? '\t' : mark);
    buffer_free(&shown);
}

static void quote_span(Diag *diag, Loc loc)
{
    Buffer *out = &diag->output;
    Bytes text;
    if (!find_line(diag, loc.line, &text) || text.length > QUOTED_WIDTH ||
        loc.end_column > text.length || loc.column >= loc.end_column)
        return;
    size_t start = out->length;
    buffer_format(out, "%u | ", loc.line);
    int margin = (int)(out->length - start);
    buffer_add_printable(out, text.data, text.length);
    buffer_format(out, "\n%*s", margin, "");
    underline(out, text.data, loc.column, ' ');
    underline(out, text.data + loc.column, loc.end_column - loc.column, '^');
    buffer_add_char(out, '\n');
}

/* Dots stand for the parts of the first and last lines that are outside the span. */
static void quote_lines(Diag *diag, Loc loc)
{
    Buffer *out = &diag->output;
    int width = 1;
    for (uint32_t rest = loc.end_line; rest >= 10; rest /= 10)
        width++;
    for (uint32_t line = loc.line; line <= loc.end_line; line++) {
        Bytes text;
        if (line == loc.line + QUOTED_LINES) {
            buffer_add_text(out, "...\n");
            return;
        }
        if (!find_line(diag, line, &text) || text.length > QUOTED_WIDTH)
            return;
        size_t first = line == loc.line ? loc.column : 0;
        size_t last = line == loc.end_line ? loc.end_column : text.length;
        if (first > last || last > text.length)
            return;
        buffer_format(out, "%*u | ", width, line);
        underline(out, text.data, first, '.');
        buffer_add_printable(out, text.data + first, last - first);
        underline(out, text.data + last, text.length - last, '.');
        buffer_add_char(out, '\n');
    }
}

/* A message from nowhere is still about the unit being compiled, if there is one. */
static void add_location(Diag *diag, Loc loc)
{
    Buffer *out = &diag->output;
    const Symbol *file = loc.file != NULL ? loc.file : diag->source_name;
    if (file == NULL)
        return;
    buffer_add_text(out, "File \"");
    buffer_add_printable(out, file->text, file->length);
    if (loc.line == 0) {
        buffer_add_text(out, "\", line 1:\n");
        return;
    }
    bool spans_lines = loc.end_line > loc.line;
    if (spans_lines)
        buffer_format(out, "\", lines %u-%u", loc.line, loc.end_line);
    else
        buffer_format(out, "\", line %u", loc.line);
    buffer_format(out, ", characters %u-%u:\n", loc.column, loc.end_column);
    if (file == diag->source_name && diag->source.data != NULL)
        (spans_lines ? quote_lines : quote_span)(diag, loc);
}

static void add_message(Diag *diag, const char *message)
{
    buffer_add_printable(&diag->output, message, strlen(message));
    buffer_add_char(&diag->output, '\n');
}

PRINTF_LIKE(2, 0) static void format_message(Diag *diag, const char *format, va_list arguments)
{
    Buffer message = { 0 };
    buffer_vformat(&message, format, arguments);
    add_message(diag, buffer_text(&message));
    buffer_free(&message);
}

static void begin_error(Diag *diag, Loc loc)
{
    diag->failed = true;
    add_location(diag, loc);
    buffer_add_text(&diag->output, "Error: ");
}

void diag_fail(Diag *diag, Loc loc, const char *format, ...)
{
    begin_error(diag, loc);
    va_list arguments;
    va_start(arguments, format);
    format_message(diag, format, arguments);
    va_end(arguments);
    longjmp(diag->escape, 1);
}

void diag_fail_with_note(Diag *diag, Loc loc, const char *message, Loc note_loc, const char *note)
{
    begin_error(diag, loc);
    add_message(diag, message);
    if (note_loc.file != NULL)
        add_location(diag, note_loc);
    buffer_add_text(&diag->output, "  ");
    add_message(diag, note);
    longjmp(diag->escape, 1);
}

static bool has_bit(const uint64_t *bits, int number)
{
    return (bits[number / 64 % 2] >> (number % 64) & 1) != 0;
}

bool diag_warning_enabled(const Diag *diag, int number)
{
    return !diag->is_muted && has_bit(diag->warnings.enabled, number);
}

void diag_warn(Diag *diag, int number, Loc loc, const char *format, ...)
{
    if (!diag_warning_enabled(diag, number))
        return;
    bool is_fatal = has_bit(diag->warnings.fatal, number);
    diag->failed |= is_fatal;
    add_location(diag, loc);
    buffer_format(&diag->output, is_fatal ? "Error (warning %d" : "Warning %d", number);
    if (warning_name(number) != NULL)
        buffer_format(&diag->output, " [%s]", warning_name(number));
    buffer_add_text(&diag->output, is_fatal ? "): " : ": ");
    va_list arguments;
    va_start(arguments, format);
    format_message(diag, format, arguments);
    va_end(arguments);
}
