#include "report/page.h"

static void record(void *recorder, Style style, Bytes text)
{
    Page *page = recorder;
    if (!page->is_in_line)
        vec_push(page->arena, &page->lines, (PageLine){ 0 });
    page->is_in_line = text.data[0] != '\n';
    if (!page->is_in_line)
        return;
    PageLine *line = &vec_last(&page->lines);
    if (line->count == 0 || vec_last(line).style != style)
        vec_push(page->arena, line, (Span){ .style = style });
    Span *span = &vec_last(line);
    for (size_t i = 0; i < text.length; i++)
        vec_push(page->arena, &span->text, text.data[i]);
}

Terminal page_terminal(Page *page, uint32_t width)
{
    return (Terminal){ .has_colour = true, .width = width, .record = record, .recorder = page };
}
