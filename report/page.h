/* Terminal text kept in memory as lines of styled spans, so that the terminal UI and the HTML
 * report can show exactly what the commands print. */
#ifndef INLAY_PAGE_H
#define INLAY_PAGE_H
#include "compiler/support/vec.h"
#include "report/terminal.h"

typedef struct {
    Style style;
    VEC(char) text; /* already printable, and not NUL-terminated */
} Span;

typedef VEC(Span) PageLine;

typedef struct {
    Arena *arena;
    VEC(PageLine) lines;
    bool is_in_line; /* the last line has not ended */
} Page;

/* What is printed on the result, within `width` columns, is added to the page. */
Terminal page_terminal(Page *page, uint32_t width);

static inline Bytes span_text(const Span *span)
{
    return (Bytes){ span->text.items, span->text.count };
}

#endif
