#include "tui/frame.h"

#include "analyzer/describe.h"

#include <string.h>

enum {
    ROOM_FOR_SIDE_PANE = 140,
    WIDEST_SIDE_PANE = 80,
    FOOTER_HEIGHT = 3,
    SHORTEST_WITH_PANE = 10
};
/* Under a list, the story takes this share of the rows, and whatever the list leaves. */
#define STORY_SHARE 0.55
#define SIDE_PANE_SHARE 0.42

static uint32_t less(uint32_t amount, uint32_t taken)
{
    return amount > taken ? amount - taken : 0;
}

Layout frame_layout(const App *app)
{
    const View *view = app->view;
    uint32_t first = 1 + (view->ops->draw_heading != NULL), width = app->canvas.width;
    Area rows = { first, 0, less(app->canvas.height, first + 1), width };
    if (view->ops->pane == PANE_NONE || view->row_count == 0)
        return (Layout){ .rows = rows };
    if (view->ops->pane == PANE_STORY && width >= ROOM_FOR_SIDE_PANE) {
        uint32_t pane_width = fmin(width * SIDE_PANE_SHARE, WIDEST_SIDE_PANE);
        rows.width = width - pane_width - 2;
        return (Layout){ rows, { 1, width - pane_width, less(app->canvas.height, 2), pane_width } };
    }
    if (rows.height < SHORTEST_WITH_PANE)
        return (Layout){ .rows = rows };
    uint32_t height = view->ops->pane == PANE_FOOTER
                          ? FOOTER_HEIGHT
                          : fmax(rows.height * STORY_SHARE, less(rows.height, view->row_count + 1));
    rows.height -= height + 1;
    return (Layout){ rows, { first + rows.height + 1, 0, height, width } };
}

bool area_holds(Area area, Event event)
{
    return event.row - area.row < area.height && event.column - area.column < area.width;
}

static Pen pen_in(App *app, Area area, uint32_t row)
{
    return canvas_pen(&app->canvas, &app->frame, area.row + row, area.column, area.width);
}

static void draw_rows(App *app, Area area)
{
    View *view = app->view;
    view->height = area.height;
    view_reveal_cursor(view);
    Pen first = pen_in(app, area, 0), heading = pen_in(app, area, -1);
    if (view->ops->draw_heading != NULL)
        view->ops->draw_heading(view, &heading);
    if (view->row_count == 0)
        pen_text(&first, STYLE_FAINT, view->empty);
    for (uint32_t i = 0; i < area.height && view->top + i < view->row_count; i++) {
        Pen pen = pen_in(app, area, i);
        if (view->top + i == view->cursor)
            pen_reverse(&pen);
        Pen whole = pen;
        view->ops->draw_row(view, view->top + i, &pen);
        if (view->is_searched)
            pen_highlight(&whole, app->search);
    }
}

static void draw_border(App *app, Area pane, uint32_t hidden)
{
    char storage[KEY_NAME_SIZE];
    const char *more =
        hidden == 0 ? ""
                    : arena_format(&app->frame, " %s: %s ",
                                   key_label(binding_of(REQUEST_PANE_DOWN)->keys[0], storage),
                                   describe_count(&app->frame, hidden, "more line"));
    for (uint32_t i = 0; i < pane.height && pane.column > 0; i++) {
        Pen upright = pen_in(app, (Area){ pane.row, pane.column - 2, 1, 1 }, i);
        pen_sign(&upright, STYLE_FAINT, SIGN_UPRIGHT);
    }
    Pen pen = pen_in(app, pane, pane.column > 0 ? pane.height - 1 : -1U);
    pen_trailer(&pen, STYLE_FAINT, more);
    while (pane.column == 0 && pen_room(&pen) > 0)
        pen_sign(&pen, STYLE_FAINT, SIGN_RULE);
}

static void draw_pane(App *app, Area area)
{
    View *view = app->view;
    Page page = { .arena = &app->frame };
    Terminal terminal = page_terminal(&page, area.width);
    view->ops->describe(view, view->cursor, &terminal);
    /* Beside the rows, the count of hidden lines takes the last line for itself. */
    uint32_t height = less(area.height, area.column > 0);
    view->pane_top = fmin(view->pane_top, less(page.lines.count, height));
    for (uint32_t i = 0; i < height && view->pane_top + i < page.lines.count; i++) {
        Pen pen = pen_in(app, area, i);
        pen_line(&pen, &page.lines.items[view->pane_top + i]);
    }
    draw_border(app, area, less(page.lines.count, view->pane_top + height));
}

void frame_draw_view(App *app)
{
    Layout layout = frame_layout(app);
    draw_rows(app, layout.rows);
    if (layout.pane.height > 0)
        draw_pane(app, layout.pane);
}

/* The views beneath, as far back as `room` goes. */
static void draw_crumbs(const View *view, Pen *pen, uint32_t room)
{
    if (view == NULL)
        return;
    uint32_t width = (uint32_t)strlen(view->ops->name) + 3;
    if (width + 4 <= room)
        draw_crumbs(view->below, pen, room - width);
    if (width + 4 <= room)
        pen_text(pen, STYLE_PLAIN, view->ops->name);
    else
        pen_sign(pen, STYLE_PLAIN, SIGN_CUT);
    pen_space(pen, 1);
    pen_sign(pen, STYLE_PLAIN, SIGN_CRUMB);
    pen_space(pen, 1);
}

static void draw_title(App *app, Pen *pen)
{
    const View *view = app->view;
    const Survey *survey = view->survey;
    pen_reverse(pen);
    pen_space(pen, 1);
    draw_crumbs(view->below, pen, pen_room(pen) * 2 / 5);
    pen_text(pen, STYLE_STRONG, view->ops->name);
    if (view->title != NULL)
        pen_format(pen, STYLE_STRONG, ": %s", view->title);
    if (view->state != NULL)
        pen_format(pen, STYLE_PLAIN, " (%s)", view->state);
    if (*view->options.filter != '\0')
        pen_format(pen, STYLE_PLAIN, " matching \"%s\"", view->options.filter);
    const char *builds =
        arena_format(pen->arena, "%s%s%s ", survey->diff ? survey->diff->before->path : "",
                     survey->diff ? " vs " : "", survey->build->path);
    if (strlen(builds) < pen_room(pen))
        pen_right(pen, pen_room(pen), STYLE_PLAIN, builds);
}

/* With the gap after it. */
static uint32_t hint_width(Request request)
{
    char storage[KEY_NAME_SIZE];
    const Binding *binding = binding_of(request);
    return (uint32_t)(strlen(key_label(binding->keys[0], storage)) + strlen(binding->word) + 3);
}

static void draw_hint(Pen *pen, Request request)
{
    char storage[KEY_NAME_SIZE];
    const Binding *binding = binding_of(request);
    pen_text(pen, STYLE_PLACE, key_label(binding->keys[0], storage));
    pen_format(pen, STYLE_PLAIN, " %s", binding->word);
    pen_space(pen, 2);
}

/* As many of the view's own as leave room for the way out, and for help. */
static void draw_hints(const View *view, Pen *pen)
{
    Request way_out = view->below ? REQUEST_BACK : REQUEST_QUIT;
    uint32_t reserved = hint_width(way_out) + hint_width(REQUEST_HELP) - 2;
    const Request *hints = view->ops->hints;
    for (int i = 0; i < MOST_HINTS && hints[i] != REQUEST_NONE; i++)
        if (hint_width(hints[i]) + reserved <= pen_room(pen))
            draw_hint(pen, hints[i]);
    draw_hint(pen, way_out);
    draw_hint(pen, REQUEST_HELP);
}

static void draw_prompt(const App *app, Pen *pen)
{
    pen_text(pen, STYLE_STRONG,
             app->prompt == REQUEST_SEARCH   ? "Search: "
             : app->prompt == REQUEST_FILTER ? "List only: "
                                             : "Export to (.svg, .png, .pdf, .dot): ");
    pen->skip = less(terminal_measure_text(app->input) + 1, pen_room(pen));
    pen_text(pen, STYLE_PLAIN, app->input);
    Pen caret = pen_field(pen, 1);
    pen_reverse(&caret);
}

void frame_draw_bars(App *app)
{
    const View *view = app->view;
    Area screen = { .width = app->canvas.width };
    Pen title = pen_in(app, screen, 0), status = pen_in(app, screen, app->canvas.height - 1);
    if (app->canvas.height > 1)
        draw_title(app, &title);
    if (app->prompt != REQUEST_NONE) {
        draw_prompt(app, &status);
    } else if (*app->message != '\0') {
        pen_text(&status, STYLE_WARNING, app->message);
    } else {
        pen_trailer(&status, STYLE_PLAIN,
                    arena_format(&app->frame, "%u/%u", view->cursor + (view->row_count > 0),
                                 view->row_count));
        draw_hints(view, &status);
    }
}
