/* A file's source, with each line's decisions in the margin. Where the records carry no text,
 * the rows are the lines that have decisions. */
#include "tui/views/views.h"

#include "report/entry_text.h"
#include "tui/views/marks.h"

enum {
    NARROWEST_MARGIN = 16,
    WIDEST_MARGIN = 44,
    ROOM_KEPT_FOR_CODE = 22,
    ROOM_FOR_OUTCOME = 27,
    NUMBER_WIDTH = 5,
    MOST_SIGNS = 4,
    MOST_DESCRIBED = 50
};

typedef struct {
    View view;
    Unit *unit;          /* NULL if there is no text */
    VEC(uint32_t) lines; /* then, the line of each row */
} SourceView;

static uint32_t line_at(const View *view, uint32_t row)
{
    const SourceView *own = (const SourceView *)view;
    return own->unit ? row + 1 : own->lines.items[row];
}

static Bytes text_at(const View *view, uint32_t row)
{
    Unit *unit = ((const SourceView *)view)->unit;
    return unit ? unit_source_line(unit, row + 1) : (Bytes){ "", 0 };
}

/* The flips and the originals; copies only where there is neither to speak for them. */
static Entries noted_at(const View *view, uint32_t row)
{
    Entries all = survey_on_line(view->survey, view->subject.loc.file, line_at(view, row));
    uint32_t count = 0;
    while (count < all.count && (all.items[count]->flip || entry_is_original(all.items[count])))
        count++;
    all.count = count > 0 ? count : all.count;
    return all;
}

static int by_number(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void list_decided_lines(SourceView *own)
{
    const Entries *entries = &own->view.survey->entries;
    Map listed = { 0 };
    for (uint32_t i = 0; i < entries->count; i++) {
        Loc loc = entries->items[i]->site->loc;
        if (loc.file != own->view.subject.loc.file || map_get(&listed, loc.line + UINT64_C(1)))
            continue;
        map_put(&own->view.arena, &listed, loc.line + UINT64_C(1), own);
        vec_push(&own->view.arena, &own->lines, loc.line);
    }
    VEC_SORT(&own->lines, by_number);
}

static const char *open_source(View *view)
{
    SourceView *own = (SourceView *)view;
    const Subject *subject = &view->subject;
    if (subject->loc.file == NULL)
        return "The selection has no place in the source.";
    Unit *from = subject->function ? subject->function->unit : view->survey->build->units.items[0];
    Unit *unit = unit_of_file(from, subject->loc.file);
    own->unit = unit && unit_source_line_count(unit) > 0 ? unit : NULL;
    if (own->unit == NULL)
        list_decided_lines(own);
    view->title = subject->loc.file->text;
    view->state = own->unit ? NULL : "the records lack its text";
    view->empty = "No decision was taken in this file.";
    view->row_count = own->unit ? unit_source_line_count(unit) : own->lines.count;
    while (view->cursor + 1 < view->row_count && line_at(view, view->cursor) < subject->loc.line)
        view->cursor++;
    return NULL;
}

/* A flip says the most, then a miss, and a constant the least. */
static int interest_of(const Entry *entry)
{
    Style style = entry_style(entry);
    return entry->flip ? 3 : style == STYLE_WARNING ? 2 : style != STYLE_FAINT;
}

static void draw_margin(Entries entries, Pen *pen)
{
    if (entries.count == 0)
        return;
    const Entry *leader = entries.items[0];
    Pen signs = pen_field(pen, MOST_SIGNS);
    for (uint32_t i = 0; i < entries.count; i++) {
        draw_verdict(&signs, entries.items[i]);
        if (interest_of(entries.items[i]) > interest_of(leader))
            leader = entries.items[i];
    }
    const char *text = entry_subject(pen->arena, leader);
    if (pen_room(pen) >= ROOM_FOR_OUTCOME)
        text = arena_format(pen->arena, "%s, %s", text, entry_outcome(leader));
    draw_name(pen, entry_style(leader), text);
}

static void draw_row(const View *view, uint32_t row, Pen *pen)
{
    bool has_text = ((const SourceView *)view)->unit != NULL;
    uint32_t width =
        fmax(NARROWEST_MARGIN, fmin(view->width / 2.0 - ROOM_KEPT_FOR_CODE, WIDEST_MARGIN));
    Pen margin = pen_field(pen, has_text ? width : 0);
    pen_right(pen, NUMBER_WIDTH, STYLE_FAINT, arena_format(pen->arena, "%u", line_at(view, row)));
    pen_sign(pen, STYLE_FAINT, SIGN_UPRIGHT);
    Pen code = pen_field(pen, pen_room(pen));
    draw_margin(noted_at(view, row), has_text ? &margin : &code);
    code.skip = view->left;
    pen_bytes(&code, STYLE_PLAIN, text_at(view, row));
}

static bool read_alike(const Entry *a, const Entry *b)
{
    const Decision *first = a->site->final, *second = b->site->final;
    bool names_caller = a->flip != NULL && a->site->kind == SITE_CALL;
    return (a->caller == b->caller || !names_caller) && !a->flip == !b->flip &&
           first->function == second->function && first->what == second->what &&
           first->reason == second->reason;
}

static void describe(const View *view, uint32_t row, Terminal *pane)
{
    Entries entries = noted_at(view, row);
    for (uint32_t i = 0; i < entries.count && i < MOST_DESCRIBED; i++)
        if (i == 0 || !read_alike(entries.items[i - 1], entries.items[i]))
            text_entry_briefly(pane, entries.items[i]);
}

static Subject subject_at(const View *view, uint32_t row)
{
    Entries entries = noted_at(view, row);
    Subject subject = entries.count > 0 ? subject_of_entry(entries.items[0])
                                        : (Subject){ .function = view->subject.function };
    subject.loc = (Loc){ .file = view->subject.loc.file, .line = line_at(view, row) };
    subject.is_line = true;
    return subject;
}

static bool matches(const View *view, uint32_t row, const char *text)
{
    if (((const SourceView *)view)->unit != NULL)
        return bytes_contain(text_at(view, row), text);
    return entry_matches(noted_at(view, row).items[0], text);
}

static bool is_mark(const View *view, uint32_t row)
{
    return noted_at(view, row).count > 0;
}

const ViewOps source_view = {
    .name = "Source",
    .size = sizeof(SourceView),
    .deeper = &decisions_view,
    .hints = { REQUEST_OPEN, REQUEST_NEXT_MARK, REQUEST_EDIT, REQUEST_WHY, REQUEST_IR,
               REQUEST_CALLS, REQUEST_SEARCH },
    .pane = PANE_FOOTER,
    .scrolls_sideways = true,
    .open = open_source,
    .draw_row = draw_row,
    .describe = describe,
    .subject_at = subject_at,
    .matches = matches,
    .is_mark = is_mark,
};
