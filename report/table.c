#include "report/table.h"

#include <string.h>

/* Text is cut to COMFORTABLE before a column is dropped, and to LEGIBLE after. */
enum { GAP = 2, COMFORTABLE = 24, LEGIBLE = 8, WIDEST_PADDED = 60 };

void table_add(Table *table, Style style, const char *text)
{
    vec_push(table->arena, &table->cells, (Cell){ style, text });
}

static void measure_columns(const Table *table, uint32_t *widths)
{
    for (uint32_t i = 0; i < table->cells.count; i++) {
        const char *text = table->cells.items[i].text;
        uint32_t *widest = &widths[i % table->column_count];
        if (strcmp(text, "-") != 0 && terminal_measure_text(text) > *widest)
            *widest = terminal_measure_text(text);
    }
    for (uint32_t i = 0; i < table->column_count; i++) {
        const char *title = table->columns[i].title;
        if (widths[i] > WIDEST_PADDED && !table->columns[i].is_whole)
            widths[i] = WIDEST_PADDED;
        if (widths[i] > 0 && title != NULL && terminal_measure_text(title) > widths[i])
            widths[i] = terminal_measure_text(title);
    }
}

static bool fits(const Table *table, const uint32_t *widths, uint32_t room)
{
    uint32_t total = table->indent;
    for (uint32_t i = 0; i < table->column_count; i++)
        total += widths[i] > 0 ? widths[i] + GAP : 0;
    return total <= room + GAP;
}

static bool cut_to_fit(const Table *table, uint32_t *widths, uint32_t room, uint32_t least)
{
    while (!fits(table, widths, room)) {
        uint32_t *widest = NULL;
        for (uint32_t i = 0; i < table->column_count; i++)
            if (!table->columns[i].is_number && !table->columns[i].is_whole && widths[i] > least &&
                (widest == NULL || widths[i] > *widest))
                widest = &widths[i];
        if (widest == NULL)
            return false;
        --*widest;
    }
    return true;
}

static void fit_columns(const Table *table, uint32_t *widths, uint32_t room)
{
    for (uint32_t i = table->column_count; i-- > 0;) {
        uint32_t trial[MAX_COLUMNS];
        memcpy(trial, widths, sizeof trial);
        if (table->columns[i].is_optional && !cut_to_fit(table, trial, room, COMFORTABLE))
            widths[i] = 0;
    }
    cut_to_fit(table, widths, room, LEGIBLE);
}

/* The end of a path says more than its start. A word in front of it, such as "call", stays. */
static const char *shortened_path(Arena *arena, const char *text, uint32_t width)
{
    static const char dots[] = "...";
    size_t lead = strspn(text, " "), word = strspn(text + lead, "abcdefghijklmnopqrstuvwxyz");
    lead += word > 0 && text[lead + word] == ' ' ? word + 1 : 0;
    if (terminal_measure_text(text) <= width || lead + 2 * strlen(dots) > width)
        return text;
    const char *rest = text + lead, *end = rest + strlen(rest);
    for (int64_t excess = terminal_measure_text(text) + (int64_t)strlen(dots) - width;
         excess > 0;) {
        Glyph glyph = terminal_glyph(rest, (size_t)(end - rest));
        rest += glyph.length;
        excess -= glyph.width;
    }
    const char *dot = strchr(rest, '.');
    bool follows_module = dot != NULL && dot[1] != '\0' && dot[1] != '(';
    return arena_format(arena, "%.*s%s%s", (int)lead, text, dots, follows_module ? dot + 1 : rest);
}

/* With no limit on the width, a long cell pushes the rest of its row along. */
static void print_row(const Table *table, Terminal *terminal, const uint32_t *widths,
                      const Cell *cells)
{
    uint32_t start = table->indent, limit = terminal->width;
    for (uint32_t i = 0; i < table->column_count; i++) {
        if (widths[i] == 0)
            continue;
        const char *text = limit > 0 && table->columns[i].is_path
                               ? shortened_path(table->arena, cells[i].text, widths[i])
                               : cells[i].text;
        uint32_t width = terminal_measure_text(text), end = start + widths[i];
        if (width > 0 && terminal->column > 0)
            terminal_pad(terminal, terminal->column + GAP);
        if (width > 0)
            terminal_pad(terminal,
                         table->columns[i].is_number && width < widths[i] ? end - width : start);
        terminal->width = limit > end ? end : limit;
        terminal_text(terminal, cells[i].style, text);
        terminal->width = limit;
        start = end + GAP;
    }
    terminal_newline(terminal);
}

void table_print(const Table *table, Terminal *terminal)
{
    CHECK(table->column_count <= MAX_COLUMNS);
    uint32_t widths[MAX_COLUMNS] = { 0 };
    measure_columns(table, widths);
    if (terminal->width > 0)
        fit_columns(table, widths, terminal->width);
    if (table->columns[0].title != NULL) {
        Cell titles[MAX_COLUMNS];
        for (uint32_t i = 0; i < table->column_count; i++)
            titles[i] = (Cell){ STYLE_STRONG, table->columns[i].title };
        print_row(table, terminal, widths, titles);
    }
    for (uint32_t i = 0; i < table->cells.count; i += table->column_count)
        print_row(table, terminal, widths, &table->cells.items[i]);
}
