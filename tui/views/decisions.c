/* A list of decisions, each with its size and benefit drawn against the threshold, beside the
 * story of the one selected. */
#include "tui/views/views.h"

#include "analyzer/describe.h"
#include "report/entry_text.h"
#include "tui/views/marks.h"

enum {
    OUTCOME_WIDTH = 12,
    COST_WIDTH = 5,
    BENEFIT_WIDTH = 7,
    GAUGE_WIDTH = 11,
    COUNT_WIDTH = 11,
    DEEPEST_INDENT = 4
};
/* The room at which the callers get a column. */
enum { ROOM_FOR_CALLERS = 36, NARROWEST_PLACE = 12, NARROWEST_SITE = 13, WIDEST_PLACE = 18 };

typedef enum { SHOWN_ALL, SHOWN_MISSED, SHOWN_TAKEN, SHOWN_FLIPPED } Shown;

typedef struct {
    View view;
    Entries all, rows;
    bool is_one_function;
} DecisionsView;

static const Entry *entry_at(const View *view, uint32_t row)
{
    return ((const DecisionsView *)view)->rows.items[row];
}

static bool is_shown(const Entry *entry, Shown shown)
{
    switch (shown) {
    case SHOWN_ALL:
        return true;
    case SHOWN_MISSED:
    case SHOWN_TAKEN:
        return entry_is_miss(entry) == (shown == SHOWN_MISSED);
    case SHOWN_FLIPPED:
        return entry->flip != NULL;
    }
    UNREACHABLE();
}

static void refresh(View *view)
{
#define AS_KEY(id, key) key,
    static const char *const orders[] = { ENTRY_ORDERS(AS_KEY) };
#undef AS_KEY
    static const char *const shown[] = { "", "missed, ", "optimised, ", "flipped, " };
    DecisionsView *own = (DecisionsView *)view;
    ViewOptions *options = &view->options;
    /* The last of each needs a profile, or two builds. */
    options->order %= COUNT_OF(orders) - !view->survey->build->has_profile;
    options->shown %= COUNT_OF(shown) - (view->survey->diff == NULL);
    own->rows.count = 0;
    for (uint32_t i = 0; i < own->all.count; i++) {
        const Entry *entry = own->all.items[i];
        if (is_shown(entry, options->shown) &&
            (*options->filter == '\0' || entry_matches(entry, options->filter)))
            vec_push(&view->arena, &own->rows, entry);
    }
    entries_sort(&own->rows, options->order);
    view->row_count = own->rows.count;
    view->state =
        options->order + options->shown == 0
            ? NULL
            : arena_format(&view->arena, "%sby %s", shown[options->shown], orders[options->order]);
}

static void choose_entries(DecisionsView *own)
{
    View *view = &own->view;
    const Subject *subject = &view->subject;
    if (subject->cause != NULL) {
        own->all = survey_of_flips(view->survey, &subject->cause->flips);
        view->title = subject->cause->name->text;
    } else if (subject->is_line) {
        own->all = survey_on_line(view->survey, subject->loc.file, subject->loc.line);
        view->title = describe_loc(&view->arena, subject->loc);
    } else if (subject->function != NULL) {
        own->all = survey_in_function(view->survey, subject->function);
        own->is_one_function = true;
        view->title = subject->function->name->text;
    } else {
        own->all = view->survey->entries;
        view->options.order =
            view->survey->build->has_profile ? ENTRIES_BY_COUNT : ENTRIES_BY_GIVEN;
    }
}

static const char *open_decisions(View *view)
{
    DecisionsView *own = (DecisionsView *)view;
    choose_entries(own);
    if (own->all.count == 0)
        return view->subject.is_line ? "No decision was taken on this line."
                                     : "No decision was taken there.";
    view->empty = "No decision matches.";
    refresh(view);
    for (uint32_t row = 0; row < view->row_count; row++)
        if (entry_at(view, row) == view->subject.entry)
            view_select(view, row);
    return NULL;
}

static bool handle(View *view, Request request)
{
    if (request != REQUEST_ORDER && request != REQUEST_SHOWN)
        return false;
    view->options.order += request == REQUEST_ORDER;
    view->options.shown += request == REQUEST_SHOWN;
    refresh(view);
    view_select(view, 0);
    return true;
}

/* A column of width 0 is left out. */
typedef struct {
    uint32_t place, caller, site, count, gauge, cost, benefit;
} Widths;

/* Grants a column, and the gap after it, if that leaves enough for the place and the site. */
static uint32_t take_column(uint32_t *room, uint32_t width)
{
    if (*room < NARROWEST_PLACE + NARROWEST_SITE + width + 1)
        return 0;
    *room -= width + 1;
    return width;
}

static Widths widths_of(const View *view, const Pen *pen)
{
    Widths widths = { 0 };
    uint32_t room = fmax((double)pen_room(pen) - OUTCOME_WIDTH - 1, 0);
    widths.count = view->survey->build->has_profile ? take_column(&room, COUNT_WIDTH) : 0;
    widths.gauge = take_column(&room, GAUGE_WIDTH);
    widths.cost = take_column(&room, COST_WIDTH);
    widths.benefit = take_column(&room, BENEFIT_WIDTH);
    room -= room > 0;
    bool has_callers = room >= ROOM_FOR_CALLERS && !((const DecisionsView *)view)->is_one_function;
    widths.place = fmin(fmax(room / 3.0, NARROWEST_PLACE), WIDEST_PLACE);
    widths.caller = has_callers ? (room - widths.place) / 2 - 1 : 0;
    widths.site = room - fmin(room, widths.place + widths.caller + has_callers);
    return widths;
}

static void draw_heading(const View *view, Pen *pen)
{
    pen_space(pen, 2);
    Widths widths = widths_of(view, pen);
    pen_left(pen, widths.place, STYLE_STRONG, "Place");
    pen_left(pen, widths.caller, STYLE_STRONG, "In");
    pen_left(pen, widths.site, STYLE_STRONG, "Site");
    pen_left(pen, OUTCOME_WIDTH, STYLE_STRONG, "Outcome");
    pen_right(pen, widths.count, STYLE_STRONG, "Executions");
    const Decision *selected =
        view->row_count > 0 ? entry_at(view, view->cursor)->site->final : NULL;
    bool is_cost = selected && !is_known(selected->size) && is_known(selected->measured);
    pen_right(pen, widths.cost, STYLE_STRONG, is_cost ? "Cost" : "Size");
    pen_right(pen, widths.benefit, STYLE_STRONG, "Benefit");
    pen_left(pen, widths.gauge, STYLE_STRONG, "   Limit");
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    const Entry *entry = entry_at(view, row);
    const Decision *final = entry->site->final;
    Arena *arena = pen->arena;
    draw_verdict(pen, entry);
    pen_space(pen, 1);
    Widths widths = widths_of(view, pen);
    Pen place = pen_field(pen, widths.place), caller = pen_field(pen, widths.caller);
    draw_place(&place, entry->place);
    draw_name(&caller, STYLE_PLAIN, entry->caller->name->text);
    Pen site = pen_field(pen, widths.site);
    bool is_in_source_order = view->state == NULL && *view->options.filter == '\0' &&
                              !view->subject.cause && !view->subject.is_line;
    pen_space(&site, is_in_source_order ? fmin(entry->site->depth, DEEPEST_INDENT) : 0);
    draw_name(&site, STYLE_PLAIN, entry_subject(arena, entry));
    pen_left(pen, OUTCOME_WIDTH, entry_style(entry), entry_outcome(entry));
    pen_right(pen, widths.count, STYLE_PLAIN, describe_figure(arena, entry_count(entry)));
    if (entry->site->kind != SITE_CALL || decision_is(final, REASON_LOOP_JUMP))
        return;
    Balance balance = balance_of(final);
    pen_right(pen, widths.cost, STYLE_PLAIN, describe_figure(arena, round(balance.cost)));
    pen_right(pen, widths.benefit, STYLE_PLAIN, describe_figure(arena, round(balance.benefit)));
    Pen gauge = pen_field(pen, widths.gauge);
    draw_gauge(&gauge, balance);
}

static void describe(const View *view, uint32_t row, Terminal *pane)
{
    text_entry(pane, entry_at(view, row));
}

static Subject subject_at(const View *view, uint32_t row)
{
    return subject_of_entry(entry_at(view, row));
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    return entry_matches(entry_at(view, row), text);
}

static bool is_mark(const View *view, uint32_t row)
{
    return is_shown(entry_at(view, row), view->survey->diff ? SHOWN_FLIPPED : SHOWN_MISSED);
}

const ViewOps decisions_view = {
    .name = "Decisions",
    .size = sizeof(DecisionsView),
    .deeper = &ir_view,
    .hints = { REQUEST_OPEN, REQUEST_WHY, REQUEST_SOURCE, REQUEST_ORDER, REQUEST_FILTER,
               REQUEST_SHOWN, REQUEST_CALLS, REQUEST_EDIT },
    .pane = PANE_STORY,
    .is_list = true,
    .open = open_decisions,
    .refresh = refresh,
    .handle = handle,
    .draw_heading = draw_heading,
    .draw_row = draw_row,
    .describe = describe,
    .subject_at = subject_at,
    .matches = matches,
    .is_mark = is_mark,
};
