/* The views that are a page of text: a site's story, and the help. */
#include "tui/views/views.h"

#include "report/entry_text.h"

enum { HELP_COLUMN = 20 };

typedef struct {
    View view;
    Page page;
} TextView;

static Terminal start_page(View *view)
{
    Page *page = &((TextView *)view)->page;
    *page = (Page){ .arena = &view->arena };
    return page_terminal(page, view->width);
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    pen_line(pen, &((const TextView *)view)->page.lines.items[row]);
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    const PageLine *line = &((const TextView *)view)->page.lines.items[row];
    for (uint32_t i = 0; i < line->count; i++)
        if (bytes_contain(span_text(&line->items[i]), text))
            return true;
    return false;
}

static void write_story(View *view)
{
    Terminal terminal = start_page(view);
    text_entry(&terminal, view->subject.entry);
    view->row_count = ((TextView *)view)->page.lines.count;
}

static const char *open_why(View *view)
{
    if (view->subject.entry == NULL)
        return "Select a decision to see its story.";
    write_story(view);
    return NULL;
}

const ViewOps why_view = {
    .name = "Why",
    .size = sizeof(TextView),
    .deeper = &ir_view,
    .hints = { REQUEST_OPEN, REQUEST_SOURCE, REQUEST_CALLS, REQUEST_EDIT },
    .open = open_why,
    .refresh = write_story,
    .draw_row = draw_row,
    .matches = matches,
};

static void write_help_line(Terminal *terminal, const char *help)
{
    terminal_pad(terminal, HELP_COLUMN);
    terminal_wrap(terminal, STYLE_PLAIN, HELP_COLUMN, help);
    terminal_newline(terminal);
}

static void write_help(View *view)
{
    Terminal terminal = start_page(view);
    for (Request request = REQUEST_NONE + 1; request < REQUEST_COUNT; request++) {
        const Binding *binding = binding_of(request);
        if (binding->heading != NULL)
            terminal_line(&terminal, STYLE_STRONG, 0, binding->heading);
        char storage[KEY_NAME_SIZE];
        for (int i = 0; i < KEYS_PER_REQUEST && binding->keys[i] != 0; i++)
            terminal_format(&terminal, STYLE_PLACE, "%s%s", i == 0 ? "  " : ", ",
                            key_label(binding->keys[i], storage));
        write_help_line(&terminal, binding->help);
    }
    terminal_text(&terminal, STYLE_PLACE, "  Mouse");
    write_help_line(&terminal, "the wheel scrolls; a click selects, and a second opens");
    terminal_line(&terminal, STYLE_STRONG, 0, "Signs");
    static const struct {
        Sign sign;
        const char *help;
    } signs[] = { { SIGN_TAKEN, "inlined, a loop, or kept off the heap" },
                  { SIGN_MISSED, "still a call, a recursion or a heap allocation" },
                  { SIGN_REGRESSION, "flipped for the worse" },
                  { SIGN_IMPROVEMENT, "flipped for the better" },
                  { SIGN_CYCLE, "a loop or recursion" },
                  { SIGN_COST, "size; a call is refused when it crosses the limit's upright" },
                  { SIGN_BENEFIT, "the part of the size that the benefit pays for" } };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        terminal_format(&terminal, STYLE_PLACE, "  %s", sign_text(signs[i].sign));
        write_help_line(&terminal, signs[i].help);
    }
    view->row_count = ((TextView *)view)->page.lines.count;
}

static const char *open_help(View *view)
{
    write_help(view);
    return NULL;
}

const ViewOps help_view = {
    .name = "Help",
    .size = sizeof(TextView),
    .hints = { REQUEST_PAGE_DOWN, REQUEST_SEARCH },
    .open = open_help,
    .refresh = write_help,
    .draw_row = draw_row,
    .matches = matches,
};
