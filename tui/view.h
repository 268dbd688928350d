/* A view is a list of rows over the analyzer's model, with a cursor. It draws its rows, says
 * what each is about, and answers the requests that are its own; the rest fall to the shared
 * scrolling and searching here. Any of its operations may end in analyzer_fail. */
#ifndef INLAY_VIEW_H
#define INLAY_VIEW_H
#include "analyzer/call_graph.h"
#include "tui/canvas.h"
#include "tui/keys.h"

/* What a row is about, and so what another view opens on. Any part may be missing. */
typedef struct {
    const Cause *cause;
    const Entry *entry;
    Function *function;
    Loc loc;
    bool is_line; /* it is the whole line at `loc` */
} Subject;

typedef struct View View;

/* A story goes beside the rows, or below on a narrow screen; a footer has a few rows below. */
typedef enum { PANE_NONE, PANE_STORY, PANE_FOOTER } PaneKind;

enum { MOST_HINTS = 8, INPUT_SIZE = 256 };

/* `open`, `draw_row` and `matches` are required. */
typedef struct ViewOps {
    const char *name;
    size_t size;                  /* of the struct that begins with the View */
    const struct ViewOps *deeper; /* what Enter opens */
    Request hints[MOST_HINTS];    /* for the status line */
    PaneKind pane;
    bool is_list; /* it obeys `filter` */
    bool scrolls_sideways;

    /* Sets up the rows and the cursor. Returns why it cannot open, or NULL. */
    const char *(*open)(View *view);
    /* The options or the width have changed. */
    void (*refresh)(View *view);
    /* Takes over what the user arranged in the same view of an earlier model. */
    void (*adopt)(View *view, const View *old);
    bool (*handle)(View *view, Request request);
    void (*draw_heading)(const View *view, Pen *pen);
    void (*draw_row)(const View *view, uint32_t row, Pen *pen);
    void (*describe)(const View *view, uint32_t row, Terminal *pane);
    Subject (*subject_at)(const View *view, uint32_t row);
    bool (*matches)(const View *view, uint32_t row, const char *text);
    bool (*is_mark)(const View *view, uint32_t row);
} ViewOps;

/* What the user chose in a view, which outlives a reload. The view gives them their meaning. */
typedef struct {
    uint32_t order, shown;
    char filter[INPUT_SIZE];
} ViewOptions;

struct View {
    const ViewOps *ops;
    View *below; /* where Escape leads */
    const CallGraph *graph;
    Survey *survey;
    Arena arena; /* released with the view */
    Subject subject;
    ViewOptions options;
    const char *title; /* of what it shows, or NULL */
    const char *state; /* how the options narrow or order it, or NULL */
    const char *empty; /* what to say when it has no rows */
    uint32_t row_count, cursor, top, left;
    uint32_t width, height; /* of its rows on the screen */
    uint32_t pane_top;
    bool is_searched; /* so its matches are highlighted */
};

/* Not yet opened. */
View *view_new(const ViewOps *ops, const CallGraph *graph, Subject subject, uint32_t width);
void view_free(View *view);

/* That of the cursor's row, or failing that the view's own. */
Subject view_subject(const View *view);
Subject subject_of_entry(const Entry *entry);
Subject subject_of_function(Function *function);

/* Moves the cursor, as far as the rows go. */
void view_select(View *view, int64_t row);
/* Scrolls as little as shows the cursor. A cursor that is far away ends up near the top. */
void view_reveal_cursor(View *view);
void view_scroll(View *view, int rows);
/* Answers the requests that move the cursor or scroll. */
bool view_move(View *view, Request request);
/* Selects the nearest matching row after or before the cursor, wrapping around. */
bool view_search(View *view, const char *text, int direction);

/* These ignore case. */
bool text_contains(const char *text, const char *wanted);
bool bytes_contain(Bytes text, const char *wanted);

#endif
