#include "tui/canvas.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define AS_ROW(id, unicode, ascii) { ascii, unicode },
static const char *const signs[][2] = { SIGNS(AS_ROW) };
#undef AS_ROW

static const CanvasCell blank = { " ", 1, STYLE_PLAIN, false };

static bool locale_is_unicode(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

const char *sign_text(Sign sign)
{
    return signs[sign][locale_is_unicode()];
}

void canvas_clear(Canvas *canvas, uint32_t width, uint32_t height)
{
    size_t count = (size_t)width * height;
    canvas->cells = checked_memory(realloc(canvas->cells, (count + 1) * sizeof *canvas->cells));
    canvas->width = width;
    canvas->height = height;
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = blank;
}

void canvas_free(Canvas *canvas)
{
    free(canvas->cells);
}

void canvas_print(const Canvas *canvas, Buffer *out)
{
    const CanvasCell *cell = canvas->cells;
    for (uint32_t row = 0; row < canvas->height; row++) {
        size_t start = out->length;
        for (uint32_t column = 0; column < canvas->width; column++, cell++)
            buffer_add(out, cell->text, cell->length);
        while (out->length > start && out->data[out->length - 1] == ' ')
            out->length--;
        buffer_add_char(out, '\n');
    }
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

Pen canvas_pen(Canvas *canvas, Arena *arena, uint32_t row, uint32_t column, uint32_t width)
{
    uint32_t start = least(column, canvas->width);
    uint32_t room = row < canvas->height ? least(width, canvas->width - start) : 0;
    return (Pen){ canvas, arena, row, start, start, start + room, 0 };
}

uint32_t pen_room(const Pen *pen)
{
    return pen->end - pen->column;
}

static CanvasCell *cell_at(const Pen *pen, uint32_t column)
{
    return &pen->canvas->cells[(size_t)pen->row * pen->canvas->width + column];
}

static void set_cell(const Pen *pen, uint32_t column, Style style, Bytes text)
{
    CanvasCell *cell = cell_at(pen, column);
    memcpy(cell->text, text.data, text.length);
    cell->length = (uint8_t)text.length;
    cell->style = (uint8_t)style;
}

static void mark_cut(Pen *pen, Style style)
{
    if (pen->end == pen->start)
        return;
    const char *cut = sign_text(SIGN_CUT);
    if (cell_at(pen, pen->end - 1)->length == 0)
        set_cell(pen, pen->end - 2, style, (Bytes){ " ", 1 });
    set_cell(pen, pen->end - 1, style, (Bytes){ cut, strlen(cut) });
    pen->column = pen->end;
}

static void add_combining_mark(const Pen *pen, Bytes mark)
{
    if (pen->column == pen->start)
        return;
    CanvasCell *cell = cell_at(pen, pen->column - 1);
    cell -= cell->length == 0;
    if (cell->length + mark.length > CELL_BYTES)
        return;
    memcpy(cell->text + cell->length, mark.data, mark.length);
    cell->length += mark.length;
}

/* Returns false once the pen is out of room. */
static bool put(Pen *pen, Style style, Bytes character, uint32_t width)
{
    if (pen->skip > 0) {
        uint32_t skipped = least(pen->skip, width);
        pen->skip -= skipped;
        pen_space(pen, width - skipped);
    } else if (width == 0) {
        add_combining_mark(pen, character);
    } else if (width > pen_room(pen)) {
        mark_cut(pen, style);
        return false;
    } else {
        for (uint32_t i = 0; i < width; i++)
            set_cell(pen, pen->column++, style,
                     (Bytes){ character.data, i == 0 ? character.length : 0 });
    }
    return true;
}

static bool can_show(Bytes character)
{
    wchar_t code;
    mbstate_t state = { 0 };
    return character.length == 1 ||
           (locale_is_unicode() &&
            mbrtowc(&code, character.data, character.length, &state) == character.length &&
            wcwidth(code) >= 0);
}

static bool put_escaped(Pen *pen, Style style, char byte)
{
    char escape[sizeof "\\x00"];
    snprintf(escape, sizeof escape, "\\x%02x", (uint8_t)byte);
    bool has_room = true;
    for (size_t i = 0; escape[i] != '\0' && has_room; i++)
        has_room = put(pen, style, (Bytes){ escape + i, 1 }, 1);
    return has_room;
}

void pen_bytes(Pen *pen, Style style, Bytes text)
{
    bool has_room = true;
    for (size_t i = 0; i < text.length && has_room;) {
        Glyph glyph = terminal_glyph(text.data + i, text.length - i);
        Bytes character = { text.data[i] == '\t' ? " " : text.data + i, glyph.length };
        if (glyph.is_escaped || !can_show(character)) {
            has_room = put_escaped(pen, style, text.data[i++]);
        } else {
            has_room = put(pen, style, character, glyph.width);
            i += glyph.length;
        }
    }
}

void pen_text(Pen *pen, Style style, const char *text)
{
    pen_bytes(pen, style, (Bytes){ text, strlen(text) });
}

void pen_format(Pen *pen, Style style, const char *format, ...)
{
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    pen_bytes(pen, style, (Bytes){ text.data, text.length });
    buffer_free(&text);
}

void pen_sign(Pen *pen, Style style, Sign sign)
{
    pen_text(pen, style, sign_text(sign));
}

void pen_line(Pen *pen, const PageLine *line)
{
    for (uint32_t i = 0; i < line->count; i++)
        pen_bytes(pen, line->items[i].style, span_text(&line->items[i]));
}

void pen_space(Pen *pen, uint32_t columns)
{
    pen->column += least(columns, pen_room(pen));
}

void pen_reverse(const Pen *pen)
{
    for (uint32_t column = pen->start; column < pen->end; column++)
        cell_at(pen, column)->is_reversed = true;
}

/* The column after `text`, if that is spelt from `start` on; or else `start`. */
static uint32_t end_of_match(const Pen *pen, uint32_t start, const char *text)
{
    uint32_t column = start;
    for (; column < pen->end && (*text != '\0' || cell_at(pen, column)->length == 0); column++) {
        const CanvasCell *cell = cell_at(pen, column);
        if (strncasecmp(text, cell->text, cell->length) != 0)
            return start;
        text += cell->length;
    }
    return *text == '\0' ? column : start;
}

void pen_highlight(const Pen *pen, const char *text)
{
    for (uint32_t column = pen->start, end = column; column < pen->end; column++) {
        if (column >= end)
            end = end_of_match(pen, column, text);
        cell_at(pen, column)->is_reversed ^= column < end;
    }
}

Pen pen_field(Pen *pen, uint32_t width)
{
    Pen field =
        canvas_pen(pen->canvas, pen->arena, pen->row, pen->column, least(width, pen_room(pen)));
    pen_space(pen, width + (width > 0));
    return field;
}

void pen_left(Pen *pen, uint32_t width, Style style, const char *text)
{
    Pen field = pen_field(pen, width);
    pen_text(&field, style, text);
}

void pen_right(Pen *pen, uint32_t width, Style style, const char *text)
{
    Pen field = pen_field(pen, width);
    pen_space(&field, width - least(width, terminal_measure_text(text)));
    pen_text(&field, style, text);
}

void pen_trailer(Pen *pen, Style style, const char *text)
{
    uint32_t width = least(terminal_measure_text(text), pen_room(pen) / 2);
    Pen trailer = canvas_pen(pen->canvas, pen->arena, pen->row, pen->end - width, width);
    pen_text(&trailer, style, text);
    pen->end -= width + (width > 0);
}
