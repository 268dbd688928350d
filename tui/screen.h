/* The real terminal: the only part that sees ncurses. While it is open, the signals that would
 * end the program are held back, and take effect once the terminal is restored. */
#ifndef INLAY_SCREEN_H
#define INLAY_SCREEN_H
#include "tui/canvas.h"
#include "tui/keys.h"

typedef struct Screen Screen;

/* NULL if $TERM names no terminal that can move its cursor. */
Screen *screen_open(void);
void screen_close(Screen *screen);

uint32_t screen_width(void);
uint32_t screen_height(void);
void screen_show(const Screen *screen, const Canvas *canvas);
/* Makes the next screen_show send everything again. */
void screen_forget(void);

/* Waits. False when a signal or the loss of the terminal means that it is time to go. */
bool screen_read(Screen *screen, Event *event);
/* Whether screen_read would not have to wait. */
bool screen_has_news(const Screen *screen);
bool screen_is_interrupted(const Screen *screen);

/* Hands the terminal to another program, and takes it back. */
void screen_lend(void);
void screen_reclaim(void);

#endif
