#include "tui/tui.h"

#include "tui/app.h"
#include "tui/editor.h"
#include "tui/screen.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

/* A load that ends sooner shows no progress at all. */
enum { PROGRESS_MILLISECONDS = 100, PROGRESS_WIDTH = 20 };

typedef struct {
    SurveyLoader *load;
    void *context;
    Screen *screen;
    App app;
    Analyzer *reloaded; /* owns the model on show, once that is not the first */
    Analyzer *loading;
    int64_t progress_due;
} Session;

static int64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void show_progress(void *observer, const char *path, uint32_t done, uint32_t total)
{
    Session *session = observer;
    if (milliseconds_now() < session->progress_due)
        return;
    session->progress_due = milliseconds_now() + PROGRESS_MILLISECONDS;
    if (screen_is_interrupted(session->screen))
        analyzer_fail(session->loading, "interrupted");
    Canvas *canvas = &session->app.canvas;
    canvas_clear(canvas, screen_width(), screen_height());
    Pen pen = canvas_pen(canvas, NULL, canvas->height - 1, 0, canvas->width);
    for (uint32_t i = 0; i < PROGRESS_WIDTH; i++)
        pen_sign(&pen, STYLE_PLACE,
                 (uint64_t)i * total < (uint64_t)done * PROGRESS_WIDTH ? SIGN_COST : SIGN_BENEFIT);
    pen_format(&pen, STYLE_PLAIN, " Reading %u of %u: %s", done + 1, total, path);
    screen_show(session->screen, canvas);
}

static void discard(Analyzer *analyzer)
{
    if (analyzer != NULL)
        analyzer_release(analyzer);
    free(analyzer);
}

/* NULL on failure, which the message then explains. */
static const CallGraph *load_model(Session *session, Analyzer *analyzer)
{
    session->loading = analyzer;
    session->progress_due = milliseconds_now() + PROGRESS_MILLISECONDS;
    analyzer->progress = show_progress;
    analyzer->observer = session;
    if (setjmp(analyzer->escape) != 0) {
        app_tell(&session->app, "%s", analyzer->error);
        return NULL;
    }
    Survey *survey = session->load(session->context, analyzer);
    /* So that no key has to wait for a unit of the older build. */
    if (survey->diff != NULL)
        build_load(survey->diff->before);
    const CallGraph *graph = call_graph_new(survey);
    analyzer->progress = NULL;
    if (session->app.view == NULL)
        app_start(&session->app, graph, screen_width(), screen_height());
    if (analyzer->notes.count > 0)
        app_tell(&session->app, "Warning: %s", analyzer->notes.items[0]);
    return graph;
}

/* A failure leaves the old model on show. */
static void reload(Session *session)
{
    Analyzer *analyzer = checked_memory(malloc(sizeof *analyzer));
    analyzer_init(analyzer);
    app_tell(&session->app, "Reloaded.");
    const CallGraph *graph = load_model(session, analyzer);
    if (graph == NULL) {
        discard(analyzer);
        return;
    }
    app_adopt(&session->app, graph);
    discard(session->reloaded);
    session->reloaded = analyzer;
}

static void edit_selection(App *app)
{
    Subject subject = view_subject(app->view);
    if (subject.loc.file == NULL) {
        app_tell(app, "The selection has no place in the source.");
        return;
    }
    Build *build = app->graph->survey->build;
    const Unit *unit = unit_of_file(
        subject.function ? subject.function->unit : build->units.items[0], subject.loc.file);
    const char *path = editor_find(build, unit, subject.loc.file, &app->frame);
    if (path == NULL) {
        app_tell(app, "Cannot find %s under this folder or the build's.", subject.loc.file->text);
        return;
    }
    screen_lend();
    const char *problem = editor_run(path, subject.loc.line, &app->frame);
    screen_reclaim();
    if (problem != NULL)
        app_tell(app, "%s", problem);
}

static void interact(Session *session)
{
    App *app = &session->app;
    for (Request request = REQUEST_NONE; request != REQUEST_QUIT;) {
        if (request == REQUEST_EDIT)
            edit_selection(app);
        else if (request == REQUEST_RELOAD)
            reload(session);
        else if (request == REQUEST_REDRAW)
            screen_forget();
        app_draw(app, screen_width(), screen_height());
        screen_show(session->screen, &app->canvas);
        while (!screen_has_news(session->screen) && app_read_ahead(app))
            continue;
        Event event;
        request = screen_read(session->screen, &event) ? app_handle(app, event) : REQUEST_QUIT;
    }
}

void tui_run(Analyzer *analyzer, SurveyLoader *load, void *context)
{
    Session session = { .load = load, .context = context };
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        analyzer_fail(analyzer,
                      "tui needs a terminal; `inlay diff` and `inlay show` print the same as text");
    session.screen = screen_open();
    if (session.screen == NULL)
        analyzer_fail(analyzer, "tui cannot drive this terminal (see $TERM); `inlay diff` and "
                                "`inlay show` print the same as text");
    jmp_buf callers_escape;
    memcpy(callers_escape, analyzer->escape, sizeof callers_escape);
    bool is_loaded = load_model(&session, analyzer) != NULL;
    if (is_loaded)
        interact(&session);
    screen_close(session.screen);
    app_release(&session.app);
    discard(session.reloaded);
    memcpy(analyzer->escape, callers_escape, sizeof callers_escape);
    if (!is_loaded)
        analyzer_fail(analyzer, "%s", analyzer->error);
}
