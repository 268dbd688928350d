/* Diffs of source or IR as tables, unified or side by side. */
#include "report/html/parts.h"

#include "report/markup.h"

/* The number's cell and the text's, with the changed words marked. */
static void add_cells(Buffer *out, const IrLine *line, char sign)
{
    if (line->number == 0) {
        buffer_add_text(out, "<th><td class=void>");
        return;
    }
    markup_format(out, "<th>%u<td%s>", line->number,
                  sign == '-'   ? " class=old"
                  : sign == '+' ? " class=new"
                                : "");
    size_t done = 0;
    for (uint32_t i = 0; i < line->changed.count; i++) {
        WordSpan word = line->changed.items[i];
        markup_bytes(out, (Bytes){ line->text.data + done, word.start - done });
        buffer_add_text(out, "<mark>");
        markup_bytes(out, (Bytes){ line->text.data + word.start, word.length });
        buffer_add_text(out, "</mark>");
        done = word.start + word.length;
    }
    markup_bytes(out, (Bytes){ line->text.data + done, line->text.length - done });
}

void html_unified(Buffer *out, Arena *arena, const IrDiff *diff)
{
    buffer_add_text(out, "<table class='diff unified'>");
    for (uint32_t i = 0; i < diff->hunks.count; i++) {
        buffer_add_text(out, "<tbody>");
        UnifiedLines lines = ir_unify(arena, diff, diff->hunks.items[i]);
        for (uint32_t j = 0; j < lines.count; j++) {
            buffer_add_text(out, "<tr>");
            add_cells(out, lines.items[j].line, lines.items[j].sign);
        }
    }
    buffer_add_text(out, "</table>");
}

/* Where a hunk starts inside an inlined body, the line that names it is out of sight. */
static void add_origins(Buffer *out, const IrRow *row)
{
    if (row->left.origin.length + row->right.origin.length == 0)
        return;
    buffer_add_text(out, "<tr class=origin>");
    Bytes origins[] = { row->left.origin, row->right.origin };
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        buffer_add_text(out, origins[i].length > 0 ? "<th><td>after inlining " : "<th><td>");
        markup_bytes(out, origins[i]);
    }
}

void html_side_by_side(Buffer *out, const IrDiff *diff, const Versions *versions)
{
    markup_format(out, "<table class=diff><thead><tr><th><td>%s<th><td>%s", versions->left_title,
                  versions->right_title);
    for (uint32_t i = 0; i < diff->hunks.count; i++) {
        IrHunk hunk = diff->hunks.items[i];
        buffer_add_text(out, "<tbody>");
        add_origins(out, &diff->rows.items[hunk.first]);
        for (uint32_t j = hunk.first; j < hunk.end; j++) {
            const IrRow *row = &diff->rows.items[j];
            buffer_add_text(out, "<tr>");
            add_cells(out, &row->left, row->kind == ROW_SAME ? ' ' : '-');
            add_cells(out, &row->right, row->kind == ROW_SAME ? ' ' : '+');
        }
    }
    buffer_add_text(out, "</table>");
}
