#include "tui/view.h"

#include <ctype.h>
#include <string.h>

enum { SIDEWAYS_STEP = 8, ROWS_ABOVE_A_JUMP = 3 };

View *view_new(const ViewOps *ops, const CallGraph *graph, Subject subject, uint32_t width)
{
    View *view = checked_memory(calloc(1, ops->size));
    *view = (View){
        .ops = ops, .graph = graph, .survey = graph->survey, .subject = subject, .width = width
    };
    return view;
}

void view_free(View *view)
{
    arena_release(&view->arena);
    free(view);
}

Subject view_subject(const View *view)
{
    bool has_own = view->row_count > 0 && view->ops->subject_at != NULL;
    return has_own ? view->ops->subject_at(view, view->cursor) : view->subject;
}

Subject subject_of_entry(const Entry *entry)
{
    return (Subject){ .entry = entry, .function = entry->caller, .loc = entry->place };
}

Subject subject_of_function(Function *function)
{
    return function ? (Subject){ .function = function, .loc = function_place(function) }
                    : (Subject){ 0 };
}

static uint32_t clamp(int64_t value, int64_t lowest, int64_t highest)
{
    value = value > highest ? highest : value;
    return (uint32_t)(value < lowest ? lowest : value);
}

void view_select(View *view, int64_t row)
{
    view->cursor = clamp(row, 0, (int64_t)view->row_count - 1);
    view->pane_top = 0;
}

static void set_top(View *view, int64_t top)
{
    view->top = clamp(top, 0, (int64_t)view->row_count - view->height);
}

void view_reveal_cursor(View *view)
{
    int64_t cursor = view->cursor, top = view->top, height = view->height;
    if (cursor < top - 1 || cursor > top + height)
        top = cursor - height / ROWS_ABOVE_A_JUMP;
    set_top(view, clamp(top, cursor - height + 1 > 0 ? cursor - height + 1 : 0, cursor));
}

void view_scroll(View *view, int rows)
{
    set_top(view, (int64_t)view->top + rows);
    view_select(view, (int64_t)view->cursor + rows);
}

static void go_to_mark(View *view, int direction)
{
    for (int64_t row = (int64_t)view->cursor + direction; row >= 0 && row < view->row_count;
         row += direction)
        if (view->ops->is_mark(view, (uint32_t)row)) {
            view_select(view, row);
            return;
        }
}

bool view_move(View *view, Request request)
{
    int page = view->height > 1 ? (int)view->height : 1;
    if (request == REQUEST_DOWN || request == REQUEST_UP)
        view_select(view, (int64_t)view->cursor + (request == REQUEST_DOWN ? 1 : -1));
    else if (request == REQUEST_PAGE_DOWN || request == REQUEST_PAGE_UP)
        view_scroll(view, request == REQUEST_PAGE_DOWN ? page : -page);
    else if (request == REQUEST_HALF_DOWN || request == REQUEST_HALF_UP)
        view_scroll(view, (request == REQUEST_HALF_DOWN ? page + 1 : -page - 1) / 2);
    else if (request == REQUEST_FIRST || request == REQUEST_LAST)
        view_select(view, request == REQUEST_LAST ? view->row_count : 0);
    else if ((request == REQUEST_NEXT_MARK || request == REQUEST_PREVIOUS_MARK) &&
             view->ops->is_mark)
        go_to_mark(view, request == REQUEST_NEXT_MARK ? 1 : -1);
    else if ((request == REQUEST_RIGHT || request == REQUEST_LEFT) && view->ops->scrolls_sideways)
        view->left =
            clamp((int64_t)view->left + (request == REQUEST_RIGHT ? SIDEWAYS_STEP : -SIDEWAYS_STEP),
                  0, INT32_MAX);
    else if (request == REQUEST_PANE_DOWN || request == REQUEST_PANE_UP)
        view->pane_top =
            clamp((int64_t)view->pane_top + (request == REQUEST_PANE_DOWN ? 1 : -1), 0, INT32_MAX);
    else
        return false;
    return true;
}

bool view_search(View *view, const char *text, int direction)
{
    view->is_searched = true;
    int64_t count = view->row_count;
    for (int64_t step = 1; step <= count; step++) {
        uint32_t row = (uint32_t)((view->cursor + count + direction * step) % count);
        if (view->ops->matches(view, row, text)) {
            view_select(view, row);
            return true;
        }
    }
    return false;
}

bool bytes_contain(Bytes text, const char *wanted)
{
    size_t length = strlen(wanted);
    int first = tolower((uint8_t)*wanted);
    for (size_t i = 0; i + length <= text.length && length > 0; i++)
        if (tolower((uint8_t)text.data[i]) == first &&
            strncasecmp(text.data + i, wanted, length) == 0)
            return true;
    return length == 0;
}

bool text_contains(const char *text, const char *wanted)
{
    return bytes_contain((Bytes){ text, strlen(text) }, wanted);
}
