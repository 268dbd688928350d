/* Times the terminal UI's answer to each key, from the event to the bytes for the terminal, on
 * a tour of every view. It draws on standard output, and prints to standard error the number
 * of keys, then their median and greatest CPU time in milliseconds, and the slowest key.
 *
 * usage: key-latency [BASE] NEW */
#include "analyzer/build.h"
#include "tui/app.h"
#include "tui/screen.h"

#include <locale.h>
#include <time.h>

/* The tour visits this many of the largest functions. */
enum { FUNCTIONS_VISITED = 12 };

typedef struct {
    double milliseconds;
    const char *view;
    Key key;
} Sample;

typedef struct {
    Analyzer analyzer;
    App app;
    Screen *screen;
    VEC(Sample) samples;
} Tour;

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void press(Tour *tour, const char *keys)
{
    for (; *keys != '\0'; keys++) {
        Sample sample = { cpu_milliseconds(), tour->app.view->ops->name, *keys };
        app_handle(&tour->app, (Event){ .key = *keys });
        app_draw(&tour->app, screen_width(), screen_height());
        screen_show(tour->screen, &tour->app.canvas);
        sample.milliseconds = cpu_milliseconds() - sample.milliseconds;
        vec_push(&tour->analyzer.arena, &tour->samples, sample);
    }
}

#define BACK "\033"
#define PAGE "\006"

static void take_tour(Tour *tour)
{
    press(tour, "j\n\njjw" BACK "\n\n]\n1G");
    press(tour, "3jjj" PAGE PAGE "Gg]]oooommmm/no such text\n/blit\nnnfloop\nf\n");
    press(tour, "2ooooo/no such text\nfformat\nf\n");
    for (int i = 0; i < FUNCTIONS_VISITED; i++)
        press(tour, "\n" PAGE "w" BACK BACK "cjjl" PAGE BACK "s]" PAGE "/no such text\n" BACK
                    "i]]|><<bbb" PAGE BACK "j");
}

static int by_time(const void *left, const void *right)
{
    return COMPARE(((const Sample *)left)->milliseconds, ((const Sample *)right)->milliseconds);
}

static void measure(Tour *tour, const char *base, const char *new)
{
    Build *before = base ? build_open(&tour->analyzer, base) : NULL;
    Survey *survey = survey_new(before, build_open(&tour->analyzer, new), &(Filter){ 0 });
    if (before != NULL)
        build_load(before);
    const CallGraph *graph = call_graph_new(survey);
    tour->screen = screen_open();
    CHECK(tour->screen != NULL);
    app_start(&tour->app, graph, screen_width(), screen_height());
    while (app_read_ahead(&tour->app))
        continue;
    take_tour(tour);
    screen_close(tour->screen);

    VEC_SORT(&tour->samples, by_time);
    Sample median = tour->samples.items[tour->samples.count / 2], worst = vec_last(&tour->samples);
    char storage[KEY_NAME_SIZE];
    fprintf(stderr, "%u %.1f %.1f %s:%s\n", tour->samples.count, median.milliseconds,
            worst.milliseconds, worst.view, key_label(worst.key, storage));
}

int main(int count, char **arguments)
{
    static Tour tour;
    CHECK(count == 2 || count == 3);
    setlocale(LC_CTYPE, "C.UTF-8");
    analyzer_init(&tour.analyzer);
    if (setjmp(tour.analyzer.escape) != 0) {
        fprintf(stderr, "%s\n", tour.analyzer.error);
        return EXIT_FAILURE;
    }
    measure(&tour, count == 3 ? arguments[1] : NULL, arguments[count - 1]);
    return EXIT_SUCCESS;
}
