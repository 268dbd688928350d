/* Every function of the build, with its size, its bytes and the benefit that it missed. */
#include "tui/views/views.h"

#include "analyzer/describe.h"
#include "tui/views/marks.h"

enum { FIGURE_WIDTH = 7, COUNT_WIDTH = 11, CHANGE_WIDTH = 6, WIDEST_NAME = 60 };
#define NAME_SHARE 0.6

typedef struct {
    View view;
    Functions rows;
} FunctionsView;

/* The cycle of orders. The first is the default, and the last needs a profile. */
static const struct {
    Order order;
    const char *name;
} orders[] = {
    { ORDER_SIZE, "size" }, { ORDER_BYTES, "bytes" },  { ORDER_MISSED, "missed benefit" },
    { ORDER_NAME, "name" }, { ORDER_SOURCE, "place" }, { ORDER_COUNT, "executions" }
};

static Function *function_at(const View *view, uint32_t row)
{
    return ((const FunctionsView *)view)->rows.items[row];
}

static bool function_matches(const Function *function, const char *text)
{
    const Symbol *file = function_place(function).file;
    return text_contains(function->name->text, text) || (file && text_contains(file->text, text));
}

static void refresh(View *view)
{
    Functions *rows = &((FunctionsView *)view)->rows;
    const Functions *all = &view->survey->functions;
    rows->count = 0;
    for (uint32_t i = 0; i < all->count; i++)
        if (function_matches(all->items[i], view->options.filter))
            vec_push(&view->arena, rows, all->items[i]);
    view->options.order %= COUNT_OF(orders) - !view->survey->build->has_profile;
    functions_sort(rows, orders[view->options.order].order);
    view->state = arena_format(&view->arena, "by %s", orders[view->options.order].name);
    view->row_count = rows->count;
}

static const char *open_functions(View *view)
{
    view->empty = "No function matches.";
    view->options.order = view->survey->build->has_profile ? COUNT_OF(orders) - 1 : 0;
    refresh(view);
    return NULL;
}

static bool handle(View *view, Request request)
{
    if (request != REQUEST_ORDER)
        return false;
    view->options.order++;
    refresh(view);
    view_select(view, 0);
    return true;
}

enum { SIZE, CHANGE, BYTES, MISSED, COUNT, FIGURE_COUNT };

/* Returns the field of the name, and leaves the pen at that of the place. */
static Pen draw_figures(const View *view, Pen *pen, Style style, const char *const *texts)
{
    uint32_t widths[FIGURE_COUNT] = { [SIZE] = FIGURE_WIDTH,
                                      [CHANGE] = view->survey->diff ? CHANGE_WIDTH : 0,
                                      [BYTES] = FIGURE_WIDTH,
                                      [MISSED] = FIGURE_WIDTH,
                                      [COUNT] =
                                          view->survey->build->has_profile ? COUNT_WIDTH : 0 };
    double room = pen_room(pen);
    for (int column = 0; column < FIGURE_COUNT; column++)
        room -= widths[column] + (widths[column] > 0);
    Pen name = pen_field(pen, fmin(fmax(room, 0) * NAME_SHARE, WIDEST_NAME));
    for (int column = 0; column < FIGURE_COUNT; column++)
        pen_right(pen, widths[column], style, texts[column]);
    pen_space(pen, 1);
    return name;
}

static void draw_heading(const View *view, Pen *pen)
{
    static const char *const titles[] = { "Size", "Change", "Bytes", "Missed", "Executions" };
    pen_space(pen, 2);
    Pen name = draw_figures(view, pen, STYLE_STRONG, titles);
    pen_text(&name, STYLE_STRONG, "Function");
    pen_text(pen, STYLE_STRONG, "Place");
}

static const char *change_of(const View *view, const Function *function, Arena *arena)
{
    if (view->survey->diff == NULL)
        return "";
    const Function *before = diff_function_partner(view->survey->diff, function);
    if (before == NULL)
        return "new";
    return or_zero(function->size - before->size) != 0
               ? describe_change(arena, function->size - before->size)
               : "";
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    Arena *arena = pen->arena;
    const Function *function = function_at(view, row);
    const Flip *flip = survey_function_flip(view->survey, function);
    Pen sign = pen_field(pen, 1);
    if (flip != NULL)
        draw_effect(&sign, flip->effect);
    const char *texts[] = { [SIZE] = describe_figure(arena, function->size),
                            [CHANGE] = change_of(view, function, arena),
                            [BYTES] = describe_figure(arena, function->bytes),
                            [MISSED] = describe_figure(arena, function_missed_benefit(function)),
                            [COUNT] = describe_figure(arena, function_executions(function)) };
    Pen name = draw_figures(view, pen, STYLE_PLAIN, texts);
    draw_name(&name, STYLE_PLAIN,
              arena_format(arena, "%s%s%s", function->name->text,
                           function->is_wrapper ? " (wrapper)" : "",
                           function->allocates_in_caller_region ? " (in caller's region)" : ""));
    draw_place(pen, function_place(function));
}

static Subject subject_at(const View *view, uint32_t row)
{
    return subject_of_function(function_at(view, row));
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    return function_matches(function_at(view, row), text);
}

static bool is_mark(const View *view, uint32_t row)
{
    return survey_function_flip(view->survey, function_at(view, row)) != NULL;
}

const ViewOps functions_view = {
    .name = "Functions",
    .size = sizeof(FunctionsView),
    .deeper = &decisions_view,
    .hints = { REQUEST_OPEN, REQUEST_ORDER, REQUEST_FILTER, REQUEST_CALLS, REQUEST_SOURCE,
               REQUEST_IR, REQUEST_SEARCH, REQUEST_ALL_DECISIONS },
    .is_list = true,
    .open = open_functions,
    .refresh = refresh,
    .handle = handle,
    .draw_heading = draw_heading,
    .draw_row = draw_row,
    .subject_at = subject_at,
    .matches = matches,
    .is_mark = is_mark,
};
