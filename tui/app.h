/* The terminal UI apart from the terminal: a stack of views that takes events and draws on a
 * canvas. What needs the outside world is handed back as a request. */
#ifndef INLAY_APP_H
#define INLAY_APP_H
#include "tui/view.h"

enum { MESSAGE_SIZE = 512 };

typedef struct {
    const CallGraph *graph;
    View *view;     /* the top of the stack */
    View *opening;  /* one that a failure would otherwise leak */
    Request prompt; /* what `input` is being typed for, or REQUEST_NONE */
    char input[INPUT_SIZE], search[INPUT_SIZE];
    char message[MESSAGE_SIZE]; /* in the status line until the next key */
    uint32_t units_read;
    Canvas canvas;
    Arena frame;
} App;

/* Opens on the causes of two builds, or the functions of one. */
void app_start(App *app, const CallGraph *graph, uint32_t width, uint32_t height);
void app_release(App *app);
/* Moves to another model of the same builds, keeping the views that still make sense. The
 * old one must last until this returns. */
void app_adopt(App *app, const CallGraph *graph);

/* Returns REQUEST_QUIT, REQUEST_EDIT, REQUEST_RELOAD, REQUEST_REDRAW or REQUEST_NONE. These
 * two catch the analyzer's failures, and show them as the message. */
Request app_handle(App *app, Event event);
void app_draw(App *app, uint32_t width, uint32_t height);

/* Reads the source and IR of one more unit, so that no key has to. False when none is left. */
bool app_read_ahead(App *app);

void app_tell(App *app, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
