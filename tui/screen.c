#include "tui/screen.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Long enough for the rest of an arrow key to arrive, too short to notice. */
enum { ESCAPE_DELAY_MILLISECONDS = 25 };

static const int held_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static const int crash_signals[] = { SIGABRT, SIGSEGV };

struct Screen {
    SCREEN *curses;
    bool has_colour;
    int signals; /* readable when one of the held signals is pending */
    sigset_t old_mask;
    struct sigaction old_actions[COUNT_OF(held_signals)];
};

/* The colour of each style doubles as the number of its pair; 0 is the terminal's own. */
static const struct {
    short colour;
    attr_t attributes;
} looks[] = {
    [STYLE_PLAIN] = { 0, A_NORMAL },
    [STYLE_STRONG] = { 0, A_BOLD },
    [STYLE_FAINT] = { 0, A_DIM },
    [STYLE_BAD] = { COLOR_RED, A_NORMAL },
    [STYLE_GOOD] = { COLOR_GREEN, A_NORMAL },
    [STYLE_WARNING] = { COLOR_YELLOW, A_NORMAL },
    [STYLE_PLACE] = { COLOR_CYAN, A_NORMAL },
    [STYLE_BAD_WORD] = { COLOR_RED, A_BOLD | A_UNDERLINE },
    [STYLE_GOOD_WORD] = { COLOR_GREEN, A_BOLD | A_UNDERLINE },
};

/* The process is lost anyway; the user's terminal need not be. */
static void restore_and_crash(int number)
{
    endwin();
    raise(number);
}

static void hold_signals(Screen *screen)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(held_signals); i++) {
        sigaddset(&held, held_signals[i]);
        sigaction(held_signals[i], NULL, &screen->old_actions[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &screen->old_mask);
    screen->signals = signalfd(-1, &held, SFD_CLOEXEC);
    struct sigaction crash = { .sa_handler = restore_and_crash, .sa_flags = SA_RESETHAND };
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &crash, NULL);
}

static void start_colours(Screen *screen)
{
    const char *no_colour = getenv("NO_COLOR");
    screen->has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                         use_default_colors() == OK;
    for (short colour = COLOR_RED; colour <= COLOR_CYAN && screen->has_colour; colour++)
        init_pair(colour, colour, -1);
}

Screen *screen_open(void)
{
    Screen *screen = checked_memory(calloc(1, sizeof *screen));
    hold_signals(screen);
    screen->curses = newterm(NULL, stdout, stdin);
    if (screen->curses == NULL || tigetstr("cup") == NULL) {
        screen_close(screen);
        return NULL;
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MILLISECONDS);
    curs_set(0);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    start_colours(screen);
    return screen;
}

void screen_close(Screen *screen)
{
    if (screen->curses != NULL) {
        /* Without a second screen, the shell's prompt lands on the status line. */
        move(LINES - 1, 0);
        clrtoeol();
        refresh();
        endwin();
        delscreen(screen->curses);
    }
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        signal(crash_signals[i], SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(held_signals); i++)
        sigaction(held_signals[i], &screen->old_actions[i], NULL);
    close(screen->signals);
    sigset_t mask = screen->old_mask;
    free(screen);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

uint32_t screen_width(void)
{
    return (uint32_t)COLS;
}

uint32_t screen_height(void)
{
    return (uint32_t)LINES;
}

/* A reversed row is one plain bar, since reversed colours are hard to read. */
static attr_t attributes_of(const Screen *screen, const CanvasCell *cell)
{
    attr_t attributes = looks[cell->style].attributes;
    if (cell->is_reversed)
        return (attributes & ~A_DIM) | A_REVERSE;
    return attributes | (screen->has_colour ? COLOR_PAIR(looks[cell->style].colour) : 0);
}

void screen_show(const Screen *screen, const Canvas *canvas)
{
    const CanvasCell *cell = canvas->cells;
    for (uint32_t row = 0; row < canvas->height; row++)
        for (uint32_t column = 0; column < canvas->width; column++, cell++) {
            attrset(attributes_of(screen, cell));
            if (cell->length > 0)
                mvaddnstr((int)row, (int)column, cell->text, cell->length);
        }
    refresh();
}

void screen_forget(void)
{
    clearok(curscr, true);
}

static bool read_mouse(Event *event)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return false;
    Key key = mouse.bstate & BUTTON4_PRESSED   ? PRESS_WHEEL_UP
              : mouse.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
              : mouse.bstate & BUTTON1_PRESSED ? PRESS_CLICK
                                               : 0;
    *event = (Event){ key, (uint32_t)mouse.y, (uint32_t)mouse.x };
    return key != 0;
}

/* False for a key that means nothing to us. */
static bool translate(int code, Event *event)
{
    static const struct {
        int code;
        Key key;
    } keys[] = { { KEY_UP, PRESS_UP },
                 { KEY_DOWN, PRESS_DOWN },
                 { KEY_LEFT, PRESS_LEFT },
                 { KEY_RIGHT, PRESS_RIGHT },
                 { KEY_PPAGE, PRESS_PAGE_UP },
                 { KEY_NPAGE, PRESS_PAGE_DOWN },
                 { KEY_HOME, PRESS_HOME },
                 { KEY_END, PRESS_END },
                 { KEY_ENTER, PRESS_ENTER },
                 { KEY_BACKSPACE, PRESS_BACKSPACE },
                 { CONTROL('h'), PRESS_BACKSPACE },
                 { KEY_RESIZE, PRESS_RESIZE } };
    if (code == KEY_MOUSE)
        return read_mouse(event);
    *event = (Event){ .key = code < KEY_CODE_YES ? code : 0 };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            event->key = keys[i].key;
    return event->key != 0;
}

bool screen_read(Screen *screen, Event *event)
{
    for (;;) {
        for (int code; (code = getch()) != ERR;)
            if (translate(code, event))
                return true;
        struct pollfd waits[] = { { STDIN_FILENO, POLLIN, 0 }, { screen->signals, POLLIN, 0 } };
        /* A resize or a return from suspension interrupts this, and ncurses has seen to both. */
        if (poll(waits, COUNT_OF(waits), -1) > 0 &&
            ((waits[0].revents & ~POLLIN) || waits[1].revents))
            return false;
    }
}

bool screen_has_news(const Screen *screen)
{
    int code = getch();
    return code != ERR ? ungetch(code) == OK : screen_is_interrupted(screen);
}

bool screen_is_interrupted(const Screen *screen)
{
    return poll(&(struct pollfd){ screen->signals, POLLIN, 0 }, 1, 0) > 0;
}

void screen_lend(void)
{
    endwin();
}

/* A Ctrl-C meant for the other program reached us too. */
void screen_reclaim(void)
{
    sigset_t keyboard;
    sigemptyset(&keyboard);
    sigaddset(&keyboard, SIGINT);
    sigaddset(&keyboard, SIGQUIT);
    while (sigtimedwait(&keyboard, NULL, &(struct timespec){ 0 }) > 0)
        continue;
    refresh();
}
