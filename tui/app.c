#include "tui/app.h"

#include "report/graph.h"
#include "report/output.h"
#include "tui/frame.h"
#include "tui/reopen.h"
#include "tui/views/views.h"

#include <string.h>

#define DEFAULT_EXPORT "inlay-graph.svg"

enum { WHEEL_ROWS = 3 };

void app_tell(App *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->message, sizeof app->message, format, arguments);
    va_end(arguments);
}

static void pop_view(App *app)
{
    View *view = app->view;
    app->view = view->below;
    view_free(view);
}

static void drop_opening(App *app)
{
    if (app->opening != NULL)
        view_free(app->opening);
    app->opening = NULL;
}

static bool push_view(App *app, const ViewOps *ops, Subject subject)
{
    View *view = app->opening = view_new(ops, app->graph, subject, app->canvas.width);
    const char *refusal = ops->open(view);
    if (refusal != NULL) {
        app_tell(app, "%s", refusal);
        drop_opening(app);
        return false;
    }
    view->below = app->view;
    app->view = view;
    app->opening = NULL;
    return true;
}

void app_start(App *app, const CallGraph *graph, uint32_t width, uint32_t height)
{
    app->graph = graph;
    canvas_clear(&app->canvas, width, height);
    push_view(app, graph->survey->diff ? &causes_view : &functions_view, (Subject){ 0 });
}

void app_release(App *app)
{
    while (app->view != NULL)
        pop_view(app);
    canvas_free(&app->canvas);
    arena_release(&app->frame);
}

/* Where the model lacks a view's subject, that view and those above it go. */
static bool reopen_stack(App *app, const View *old)
{
    Subject subject = old->subject;
    if ((old->below != NULL && !reopen_stack(app, old->below)) ||
        !reopen_subject(app->graph, &subject) || !push_view(app, old->ops, subject))
        return false;
    reopen_position(app->view, old);
    return true;
}

static void show_failure(App *app)
{
    Analyzer *analyzer = app->graph->survey->build->analyzer;
    app_tell(app, "%s", analyzer->error);
    analyzer->error = NULL;
    drop_opening(app);
}

/* The view at the bottom reads nothing more, so it cannot fail. */
static void reopen_guarded(App *app, const View *old)
{
    if (setjmp(app->graph->survey->build->analyzer->escape) != 0)
        show_failure(app);
    else
        reopen_stack(app, old);
}

void app_adopt(App *app, const CallGraph *graph)
{
    App old = { .view = app->view };
    app->view = NULL;
    app->graph = graph;
    app->units_read = 0;
    reopen_guarded(app, old.view);
    app_release(&old);
}

/* The views of the whole build sit just above the first, unless they are the first. */
static void switch_to(App *app, const ViewOps *ops)
{
    if (ops == &causes_view && app->graph->survey->diff == NULL) {
        push_view(app, ops, (Subject){ 0 });
        return;
    }
    while (app->view->below != NULL)
        pop_view(app);
    if (app->view->ops != ops)
        push_view(app, ops, (Subject){ 0 });
}

/* Where the records lack IR, the way goes on to the source. */
static void go_deeper(App *app)
{
    const ViewOps *deeper = app->view->ops->deeper;
    Subject subject = view_subject(app->view);
    if (deeper != NULL && app->view->row_count > 0 && !push_view(app, deeper, subject) &&
        deeper == &ir_view)
        push_view(app, deeper->deeper, subject);
}

/* Around the selected function; from the causes, around all the flips. */
static void export_graph(App *app, const char *path)
{
    Survey *survey = app->graph->survey;
    const View *view = app->view;
    Function *function =
        view->ops == &calls_view ? view->subject.function : view_subject(view).function;
    Focus focus = { .depth = DEFAULT_DEPTH };
    if (function != NULL && view->ops != &causes_view)
        vec_push(survey->arena, &focus.functions, function->name);
    Subgraph part = graph_focus(app->graph, focus);
    output_graph(&part, path);
    app_tell(app, "Wrote %s: %s.", path, graph_caption(&part));
}

static void search(App *app, int direction)
{
    if (*app->search == '\0')
        app_tell(app, "Nothing was searched for yet.");
    else if (!view_search(app->view, app->search, direction))
        app_tell(app, "No match for \"%s\".", app->search);
}

static void start_prompt(App *app, Request request)
{
    if (request == REQUEST_FILTER && !app->view->ops->is_list) {
        app_tell(app, "Only the functions and the decisions can be filtered.");
        return;
    }
    app->prompt = request;
    snprintf(app->input, sizeof app->input, "%s", request == REQUEST_EXPORT ? DEFAULT_EXPORT : "");
}

static void finish_prompt(App *app)
{
    Request prompt = app->prompt;
    app->prompt = REQUEST_NONE;
    if (prompt == REQUEST_EXPORT) {
        export_graph(app, app->input);
    } else if (prompt == REQUEST_FILTER) {
        memcpy(app->view->options.filter, app->input, sizeof app->input);
        app->view->ops->refresh(app->view);
        view_select(app->view, 0);
    } else {
        if (*app->input != '\0')
            memcpy(app->search, app->input, sizeof app->input);
        search(app, 1);
    }
}

static void type_key(App *app, Key key)
{
    size_t length = strlen(app->input);
    if (key == PRESS_ENTER) {
        finish_prompt(app);
    } else if (key == PRESS_ESCAPE) {
        app->prompt = REQUEST_NONE;
    } else if (key == PRESS_BACKSPACE) {
        while (length > 0 && (app->input[--length] & 0xc0) == 0x80)
            continue;
    } else if (key == CONTROL('u')) {
        length = 0;
    } else if (key >= ' ' && key < PRESS_UP && length + 1 < sizeof app->input) {
        app->input[length++] = (char)key;
    }
    app->input[length] = '\0';
}

/* The views that a request opens on the selection. */
static const ViewOps *view_for(Request request)
{
    static const ViewOps *const views[REQUEST_COUNT] = {
        [REQUEST_DECISIONS] = &decisions_view,
        [REQUEST_WHY] = &why_view,
        [REQUEST_CALLS] = &calls_view,
        [REQUEST_SOURCE] = &source_view,
        [REQUEST_IR] = &ir_view,
        [REQUEST_HELP] = &help_view,
    };
    return views[request];
}

static Request answer(App *app, Request request)
{
    View *view = app->view;
    if ((view->ops->handle != NULL && view->ops->handle(view, request)) || view_move(view, request))
        return REQUEST_NONE;
    if (request == REQUEST_QUIT || request == REQUEST_EDIT || request == REQUEST_RELOAD ||
        request == REQUEST_REDRAW)
        return request;
    if (request == REQUEST_OPEN)
        go_deeper(app);
    else if ((request == REQUEST_BACK || (request == REQUEST_HELP && view->ops == &help_view)) &&
             view->below != NULL)
        pop_view(app);
    else if (view_for(request) != NULL &&
             (view_for(request) != view->ops || request == REQUEST_DECISIONS))
        push_view(app, view_for(request), view_subject(view));
    else if (request == REQUEST_CAUSES || request == REQUEST_FUNCTIONS)
        switch_to(app, request == REQUEST_CAUSES ? &causes_view : &functions_view);
    else if (request == REQUEST_ALL_DECISIONS)
        switch_to(app, &decisions_view);
    else if (request == REQUEST_SEARCH || request == REQUEST_FILTER || request == REQUEST_EXPORT)
        start_prompt(app, request);
    else if (request == REQUEST_NEXT_MATCH || request == REQUEST_PREVIOUS_MATCH)
        search(app, request == REQUEST_NEXT_MATCH ? 1 : -1);
    else if (request != REQUEST_BACK)
        app_tell(app, "That key does nothing here; ? lists the keys.");
    return REQUEST_NONE;
}

static void use_mouse(App *app, Event event)
{
    View *view = app->view;
    Layout layout = frame_layout(app);
    bool is_down = event.key == PRESS_WHEEL_DOWN;
    uint32_t row = view->top + event.row - layout.rows.row;
    if (event.key != PRESS_CLICK && area_holds(layout.pane, event))
        view_move(view, is_down ? REQUEST_PANE_DOWN : REQUEST_PANE_UP);
    else if (event.key != PRESS_CLICK)
        view_scroll(view, is_down ? WHEEL_ROWS : -WHEEL_ROWS);
    else if (area_holds(layout.rows, event) && row == view->cursor)
        answer(app, REQUEST_OPEN);
    else if (area_holds(layout.rows, event) && row < view->row_count)
        view_select(view, row);
}

Request app_handle(App *app, Event event)
{
    if (setjmp(app->graph->survey->build->analyzer->escape) != 0) {
        show_failure(app);
        return REQUEST_NONE;
    }
    if (event.key == PRESS_RESIZE)
        return REQUEST_NONE;
    *app->message = '\0';
    if (app->prompt != REQUEST_NONE)
        type_key(app, event.key);
    else if (event.key >= PRESS_WHEEL_UP)
        use_mouse(app, event);
    else
        return answer(app, request_of(event.key));
    return REQUEST_NONE;
}

static void fit_view(View *view, uint32_t width)
{
    if (view->width == width)
        return;
    view->width = width;
    if (view->ops->refresh != NULL && !view->ops->is_list)
        view->ops->refresh(view);
    view_select(view, view->cursor);
}

void app_draw(App *app, uint32_t width, uint32_t height)
{
    arena_rewind(&app->frame, (ArenaMark){ 0 });
    canvas_clear(&app->canvas, width, height);
    if (setjmp(app->graph->survey->build->analyzer->escape) != 0) {
        show_failure(app);
    } else {
        fit_view(app->view, width);
        frame_draw_view(app);
    }
    frame_draw_bars(app);
}

static void read_unit(Unit *unit)
{
    unit_source_line_count(unit);
    if (unit->functions.count > 0)
        function_stages(unit->functions.items[0]);
}

bool app_read_ahead(App *app)
{
    const Survey *survey = app->graph->survey;
    const Units *newer = &survey->build->units;
    uint32_t next = app->units_read;
    if (next >= newer->count + (survey->diff ? survey->diff->before->units.count : 0))
        return false;
    app->units_read++;
    if (setjmp(survey->build->analyzer->escape) != 0)
        show_failure(app);
    else
        read_unit(next < newer->count ? newer->items[next]
                                      : survey->diff->before->units.items[next - newer->count]);
    return true;
}
