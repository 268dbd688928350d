/* The text of `inlay ir`. */
#include "report/text.h"

#include "compiler/decisions/log_format.h"

enum { WIDTH_IN_A_PIPE = 160 };

static Bytes part_of(Bytes text, size_t start, size_t end)
{
    return (Bytes){ text.data + start, end - start };
}

/* Without colour, changed words are bracketed as git's word diff does. */
static void print_line(Terminal *terminal, const IrLine *line, RowKind kind, bool is_left)
{
    if (line->number == 0)
        return;
    Style style = kind == ROW_SAME ? STYLE_PLAIN : is_left ? STYLE_BAD : STYLE_GOOD;
    terminal_text(terminal, style, kind == ROW_SAME ? " " : is_left ? "-" : "+");
    size_t done = 0;
    for (uint32_t i = 0; i < line->changed.count; i++) {
        WordSpan word = line->changed.items[i];
        terminal_bytes(terminal, style, part_of(line->text, done, word.start));
        done = word.start + word.length;
        if (!terminal->has_colour)
            terminal_text(terminal, style, is_left ? "[-" : "{+");
        terminal_bytes(terminal, is_left ? STYLE_BAD_WORD : STYLE_GOOD_WORD,
                       part_of(line->text, word.start, done));
        if (!terminal->has_colour)
            terminal_text(terminal, style, is_left ? "-]" : "+}");
    }
    terminal_bytes(terminal, style, part_of(line->text, done, line->text.length));
}

static void print_unified(Terminal *terminal, const IrDiff *diff, IrHunk hunk)
{
    Arena arena = { 0 };
    UnifiedLines lines = ir_unify(&arena, diff, hunk);
    for (uint32_t i = 0; i < lines.count; i++) {
        char sign = lines.items[i].sign;
        print_line(terminal, lines.items[i].line, sign == ' ' ? ROW_SAME : ROW_CHANGED,
                   sign == '-');
        terminal_newline(terminal);
    }
    arena_release(&arena);
}

static void print_columns(Terminal *terminal, const IrRow *rows, uint32_t count)
{
    uint32_t width = terminal->width, middle = (width > 0 ? width : WIDTH_IN_A_PIPE) / 2 - 1;
    for (uint32_t i = 0; i < count; i++) {
        terminal->width = middle;
        print_line(terminal, &rows[i].left, rows[i].kind, true);
        terminal_pad(terminal, middle);
        terminal->width = width;
        terminal_text(terminal, STYLE_FAINT, " |");
        print_line(terminal, &rows[i].right, rows[i].kind, false);
        terminal_newline(terminal);
    }
}

static void print_hunk_heading(Terminal *terminal, const IrRow *rows, uint32_t count)
{
    uint32_t first[2] = { 0 }, total[2] = { 0 };
    const IrRow *change = NULL;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t numbers[] = { rows[i].left.number, rows[i].right.number };
        for (int side = 0; side < 2; side++) {
            first[side] = numbers[side] > 0 ? numbers[side] : first[side];
            total[side] += numbers[side] > 0;
        }
        change = rows[i].kind != ROW_SAME ? &rows[i] : change;
    }
    terminal_format(terminal, STYLE_PLACE, "@@ -%u,%u +%u,%u @@", first[0], total[0], first[1],
                    total[1]);
    Bytes origin = change == NULL             ? (Bytes){ 0 }
                   : change->right.number > 0 ? change->right.origin
                                              : change->left.origin;
    if (origin.length > 0)
        terminal_format(terminal, STYLE_PLAIN, " after inlining %.*s", (int)origin.length,
                        origin.data);
    terminal_newline(terminal);
}

void text_ir_diff(Terminal *terminal, const IrDiff *diff, IrLayout layout)
{
    terminal_format(terminal, STYLE_STRONG, "--- %s", layout.left_title);
    terminal_newline(terminal);
    terminal_format(terminal, STYLE_STRONG, "+++ %s", layout.right_title);
    terminal_newline(terminal);
    IrHunk whole = { 0, diff->rows.count };
    for (uint32_t i = 0; i < (layout.in_full ? whole.end > 0 : diff->hunks.count); i++) {
        IrHunk hunk = layout.in_full ? whole : diff->hunks.items[i];
        const IrRow *rows = diff->rows.items + hunk.first;
        print_hunk_heading(terminal, rows, hunk.end - hunk.first);
        if (layout.side_by_side)
            print_columns(terminal, rows, hunk.end - hunk.first);
        else
            print_unified(terminal, diff, hunk);
    }
    if (diff->hunks.count == 0)
        terminal_line(terminal, STYLE_PLAIN, 0, "The code is the same.");
}

void text_listing(Terminal *terminal, const char *title, Bytes text)
{
    terminal_line(terminal, STYLE_STRONG, 0, title);
    for (Bytes line; log_next_line(&text, &line);) {
        terminal_bytes(terminal, STYLE_PLAIN, line);
        terminal_newline(terminal);
    }
}
