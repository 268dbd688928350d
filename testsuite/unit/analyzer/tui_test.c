/* The terminal UI on a canvas, over the logs stored in testsuite/views/data. With
 * UPDATE_SCREENS=1 the saved screens are written instead of compared. */
#include "analyzer/build.h"
#include "analyzer/profile.h"
#include "compiler/support/hash.h"
#include "tui/app.h"

#include <criterion/criterion.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

#define BACK "\033"

typedef struct {
    Analyzer analyzer;
    App app;
    uint32_t width, height;
    Buffer screen;
} Fixture;

static void enter_data_folder(void)
{
    cr_assert(getenv("ROOT") == NULL || chdir(getenv("ROOT")) == 0);
    cr_assert_eq(chdir("testsuite/views/data"), 0);
    cr_assert_not_null(setlocale(LC_CTYPE, "C.UTF-8"));
}

TestSuite(tui, .init = enter_data_folder);

static const CallGraph *load(Analyzer *analyzer, const char *base, const char *new,
                             const char *profile)
{
    analyzer_init(analyzer);
    if (setjmp(analyzer->escape) != 0)
        cr_assert_fail("%s", analyzer->error);
    Build *before = base ? build_open(analyzer, base) : NULL, *after = build_open(analyzer, new);
    if (profile != NULL)
        profile_apply(profile, after, before);
    return call_graph_new(survey_new(before, after, &(Filter){ 0 }));
}

static const char *send(Fixture *f, Event event)
{
    app_handle(&f->app, event);
    app_draw(&f->app, f->width, f->height);
    f->screen.length = 0;
    canvas_print(&f->app.canvas, &f->screen);
    return buffer_text(&f->screen);
}

/* Returns the screen. */
static const char *press(Fixture *f, const char *keys)
{
    send(f, (Event){ .key = PRESS_RESIZE });
    for (; *keys != '\0'; keys++)
        send(f, (Event){ .key = (uint8_t)*keys });
    return buffer_text(&f->screen);
}

static void start(Fixture *f, const char *base, const char *new, const char *profile)
{
    *f = (Fixture){ .width = 80, .height = 24 };
    app_start(&f->app, load(&f->analyzer, base, new, profile), f->width, f->height);
}

static void finish(Fixture *f)
{
    app_release(&f->app);
    analyzer_release(&f->analyzer);
    buffer_free(&f->screen);
}

#define expect_shows(screen, text) \
    do { \
        const char *shown = screen; \
        cr_expect(strstr(shown, text), "no \"%s\" in\n%s", text, shown); \
    } while (0)

typedef struct {
    const char *name, *base, *new, *profile;
    uint32_t width;
    const char *keys;
} SavedScreen;

static void expect_saved(SavedScreen saved)
{
    Fixture f;
    start(&f, saved.base, saved.new, saved.profile);
    f.width = saved.width;
    const char *screen = press(&f, saved.keys);
    const char *path = arena_format(&f.analyzer.arena, "screens/%s.txt", saved.name);
    if (getenv("UPDATE_SCREENS") != NULL)
        cr_assert(file_write(path, screen, strlen(screen)));
    Bytes expected;
    cr_assert(file_read(&f.analyzer.arena, path, &expected), "cannot read %s", path);
    cr_expect(strcmp(screen, expected.data) == 0, "%s differs (UPDATE_SCREENS=1 accepts it):\n%s",
              path, screen);
    finish(&f);
}

#define CLANG(version) "../../foreign/data/c/" version "/clang22"

Test(tui, each_view_draws_its_saved_screen)
{
    static const SavedScreen screens[] = {
        { "causes", "base", "pr", NULL, 80, "" },
        { "causes-wide", "base", "pr", "pr.profile", 160, "\n\n" },
        { "functions", NULL, "pr", NULL, 80, "" },
        { "decisions", "base", "pr", NULL, 80, "\n\n\n" },
        { "decisions-wide", NULL, "base", NULL, 160, "3fcall\nG" },
        { "decisions-narrow", "base", "pr", NULL, 56, "\n\n\n" },
        { "calls", "base", "pr", NULL, 80, "2fmain.ml\ncjjjl" },
        { "source", "base", "pr", NULL, 80, "]\n\ns" },
        { "ir", "base", "pr", NULL, 80, "\n\ni" },
        { "ir-wide", "base", "pr", NULL, 160, "\n\ni" },
        { "why", "base", "pr", NULL, 80, "]\n\nw" },
        { "help", NULL, "pr", NULL, 80, "?" },
        { "foreign-decisions", CLANG("base"), CLANG("pr"), NULL, 80, "\n\n\n" },
        { "foreign-source", CLANG("base"), CLANG("pr"), NULL, 80, "\n\n\n\n" },
    };
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        expect_saved(screens[i]);
}

Test(tui, another_locale_gets_ascii)
{
    setlocale(LC_CTYPE, "C");
    expect_saved((SavedScreen){ "ascii", "base", "pr", NULL, 80, "\n\n\n" });
}

Test(tui, escape_comes_back_to_the_selection)
{
    Fixture f;
    start(&f, "base", "pr", NULL);
    char *before = strdup(press(&f, "\n\njj"));
    expect_shows(press(&f, "\nj\n\n"), "Source: ");
    cr_expect_str_eq(press(&f, BACK BACK BACK), before);
    free(before);
    finish(&f);
}

static const char *selected_function(const Fixture *f)
{
    return view_subject(f->app.view).function->name->text;
}

Test(tui, lists_sort_filter_and_search)
{
    Fixture f;
    start(&f, NULL, "base", NULL);
    cr_expect_str_eq(selected_function(&f), "Main");
    expect_shows(press(&f, "ooo"), "(by name)");
    cr_expect_str_eq(selected_function(&f), "Bounds");
    press(&f, "/GRID.ma\n");
    cr_expect_str_eq(selected_function(&f), "Grid.make");
    expect_shows(press(&f, "/absent\n"), "No match for \"absent\"");
    expect_shows(press(&f, "ftwice\n"), "1/1");
    expect_shows(press(&f, "fabsent\n"), "No function matches");
    press(&f, "3m");
    cr_expect_gt(f.app.view->row_count, 0);
    for (uint32_t row = 0; row < f.app.view->row_count; row++, press(&f, "j"))
        cr_expect(outcome_is_miss(view_subject(f.app.view).entry->site->final->outcome));
    expect_shows(press(&f, "1"), "Causes need two builds");
    finish(&f);
}

Test(tui, the_ir_steps_through_stages_and_builds)
{
    Fixture f;
    start(&f, "base", "pr", NULL);
    expect_shows(press(&f, "\n\ni"), "- base: simplify  + new: simplify");
    expect_shows(press(&f, ">"), "- base: assembly  + new: assembly");
    expect_shows(press(&f, "<b"), "- new: closure_conversion  + new: simplify");
    expect_shows(press(&f, "b"), "- base: closure_conversion  + base: simplify");
    finish(&f);
}

Test(tui, a_click_selects_and_a_second_opens)
{
    Fixture f;
    start(&f, NULL, "pr", NULL);
    f.height = 8;
    press(&f, "");
    send(&f, (Event){ PRESS_WHEEL_DOWN, 3, 3 });
    cr_expect_eq(f.app.view->top, 3);
    send(&f, (Event){ PRESS_CLICK, 4, 3 });
    cr_expect_eq(f.app.view->cursor, 5);
    expect_shows(send(&f, (Event){ PRESS_CLICK, 4, 3 }), "Decisions: Grid.make");
    finish(&f);
}

Test(tui, a_reload_keeps_the_place)
{
    Fixture f;
    start(&f, NULL, "base", NULL);
    press(&f, "/blur\n\n/Grid.get\n");
    Analyzer rebuilt;
    app_adopt(&f.app, load(&rebuilt, NULL, "pr", NULL));
    expect_shows(press(&f, ""), "the call to Grid.get in Main.blur is not inlined");
    press(&f, BACK);
    cr_expect_str_eq(selected_function(&f), "Main.blur");
    finish(&f);
    analyzer_release(&rebuilt);
}

Test(tui, a_reload_keeps_the_folds)
{
    Fixture f;
    start(&f, "base", "pr", NULL);
    char *before = strdup(press(&f, "]h[\n\njj"));
    Analyzer rebuilt;
    app_adopt(&f.app, load(&rebuilt, "base", "pr", NULL));
    cr_expect_str_eq(press(&f, ""), before);
    free(before);
    finish(&f);
    analyzer_release(&rebuilt);
}

/* What is in reverse video on the rows of the list, the cursor's aside. */
static const char *highlighted(Fixture *f)
{
    const View *view = f->app.view;
    f->screen.length = 0;
    for (uint32_t row = 0; row < view->height; row++)
        for (uint32_t column = 0; column < f->width && view->top + row != view->cursor; column++) {
            const CanvasCell *cell = &f->app.canvas.cells[(row + 2) * f->width + column];
            buffer_add(&f->screen, cell->text, cell->is_reversed ? cell->length : 0);
        }
    return buffer_text(&f->screen);
}

Test(tui, a_search_highlights_its_matches)
{
    Fixture f;
    start(&f, NULL, "base", NULL);
    press(&f, "");
    cr_expect_str_empty(highlighted(&f));
    press(&f, "/GRID.MA\ng");
    cr_expect_str_eq(highlighted(&f), "Grid.ma");
    finish(&f);
}

Test(tui, a_search_finds_a_flip_under_a_fold)
{
    Fixture f;
    start(&f, "base", "pr", NULL);
    press(&f, "/Main.blur\n\n/Main.blur\n");
    cr_expect_str_eq(selected_function(&f), "Main.blur");
    finish(&f);
}

Test(tui, the_jump_of_a_loop_is_no_miss)
{
    Fixture f;
    start(&f, NULL, "base", NULL);
    expect_shows(press(&f, "3floop_jump\n"), " a jump\n");
    expect_shows(press(&f, "m"), "No decision matches");
    finish(&f);
}

static const char *written(Fixture *f, uint32_t width, uint32_t skip, const char *text)
{
    canvas_clear(&f->app.canvas, width + 2, 1);
    Pen pen = canvas_pen(&f->app.canvas, NULL, 0, 0, width + 2), field = pen_field(&pen, width);
    field.skip = skip;
    pen_text(&field, STYLE_PLAIN, text);
    pen_text(&pen, STYLE_PLAIN, "|");
    f->screen.length = 0;
    canvas_print(&f->app.canvas, &f->screen);
    return buffer_text(&f->screen);
}

Test(tui, text_stays_text_and_columns_align)
{
    Fixture f;
    start(&f, NULL, "pr", NULL);
    cr_expect_str_eq(written(&f, 6, 0, "日本"), "日本   |\n");
    cr_expect_str_eq(written(&f, 6, 0, "日本語版"), "日本 … |\n");
    cr_expect_str_eq(written(&f, 6, 1, "日本語"), " 本語  |\n");
    cr_expect_str_eq(written(&f, 3, 0, "e\xcc\x81"), "e\xcc\x81   |\n");
    cr_expect_str_eq(written(&f, 16, 0, "\033[2J\xff\t\a"), "\\x1b[2J\\xff \\x07 |\n");
    setlocale(LC_CTYPE, "C");
    cr_expect_str_eq(written(&f, 8, 0, "é"), "\\xc3\\xa9 |\n");
    finish(&f);
}

static void press_at_random(const char *base, const char *new, const char *profile)
{
    Fixture f;
    start(&f, base, new, profile);
    for (uint64_t step = 0, seed = 1; step < 4000; step++) {
        seed = hash_combine(seed, step);
        Request request = 1 + seed % (REQUEST_COUNT - 1);
        Event event = { request == REQUEST_EXPORT ? PRESS_CLICK : binding_of(request)->keys[0],
                        (seed >> 8) % 30, (seed >> 16) % 100 };
        if (step % 50 == 0) {
            f.width = (seed >> 24) % 180;
            f.height = (seed >> 32) % 40;
        }
        send(&f, event);
        cr_assert(f.app.view->cursor < f.app.view->row_count || f.app.view->cursor == 0);
    }
    finish(&f);
}

Test(tui, any_keys_at_any_size_keep_the_cursor_on_a_row)
{
    press_at_random("base", "pr", "pr.profile");
    press_at_random("pr", "base", NULL);
    press_at_random("pr", "pr", NULL);
    press_at_random(NULL, "pr", NULL);
    press_at_random("../../foreign/data/ocaml/base/oxcaml", "../../foreign/data/ocaml/pr/oxcaml",
                    NULL);
}
