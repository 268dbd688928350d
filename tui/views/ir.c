/* One function's IR in full, compared between the builds or with the stage before. The view's
 * `order` is the stage, and `shown` the axis. */
#include "tui/views/views.h"

#include "analyzer/describe.h"
#include "analyzer/versions.h"

enum { ROOM_FOR_TWO = 120, NUMBER_WIDTH = 4 };

typedef struct {
    View view;
    Versions versions;
    IrDiff diff;
    UnifiedLines unified;
    uint32_t stage_count;
    uint32_t compared; /* 1 + the options that `diff` was made for */
    bool defies_width, is_split;
} IrView;

/* The row's line on the right, or else on the left. */
static UnifiedLine line_at(const View *view, uint32_t row)
{
    const IrView *own = (const IrView *)view;
    if (!own->is_split)
        return own->unified.items[row];
    const IrRow *pair = &own->diff.rows.items[row];
    if (pair->right.number == 0)
        return (UnifiedLine){ '-', &pair->left };
    return (UnifiedLine){ pair->kind == ROW_SAME ? ' ' : '+', &pair->right };
}

static bool is_mark(const View *view, uint32_t row)
{
    return line_at(view, row).sign != ' ' && (row == 0 || line_at(view, row - 1).sign == ' ');
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    const IrView *own = (const IrView *)view;
    return bytes_contain(line_at(view, row).line->text, text) ||
           (own->is_split && bytes_contain(own->diff.rows.items[row].left.text, text));
}

static Stages stages_along(const View *view, Axis axis)
{
    return versions_stages(view->survey, view->subject.function, axis);
}

static void compare(IrView *own)
{
    View *view = &own->view;
    ViewOptions *options = &view->options;
    while (stages_along(view, options->shown %= AXIS_COUNT).count == 0)
        options->shown++;
    own->stage_count = stages_along(view, options->shown).count;
    options->order = fmin(options->order, own->stage_count - 1);
    if (own->compared == 1 + options->order * AXIS_COUNT + options->shown)
        return;
    own->compared = 1 + options->order * AXIS_COUNT + options->shown;
    arena_release(&view->arena);
    own->versions =
        versions_of_stage(view->survey, view->subject.function, options->shown, options->order);
    own->diff = ir_diff(&view->arena, own->versions.left, own->versions.right, 0);
    own->unified = ir_unify(&view->arena, &own->diff, (IrHunk){ 0, own->diff.rows.count });
    const char *changes = own->diff.hunks.count > 0
                              ? describe_count(&view->arena, own->diff.hunks.count, "hunk")
                              : "no change";
    view->state =
        arena_format(&view->arena, "stage %u/%u%s%s", options->order + 1, own->stage_count,
                     own->versions.is_listing ? "" : ", ", own->versions.is_listing ? "" : changes);
}

/* A change of layout keeps the cursor on its line. */
static void refresh(View *view)
{
    IrView *own = (IrView *)view;
    uint32_t compared = own->compared;
    const IrLine *selected = view->row_count > 0 ? line_at(view, view->cursor).line : NULL;
    compare(own);
    own->is_split = own->diff.hunks.count > 0 && (view->width >= ROOM_FOR_TWO) != own->defies_width;
    view->row_count = own->is_split ? own->diff.rows.count : own->unified.count;
    for (uint32_t row = 0; row < view->row_count && compared == own->compared; row++)
        if (line_at(view, row).line == selected ||
            (own->is_split && &own->diff.rows.items[row].left == selected))
            view_select(view, row);
}

/* The first change that names what the decision was about, or else the first change. */
static void select_first_change(View *view)
{
    const Symbol *name = view->subject.entry ? entry_function(view->subject.entry) : NULL;
    uint32_t best = 0, best_score = 0;
    for (uint32_t row = 0; row < view->row_count; row++) {
        uint32_t score =
            2 * (line_at(view, row).sign != ' ') + (name && matches(view, row, name->text));
        best = score > best_score ? row : best;
        best_score = score > best_score ? score : best_score;
    }
    view->top = 0;
    view_select(view, best);
}

static const char *open_ir(View *view)
{
    Function *function = view->subject.function;
    if (function == NULL)
        return "Select a function, or a decision in one, to see its IR.";
    if (function_stages(function)->count == 0)
        return "The records carry no IR for this function.";
    view->title = function->name->text;
    view->empty = "This stage has no text.";
    view->options.order = versions_final_stage(function_stages(function));
    refresh(view);
    select_first_change(view);
    return NULL;
}

static bool handle(View *view, Request request)
{
    IrView *own = (IrView *)view;
    if (request == REQUEST_LAYOUT)
        own->defies_width = !own->defies_width;
    else if (request == REQUEST_AXIS)
        view->options.shown++;
    else if (request == REQUEST_NEXT_STAGE || request == REQUEST_PREVIOUS_STAGE)
        view->options.order =
            (view->options.order + (request == REQUEST_NEXT_STAGE ? 1 : own->stage_count - 1)) %
            own->stage_count;
    else
        return false;
    refresh(view);
    if (request != REQUEST_LAYOUT)
        select_first_change(view);
    return true;
}

static void draw_heading(const View *view, Pen *pen)
{
    const IrView *own = (const IrView *)view;
    Pen left = pen_field(pen, own->is_split ? pen_room(pen) / 2 : 0);
    Bytes origin = view->row_count > 0 ? line_at(view, view->cursor).line->origin : (Bytes){ 0 };
    if (origin.length > 0)
        pen_trailer(
            pen, STYLE_PLACE,
            arena_format(pen->arena, "after inlining %.*s", (int)origin.length, origin.data));
    if (!own->versions.is_listing)
        pen_format(own->is_split ? &left : pen, STYLE_BAD, "- %s  ", own->versions.left_title);
    pen_format(pen, own->versions.is_listing ? STYLE_STRONG : STYLE_GOOD, "%s%s",
               own->versions.is_listing ? "" : "+ ", own->versions.right_title);
}

static void draw_line(const View *view, UnifiedLine unified, Pen *pen)
{
    const IrLine *line = unified.line;
    if (line->number == 0)
        return;
    Style style = unified.sign == '-' ? STYLE_BAD : unified.sign == '+' ? STYLE_GOOD : STYLE_PLAIN;
    pen_right(pen, NUMBER_WIDTH, STYLE_FAINT, arena_format(pen->arena, "%u", line->number));
    pen_format(pen, style, "%c", unified.sign);
    Pen code = pen_field(pen, pen_room(pen));
    code.skip = view->left;
    size_t done = 0;
    for (uint32_t i = 0; i < line->changed.count; i++) {
        WordSpan word = line->changed.items[i];
        pen_bytes(&code, style, (Bytes){ line->text.data + done, word.start - done });
        pen_bytes(&code, unified.sign == '-' ? STYLE_BAD_WORD : STYLE_GOOD_WORD,
                  (Bytes){ line->text.data + word.start, word.length });
        done = word.start + word.length;
    }
    pen_bytes(&code, style, (Bytes){ line->text.data + done, line->text.length - done });
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    const IrView *own = (const IrView *)view;
    if (!own->is_split) {
        draw_line(view, line_at(view, row), pen);
        return;
    }
    const IrRow *pair = &own->diff.rows.items[row];
    Pen left = pen_field(pen, fmax(pen_room(pen) / 2.0 - 1, 0));
    draw_line(view, (UnifiedLine){ pair->kind == ROW_SAME ? ' ' : '-', &pair->left }, &left);
    pen_sign(pen, STYLE_FAINT, SIGN_UPRIGHT);
    draw_line(view, (UnifiedLine){ pair->kind == ROW_SAME ? ' ' : '+', &pair->right }, pen);
}

const ViewOps ir_view = {
    .name = "IR",
    .size = sizeof(IrView),
    .deeper = &source_view,
    .hints = { REQUEST_OPEN, REQUEST_NEXT_MARK, REQUEST_NEXT_STAGE, REQUEST_AXIS, REQUEST_LAYOUT,
               REQUEST_SEARCH, REQUEST_WHY },
    .scrolls_sideways = true,
    .open = open_ir,
    .refresh = refresh,
    .handle = handle,
    .draw_heading = draw_heading,
    .draw_row = draw_row,
    .matches = matches,
    .is_mark = is_mark,
};
